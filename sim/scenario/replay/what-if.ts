import { type Conversation, Kind } from "../../conversation/conversation.ts";
import type { Model } from "../../engine/provider/model.ts";
import type { Replay } from "../../logs/replay.ts";
import type { Scenario } from "../scenario.ts";
import { ownModel } from "./logged-model.ts";
import { withRecording } from "./recording.ts";
import { simulateSchedule } from "./schedule.ts";

/** Whether the log has usage for enough of its answers to stand as a run. */
export function hasRecordedRun({ conversation, recorded }: Replay): boolean {
  const answers = conversation.kind.reduce((count, kind) => count + Number(kind === Kind.Answer), 0);
  return recorded.requests.length > 0 && 2 * recorded.requests.length >= answers;
}

const newest = new WeakMap<Replay, { model: Model; isTold: boolean; conversation: Conversation }>();

/**
 * The conversation that policies run on, anchored to the log. What the log's own summary calls come to in the
 * simulator is taken off every run, so that the error in them cancels, and so does a log's silence about them.
 */
export function replayedConversation(replay: Replay, scenario: Scenario): Conversation {
  const isTold = scenario.assume.loggedResets;
  const known = newest.get(replay);
  if (known?.model === scenario.model && known.isTold === isTold) return known.conversation;
  if (!hasRecordedRun(replay)) return replay.conversation;
  const model = ownModel(scenario, replay);
  const conversation = withRecording(replay, model, isTold ? "everything" : "nothing");
  if (conversation.recording && replay.recorded.compactions.length > 0) {
    conversation.recording.otherCost -= simulateSchedule(replay, model, conversation, false).totals.summaryCost;
  }
  newest.set(replay, { model: scenario.model, isTold, conversation });
  return conversation;
}
