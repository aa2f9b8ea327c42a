import { type Conversation, Kind } from "../../conversation/conversation.ts";
import type { Model } from "../../engine/provider/model.ts";
import { costOfCalls } from "../../engine/provider/provider.ts";
import type { Replay } from "../../logs/replay.ts";
import { callsOf } from "../../logs/replay.ts";
import { sumOf } from "../../sum.ts";
import type { Scenario } from "../scenario.ts";
import { ownModel } from "./logged-model.ts";
import { withRecording } from "./recording.ts";
import { simulateSchedule } from "./schedule.ts";
import { tariffOfLog } from "./tariff.ts";

/** Whether the log has usage for enough of its answers to stand as a run. */
export function hasRecordedRun({ conversation, recorded }: Replay): boolean {
  const answers = sumOf(conversation.kind, (kind) => Number(kind === Kind.Answer));
  return recorded.requests.length > 0 && 2 * recorded.requests.length >= answers;
}

const newest = new WeakMap<Replay, { model: Model; isTold: boolean; conversation: Conversation }>();

/**
 * Takes the log's summary calls out of what every run pays. A compaction that stands for a logged one is credited with
 * the simulator's error on that one, so that the log's own schedule comes to the bill.
 */
function withCompactions(replay: Replay, model: Model, conversation: Conversation): Conversation {
  const { recording } = conversation;
  if (!recording || replay.recorded.compactions.length === 0) return conversation;
  const { compactions, totals } = simulateSchedule(replay, model, conversation, false);
  const tariff = tariffOfLog(replay, model);
  const summaries = callsOf(replay.recorded).filter(({ purpose, payer }) => purpose === "summary" && !payer);
  const paid = sumOf(summaries, (call) => tariff.costOf(call) ?? 0);
  // A bill that is unknown has none of them in it.
  const logged = totals.summaryCost > 0 ? Math.min(paid, recording.otherCost) : 0;
  const error = totals.summaryCost > 0 ? 1 - logged / totals.summaryCost : 0;
  const credited = compactions.map(({ at, calls }) => ({ at, credit: error * costOfCalls(calls) }));
  return {
    ...conversation,
    recording: { ...recording, compactions: credited, otherCost: recording.otherCost - logged },
  };
}

/** The conversation that policies run on, anchored to the log. */
export function replayedConversation(replay: Replay, scenario: Scenario): Conversation {
  const isTold = scenario.assume.loggedResets;
  const known = newest.get(replay);
  if (known?.model === scenario.model && known.isTold === isTold) return known.conversation;
  if (!hasRecordedRun(replay)) return replay.conversation;
  const model = ownModel(scenario, replay);
  const conversation = withCompactions(replay, model, withRecording(replay, model, isTold ? "everything" : "nothing"));
  newest.set(replay, { model: scenario.model, isTold, conversation });
  return conversation;
}
