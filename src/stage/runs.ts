import type { Conversation } from "../../sim/conversation/conversation.ts";
import { planTurns } from "../../sim/conversation/turns.ts";
import { digestOf } from "../../sim/figures/digest.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import type { Run, Setup } from "../../sim/policy/run.ts";
import { plainSetupOf } from "../../sim/scenario/plain-setup.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { conversationOf, hasToolsFor, loadTools, runSetup, type Tools } from "../../sim/scenario/tools.ts";

type ReplayTools = typeof import("./replay-runs.ts");

/** Messages times policies. This many take about a tenth of a second. */
const MOST_AT_ONCE = 100_000;
const SETUP_PARTS = ["conversation", "policy", "model", "cache", "assume", "events"] satisfies (keyof Setup)[];

export const tools: Tools = {};
let replayTools: ReplayTools | null = null;
/** Each lasts only as long as a run on it, however long its scenario is kept. */
const conversations = new WeakMap<Scenario["conversation"], WeakRef<Conversation>>();
const otherModelsOf = new WeakMap<Setup["findModel"], string>();
/** Of runs so long that their digest was taken ahead of drawing. */
export const digests = new WeakMap<readonly Run[], string>();

export const canRunNow = (scenario: Scenario, replay?: Replay): boolean =>
  hasToolsFor(scenario, tools) && (!replay || replayTools !== null);

export async function loadReplayTools(): Promise<ReplayTools> {
  replayTools ??= await import("./replay-runs.ts");
  return replayTools;
}

export async function prepareToRun(scenario: Scenario, replay?: Replay): Promise<void> {
  if (replay) await loadReplayTools();
  // Added, not replaced: another scenario may have loaded the other tool meanwhile.
  Object.assign(tools, await loadTools(scenario, tools));
}

/** The model that a log ran on, with the window and cache that it shows. No preset need have it. */
export const modelOfLog = (replay?: Replay) => replay && replayTools?.loggedModel(replay);

export const knownConversation = (scenario: Scenario): Conversation | undefined =>
  conversations.get(scenario.conversation)?.deref();

export const lengthOf = (scenario: Scenario, replay?: Replay): number =>
  (replay?.conversation ?? knownConversation(scenario) ?? planTurns(scenario.conversation)).length;

/** Whether working on so many messages in one go would be felt. */
export const isLong = (messages: number): boolean => messages > MOST_AT_ONCE;

/** A setup for each policy. `generated` is the scenario's conversation, if that was made elsewhere. */
export function setupsOf(scenario: Scenario, replay?: Replay, generated = knownConversation(scenario)): Setup[] {
  const replayed = replay && replayTools?.replayedConversation(replay, scenario);
  const conversation = replayed ?? generated ?? conversationOf(scenario, tools);
  if (!replayed) conversations.set(scenario.conversation, new WeakRef(conversation));
  const setups = scenario.policies.map((policy) => plainSetupOf(scenario, policy, conversation));
  for (const { findModel } of setups) otherModelsOf.set(findModel, JSON.stringify(scenario.otherModels));
  return setups;
}

/** The run, among some earlier ones, that nothing in the setup would change. */
export const sameRun = (setup: Setup, earlier: readonly Run[]): Run | undefined =>
  earlier.find(
    ({ setup: old }) =>
      otherModelsOf.get(old.findModel) === otherModelsOf.get(setup.findModel) &&
      SETUP_PARTS.every((part) => old[part] === setup[part]),
  );

/** A run for each policy, made in one go. */
export function runsOf(scenario: Scenario, replay: Replay | undefined, earlier: readonly Run[] = []): Run[] {
  return setupsOf(scenario, replay).map((setup) => sameRun(setup, earlier) ?? runSetup(setup, tools));
}

export function recordedRunsOf(scenario: Scenario, replay: Replay | undefined): Run[] {
  return (replay && replayTools?.recordedRuns(scenario, replay)) ?? [];
}

export const digestFor = (runs: Run[]): string => digests.get(runs) ?? digestOf(runs);
