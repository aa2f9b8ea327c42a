import variant from "@jitl/quickjs-singlefile-browser-release-sync";
import { newQuickJSWASMModuleFromVariant, newVariant, type QuickJSContext } from "quickjs-emscripten-core";
import { FULL_TANK, withFuel } from "./fuel.ts";

export const MEMORY_MEGABYTES = 128;
const PAGES_PER_MEGABYTE = 16;
// What the build sets aside for its data, its stack and the start of its heap.
const STARTING_BYTES = 16 << 20;
const SLACK_BYTES = 256 << 10;
// Low enough that QuickJS usually notices deep recursion before the host's own stack runs out.
const STACK_BYTES = 160 << 10;

export interface Supervisor {
  /** Asked now and then. True stops the code with an error. */
  shouldInterrupt(): boolean;
  outOfMemory(): void;
}

/** The fuel that is left. Below 0, the code is abandoned at once. */
export type Tank = { value: number };

export interface Machine {
  tank: Tank;
  /** Lends a new JavaScript context for the length of `use`, and then forgets all that happened in it. */
  lend<Result>(supervisor: Supervisor, use: (context: QuickJSContext) => Result): Result;
}

let loading: Promise<Machine> | undefined;

/** One machine serves every run, since a run leaves nothing behind in it. */
export function loadMachine(): Promise<Machine> {
  loading ??= createMachine().catch((error) => {
    loading = undefined;
    throw error;
  });
  return loading;
}

async function loadQuickJs(memory: WebAssembly.Memory) {
  const { instantiate } = WebAssembly;
  let tank: Tank = { value: 0 };
  // The package keeps its WebAssembly to itself, so fuel is added on the way to being instantiated.
  WebAssembly.instantiate = (async (wasm: Uint8Array<ArrayBuffer>, imports?: WebAssembly.Imports) => {
    const isOurs = Object.values(imports ?? {}).some((group) => Object.values(group).includes(memory));
    if (!isOurs) return instantiate(wasm, imports);
    const made = await instantiate(withFuel(wasm), imports);
    tank = made.instance.exports.fuel as Tank;
    return made;
  }) as typeof instantiate;
  try {
    const quickJs = await newQuickJSWASMModuleFromVariant(newVariant(variant, { wasmMemory: memory }));
    return { quickJs, tank };
  } finally {
    WebAssembly.instantiate = instantiate;
  }
}

async function createMachine(): Promise<Machine> {
  let supervisor: Supervisor | undefined;
  const pages = MEMORY_MEGABYTES * PAGES_PER_MEGABYTE;
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages });
  // With no memory left QuickJS cannot even make an error to say so, but it does ask for more.
  memory.grow = () => {
    supervisor?.outOfMemory();
    throw new RangeError("The sandbox's memory is full.");
  };
  const { quickJs, tank } = await loadQuickJs(memory);

  let task = (): void => {};
  const porch = quickJs.newContext();
  const door = porch.newFunction("door", () => task());
  const words = new BigUint64Array(memory.buffer, 0, STARTING_BYTES / 8);
  const used = new Uint8Array(memory.buffer, 0, 8 * words.findLastIndex((word) => word !== 0n) + SLACK_BYTES);
  const saved = new Uint8Array(used.length);

  // Abandoned code leaves QuickJS unfit to dispose of anything, so its memory is put back as it was instead.
  // Doing so inside a call from QuickJS lets that call's return put back the stack pointer too.
  const lend = <Result>(given: Supervisor, use: (context: QuickJSContext) => Result): Result => {
    let outcome: { value: Result } | { error: unknown } = { error: null };
    task = () => {
      saved.set(used);
      supervisor = given;
      try {
        const runtime = quickJs.newRuntime({
          maxStackSizeBytes: STACK_BYTES,
          interruptHandler: () => given.shouldInterrupt(),
        });
        outcome = { value: use(runtime.newContext()) };
      } catch (error) {
        outcome = { error };
      }
      supervisor = undefined;
      tank.value = FULL_TANK;
      used.set(saved);
    };
    porch.callFunction(door, porch.undefined).dispose();
    if ("error" in outcome) throw outcome.error;
    return (outcome as { value: Result }).value;
  };
  return { tank, lend };
}
