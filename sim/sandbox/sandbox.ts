import type { Setup } from "../engine/run.ts";
import { type RunOptions, Simulation, simulate } from "../engine/simulation.ts";
import type { Plugins } from "../policy/interfaces.ts";
import { createPolicy } from "../policy/policy.ts";
import { Bridge } from "./bridge.ts";
import { Budget } from "./budget.ts";
import { CodeError } from "./code-error.ts";
import { compile } from "./compile.ts";
import { loadMachine } from "./machine.ts";
import { Output } from "./output.ts";
import { liveShower, ownCut, ownTrigger } from "./own-blocks.ts";
import { piHook } from "./pi-hook.ts";
import { SESSION_START } from "./pi-session.ts";
import type { Services } from "./protocol.ts";
import type { CodeReport, CodeRun } from "./report.ts";
import { textReader } from "./stored-text.ts";

/** Gives a function that runs a setup with its policy's code. A fault in that code becomes the run's `error`. */
export async function loadSandbox(): Promise<(setup: Setup, options?: RunOptions) => CodeRun> {
  const machine = await loadMachine();
  return (setup, options) => {
    const budget = new Budget(machine.tank);
    const output = new Output();
    const report = (fault: CodeError | null, plugins: Plugins = {}): CodeReport => ({
      output: output.lines,
      errorLine: fault?.line ?? null,
      replaces: (["trigger", "cut"] as const).filter((slot) => plugins[slot]),
    });
    return machine.lend(budget, (context) => {
      const bridge = new Bridge(context, budget);
      Object.assign(bridge.services, {
        print: (line) => output.print(line),
        remark: (text) => output.remark(text),
        now: () => SESSION_START,
      } satisfies Partial<Services>);
      try {
        const plugins = startCode(bridge, setup, output);
        // The plugins die with the context, so the run does not keep them.
        return { ...simulate({ ...setup, plugins }, options), setup, code: report(bridge.fault, plugins) };
      } catch (error) {
        if (!(error instanceof CodeError)) throw error;
        return { ...new Simulation(setup, options).result(), error: error.message, code: report(error) };
      }
    });
  };
}

function startCode(bridge: Bridge, setup: Setup, output: Output): Plugins {
  bridge.load(compile(setup.policy.code));
  const { trigger, cut, hasHook } = bridge.settle("start");
  if (!trigger && !cut && !hasHook) {
    output.remark("this code changes nothing: it handles no session_before_compact and exports no trigger or cut.");
  }
  const readText = textReader(createPolicy(setup.policy).cap);
  const show = liveShower(bridge, readText);
  const plugins = { ...setup.plugins };
  if (trigger) plugins.trigger = ownTrigger(bridge, trigger, show);
  if (cut) plugins.cut = ownCut(bridge, cut, show);
  if (hasHook) plugins.beforeCompact = piHook(bridge, setup, readText, output);
  return plugins;
}
