import { transform } from "sucrase";
import type { Run, RunOptions, Setup } from "../policy/run.ts";
import { Simulation, simulate } from "../policy/run.ts";
import type { Plugins } from "../policy/spec.ts";
import { createBlocks, SLOT_NAMES } from "../policy/spec.ts";
import { TrimmerPolicy } from "../policy/trimmer/trimmer.ts";
import { Bridge } from "./bridge.ts";
import { Budget } from "./budget.ts";
import { CodeError } from "./code-error.ts";
import { loadMachine, type Machine } from "./machine.ts";
import { Output, remarkOnEvent, remarkOnSlips } from "./output.ts";
import { liveShower, ownCut, ownTrigger } from "./own-blocks.ts";
import { piHook } from "./pi-hook.ts";
import { SESSION_START } from "./pi-session.ts";
import type { Mode, Offer, Services } from "./protocol.ts";
import type { CodeRun } from "./report.ts";
import { hostInSandbox } from "./trimmer-host.ts";

/** Gives a function that runs a setup with its policy's code. A fault in that code becomes the run's `error`. */
export async function loadSandbox(): Promise<(setup: Setup, options?: RunOptions) => CodeRun> {
  const machine = await loadMachine();
  return (setup, options) => runCode(machine, setup, options, "extension");
}

function runCode(machine: Machine, setup: Setup, options: RunOptions | undefined, mode: Mode): CodeRun {
  const isTrimmer = mode !== "extension";
  const budget = new Budget(machine.tank);
  const output = new Output();
  const withoutCode = { ...setup, policy: { ...setup.policy, code: "" } };
  // The plugins die with the context, so the run does not keep them.
  const reported = (run: Run, fault: CodeError | null, plugins: Plugins): CodeRun => {
    const replaces = SLOT_NAMES.filter((slot) => (isTrimmer ? slot !== "cap" : slot in plugins));
    return {
      ...run,
      setup,
      code: { output: output.lines, remarks: output.remarks, errorLine: fault?.line ?? null, replaces, isTrimmer },
    };
  };
  const outcome = machine.lend(budget, (context): CodeRun | Mode => {
    const bridge = new Bridge(context, budget);
    Object.assign(bridge.services, {
      print: (line) => output.print(line),
      remark: (text) => output.remark(text),
      ignoreEvent: (name) => remarkOnEvent(output, String(name)),
      now: () => SESSION_START,
    } satisfies Partial<Services>);
    try {
      bridge.load(compile(setup.policy.code));
      const offer = bridge.settle("start", mode);
      // Code that catches errors could hide its attempt to change a frozen message.
      if (offer.isTrimmer && !isTrimmer)
        return /\b(catch|finally|allSettled)\b/.test(setup.policy.code) ? "changing-trimmer" : "trimmer";
      const plugins = pluginsOf(offer, bridge, setup, output);
      const run = simulate({ ...withoutCode, plugins: { ...setup.plugins, ...plugins } }, options);
      if (mode === "trimmer" && bridge.fault?.message.includes("TypeError")) return "changing-trimmer";
      return reported(run, bridge.fault, plugins);
    } catch (error) {
      if (!(error instanceof CodeError)) throw error;
      return reported({ ...new Simulation(withoutCode, options).result(), error: error.message }, error, {});
    }
  });
  return typeof outcome === "string" ? runCode(machine, setup, options, outcome) : outcome;
}

function pluginsOf(offer: Offer, bridge: Bridge, setup: Setup, output: Output): Plugins {
  const { isTrimmer, trigger, cut, hasHook, names } = offer;
  if (isTrimmer)
    return { policy: new TrimmerPolicy(hostInSandbox(bridge), createBlocks(setup.policy).cap, setup.assume) };
  remarkOnSlips(output, "the exports", names.exports, ["trigger", "cut"]);
  remarkOnSlips(output, "the trigger", names.trigger, ["fires", "explain", "threshold", "idleSeconds"]);
  remarkOnSlips(output, "the cut", names.cut, ["find", "rule"]);
  if (!trigger && !cut && !hasHook) {
    const hint = names.exports.includes("default")
      ? "It handles no session_before_compact and exports no trigger or cut."
      : 'If it is a trimmer or an extension, add "export default" before the function.';
    output.remark(`this code changes nothing, so these are the results of the policy without it. ${hint}`);
  }
  const show = liveShower(bridge);
  const plugins: Plugins = {};
  if (trigger) plugins.trigger = ownTrigger(bridge, trigger, show);
  if (cut) plugins.cut = ownCut(bridge, cut, show, output);
  if (hasHook) plugins.beforeCompact = piHook(bridge, setup, output);
  return plugins;
}

/** TypeScript or JavaScript as the source of a function of `exports`, `require` and `module`, with its lines unmoved. */
function compile(code: string): string {
  try {
    const body = transform(code.replace(/^\uFEFF?#!.*/, ""), {
      transforms: ["typescript", "imports"],
      disableESTransforms: true,
    }).code;
    return `(async function (exports, require, module) {${body}\n})`;
  } catch (error) {
    const { message, loc } = error as Error & { loc?: { line: number } };
    throw new CodeError(`SyntaxError: ${message.replace(/ \(\d+:\d+\)$/, "")}`, loc?.line ?? null);
  }
}
