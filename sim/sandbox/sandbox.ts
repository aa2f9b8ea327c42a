import type { Run, RunOptions, Setup } from "../engine/run.ts";
import { Simulation, simulate } from "../engine/simulation.ts";
import { createBlocks } from "../policy/spec/create.ts";
import type { Plugins } from "../policy/spec/plugins.ts";
import { SLOT_NAMES } from "../policy/spec/registry.ts";
import { TrimmerPolicy } from "../policy/trimmer/trimmer.ts";
import { Bridge } from "./bridge.ts";
import { Budget } from "./budget.ts";
import { CodeError } from "./code-error.ts";
import { compile } from "./compile.ts";
import { remarkOnEvent, remarkOnSlips } from "./ignored-names.ts";
import { loadMachine, type Machine } from "./machine.ts";
import { Output } from "./output.ts";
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
  if (isTrimmer) return { policy: new TrimmerPolicy(hostInSandbox(bridge), createBlocks(setup.policy).cap) };
  remarkOnSlips(output, "the exports", names.exports, ["trigger", "cut"]);
  remarkOnSlips(output, "the trigger", names.trigger, ["fires", "explain", "threshold", "idleSeconds"]);
  remarkOnSlips(output, "the cut", names.cut, ["find", "rule"]);
  if (!trigger && !cut && !hasHook) {
    output.remark("this code changes nothing: it handles no session_before_compact and exports no trigger or cut.");
  }
  const show = liveShower(bridge);
  const plugins: Plugins = {};
  if (trigger) plugins.trigger = ownTrigger(bridge, trigger, show);
  if (cut) plugins.cut = ownCut(bridge, cut, show, output);
  if (hasHook) plugins.beforeCompact = piHook(bridge, setup, output);
  return plugins;
}
