import type { Conversation } from "../conversation/conversation.ts";
import { generateConversation, needsTokenizer } from "../conversation/generate.ts";
import { loadTokenizer } from "../conversation/tokenizer.ts";
import type { Run, Setup } from "../engine/run.ts";
import { type RunOptions, simulate } from "../engine/simulation.ts";
import type { Replay } from "../logs/replay.ts";
import type { Plugins } from "../policy/interfaces.ts";
import { hasCode, type PolicySpec } from "../policy/policy.ts";
import { replayedConversation } from "../replay/misses.ts";
import { modelOf, type Scenario } from "./scenario.ts";

/** The parts that are loaded only when a scenario needs them. With them, running it is synchronous. */
export interface Tools {
  countTokens?: (text: string) => number;
  /** Runs a setup whose policy has code of the user's own. */
  simulateWithCode?: (setup: Setup, options?: RunOptions) => Run;
}

export function hasToolsFor(scenario: Scenario, tools: Tools): boolean {
  return (
    (!needsTokenizer(scenario.conversation) || !!tools.countTokens) &&
    (!needsSandbox(scenario) || !!tools.simulateWithCode)
  );
}

export async function loadTools(scenario: Scenario, loaded: Tools = {}): Promise<Tools> {
  const tools = { ...loaded };
  if (needsTokenizer(scenario.conversation)) tools.countTokens ??= await loadTokenizer();
  if (needsSandbox(scenario)) tools.simulateWithCode ??= await (await import("../sandbox/sandbox.ts")).loadSandbox();
  return tools;
}

const needsSandbox = (scenario: Scenario): boolean => scenario.policies.some(hasCode);

export function conversationOf(scenario: Scenario, tools: Tools = {}): Conversation {
  return generateConversation(scenario.conversation, tools.countTokens);
}

export function setupOf(scenario: Scenario, policy: PolicySpec, conversation: Conversation, plugins?: Plugins): Setup {
  const { model, cache, assume, events } = scenario;
  return { conversation, policy, model, findModel: (name) => modelOf(scenario, name), cache, assume, events, plugins };
}

export function runSetup(setup: Setup, tools: Tools = {}, options?: RunOptions): Run {
  if (!hasCode(setup.policy)) return simulate(setup, options);
  if (!tools.simulateWithCode) throw new Error("A policy with code needs the sandbox: call loadTools first.");
  return tools.simulateWithCode(setup, options);
}

export interface ScenarioOptions extends RunOptions {
  /** A log or a trace, in place of the generated conversation. */
  replay?: Replay;
  /** Any other conversation to run on. */
  conversation?: Conversation;
  /** Makes a trigger, cut or hook of your own, afresh for each policy's run. */
  plugins?: () => Plugins;
}

/** One run for each of the scenario's policies, all on the same conversation. */
export async function runScenario(scenario: Scenario, options: ScenarioOptions = {}): Promise<Run[]> {
  const tools = await loadTools(scenario);
  const conversation = options.replay
    ? replayedConversation(options.replay, scenario.assume.loggedResets)
    : (options.conversation ?? conversationOf(scenario, tools));
  return scenario.policies.map((policy) =>
    runSetup(setupOf(scenario, policy, conversation, options.plugins?.()), tools, options),
  );
}
