import variant from "@jitl/quickjs-singlefile-browser-release-sync";
import {
  type EmscriptenModuleCallbacks,
  newQuickJSWASMModuleFromVariant,
  newVariant,
  type QuickJSContext,
} from "quickjs-emscripten-core";

export const MEMORY_MEGABYTES = 128;
const PAGES_PER_MEGABYTE = 16;
// What the build sets aside for its data, its stack and the start of its heap.
const STARTING_BYTES = 16 << 20;
const SLACK_BYTES = 256 << 10;
// Low enough that QuickJS usually notices deep recursion before the host's own stack runs out.
const STACK_BYTES = 160 << 10;

export interface Supervisor {
  /** Called every 10,000 steps. True stops the code with an error; a throw abandons it at once. */
  shouldInterrupt(): boolean;
  outOfMemory(): void;
}

/** Lends a new JavaScript context for the length of `use`, and then forgets all that happened in it. */
export type Machine = <Result>(supervisor: Supervisor, use: (context: QuickJSContext) => Result) => Result;

export async function loadMachine(): Promise<Machine> {
  let supervisor: Supervisor | undefined;
  const pages = MEMORY_MEGABYTES * PAGES_PER_MEGABYTE;
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  // With no memory left QuickJS cannot even make an error to say so, but it does ask for more.
  memory.grow = () => {
    supervisor?.outOfMemory();
    throw new RangeError("The sandbox's memory is full.");
  };
  const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory: memory }));
  // The library's own handler swallows a throw, which is the only way out of code that turns interrupts into rejections.
  const { callbacks } = (quickJs as unknown as { module: { callbacks: EmscriptenModuleCallbacks } }).module;
  callbacks.shouldInterrupt = () => (supervisor?.shouldInterrupt() ? 1 : 0);

  let task = (): void => {};
  const porch = quickJs.newContext();
  const door = porch.newFunction("door", () => task());
  const words = new BigUint64Array(memory.buffer, 0, STARTING_BYTES / 8);
  const used = new Uint8Array(memory.buffer, 0, 8 * words.findLastIndex((word) => word !== 0n) + SLACK_BYTES);
  const saved = new Uint8Array(used.length);

  // Abandoned code leaves QuickJS unfit to dispose of anything, so its memory is put back as it was instead.
  // Doing so inside a call from QuickJS lets that call's return put back the stack pointer too.
  return <Result>(given: Supervisor, use: (context: QuickJSContext) => Result): Result => {
    let outcome: { value: Result } | { error: unknown } = { error: null };
    task = () => {
      saved.set(used);
      supervisor = given;
      try {
        const runtime = quickJs.newRuntime({ maxStackSizeBytes: STACK_BYTES, interruptHandler: () => false });
        outcome = { value: use(runtime.newContext()) };
      } catch (error) {
        outcome = { error };
      }
      supervisor = undefined;
      used.set(saved);
    };
    porch.callFunction(door, porch.undefined).dispose();
    if ("error" in outcome) throw outcome.error;
    return (outcome as { value: Result }).value;
  };
}
