import type { Conversation } from "../../sim/conversation/conversation.ts";
import type { Run, Setup } from "../../sim/engine/run.ts";
import {
  conversationOf,
  hasToolsFor,
  loadTools,
  runSetup,
  setupOf,
  type Tools,
} from "../../sim/scenario/run-scenario.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";

let tools: Tools = {};
const conversations = new WeakMap<Scenario["conversation"], Conversation>();
const otherModelsOf = new WeakMap<Run, string>();
const SETUP_PARTS = ["conversation", "policy", "model", "cache", "assume", "events"] satisfies (keyof Setup)[];

export const canRunNow = (scenario: Scenario): boolean => hasToolsFor(scenario, tools);

export async function prepareToRun(scenario: Scenario): Promise<void> {
  tools = await loadTools(scenario, tools);
}

function generated(scenario: Scenario): Conversation {
  const conversation = conversations.get(scenario.conversation) ?? conversationOf(scenario, tools);
  conversations.set(scenario.conversation, conversation);
  return conversation;
}

/** A run for each policy. One of the `earlier` runs is used again if nothing that decides it has changed. */
export function runsOf(scenario: Scenario, replayed: Conversation | undefined, earlier: readonly Run[] = []): Run[] {
  const conversation = replayed ?? generated(scenario);
  const otherModels = JSON.stringify(scenario.otherModels);
  return scenario.policies.map((policy) => {
    const setup = setupOf(scenario, policy, conversation);
    const isSame = (run: Run) =>
      otherModelsOf.get(run) === otherModels && SETUP_PARTS.every((part) => run.setup[part] === setup[part]);
    const run = earlier.find(isSame) ?? runSetup(setup, tools);
    otherModelsOf.set(run, otherModels);
    return run;
  });
}
