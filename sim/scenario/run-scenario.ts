import type { Conversation } from "../conversation/conversation.ts";
import type { Replay } from "../logs/replay.ts";
import type { Run, RunOptions, Setup } from "../policy/run.ts";
import { Simulation } from "../policy/run.ts";
import type { Plugins } from "../policy/spec.ts";
import { hasCode } from "../policy/spec.ts";
import type { Scenario } from "./scenario.ts";
import { setupOf } from "./setup.ts";
import { conversationOf, loadTools, runSetup, type Tools } from "./tools.ts";

export { conversationOf, hasToolsFor, loadTools, type Tools } from "./tools.ts";

/** Runs a setup that may be async, or whose code is one of the tools' trimmers. */
export async function runSetupAsync(setup: Setup, tools: Tools, options?: RunOptions): Promise<Run> {
  const load = tools.trimmers?.get(setup.policy.code);
  const trimmer = load && (await load());
  if (!trimmer && hasCode(setup.policy)) return runSetup(setup, tools, options);
  const plain = trimmer ? { ...setup, policy: { ...setup.policy, code: "" }, plugins: { trimmer } } : setup;
  const simulation = new Simulation(plain, options);
  await simulation.advanceAsync(setup.conversation.length);
  return simulation.result();
}

export interface ScenarioOptions extends RunOptions {
  /** A log or a trace, in place of the generated conversation. */
  replay?: Replay;
  /** Any other conversation to run on. */
  conversation?: Conversation;
  /** Makes a trimmer, a policy or blocks of your own, afresh for each policy's run. */
  plugins?: () => Plugins;
}

/** One run for each of the scenario's policies, all on the same conversation. */
export async function runScenario(scenario: Scenario, options: ScenarioOptions = {}, loaded?: Tools): Promise<Run[]> {
  const tools = await loadTools(scenario, loaded);
  const conversation = options.replay
    ? (await import("./replay/what-if.ts")).replayedConversation(options.replay, scenario)
    : (options.conversation ?? conversationOf(scenario, tools));
  const runs: Run[] = [];
  for (const policy of scenario.policies) {
    runs.push(await runSetupAsync(setupOf(scenario, policy, conversation, options.plugins?.()), tools, options));
  }
  return runs;
}
