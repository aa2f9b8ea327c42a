import type { Conversation } from "../../sim/conversation/conversation.ts";
import type { Run, Setup } from "../../sim/engine/run.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import { conversationOf, hasToolsFor, loadTools, runSetup, type Tools } from "../../sim/run/tools.ts";
import { plainSetupOf } from "../../sim/scenario/plain-setup.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";

type ReplayTools = typeof import("./replay-runs.ts");

let tools: Tools = {};
let replayTools: ReplayTools | null = null;
const conversations = new WeakMap<Scenario["conversation"], Conversation>();
const otherModelsOf = new WeakMap<Run, string>();
const SETUP_PARTS = ["conversation", "policy", "model", "cache", "assume", "events"] satisfies (keyof Setup)[];

export const canRunNow = (scenario: Scenario, replay?: Replay): boolean =>
  hasToolsFor(scenario, tools) && (!replay || replayTools !== null);

export async function loadReplayTools(): Promise<ReplayTools> {
  replayTools ??= await import("./replay-runs.ts");
  return replayTools;
}

export async function prepareToRun(scenario: Scenario, replay?: Replay): Promise<void> {
  if (replay) await loadReplayTools();
  tools = await loadTools(scenario, tools);
}

function generated(scenario: Scenario): Conversation {
  const conversation = conversations.get(scenario.conversation) ?? conversationOf(scenario, tools);
  conversations.set(scenario.conversation, conversation);
  return conversation;
}

/** A run for each policy. One of the `earlier` runs is used again if nothing that decides it has changed. */
export function runsOf(scenario: Scenario, replay: Replay | undefined, earlier: readonly Run[] = []): Run[] {
  const replayed = replay && replayTools?.replayedConversation(replay, scenario);
  const conversation = replayed ?? generated(scenario);
  const otherModels = JSON.stringify(scenario.otherModels);
  return scenario.policies.map((policy) => {
    const setup = plainSetupOf(scenario, policy, conversation);
    const isSame = (run: Run) =>
      otherModelsOf.get(run) === otherModels && SETUP_PARTS.every((part) => run.setup[part] === setup[part]);
    const run = earlier.find(isSame) ?? runSetup(setup, tools);
    otherModelsOf.set(run, otherModels);
    return run;
  });
}

export function recordedRunsOf(scenario: Scenario, replay: Replay | undefined): Run[] {
  return (replay && replayTools?.recordedRuns(scenario, replay)) ?? [];
}
