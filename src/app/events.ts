import { type ConversationEvent, placeOf } from "../../sim/conversation/conversation.ts";
import type { Step } from "../../sim/engine/steps.ts";
import type { Run } from "../../sim/policy/run.ts";
import { hasEvent, withEvent } from "../../sim/scenario/event-list.ts";
import { withOtherModels } from "../../sim/scenario/scenario.ts";
import { isSame } from "../stage/is-same.ts";
import { seek } from "../stage/playback.ts";
import { edit } from "../stage/scenario.ts";
import { currentStep, focusedRun, newestScenario } from "../stage/stage.ts";
import { stepAtMessage } from "../stage/steps.ts";
import { inform, work } from "./app.ts";

type Unplaced<Event> = Event extends unknown ? Omit<Event, "after"> : never;
export type NewEvent = Unplaced<ConversationEvent>;

/** The step at which an event takes effect. */
function stepOf(run: Run, { type, after }: ConversationEvent): number {
  const place = placeOf(run.setup.conversation, after);
  const isEffect = (step: Step) =>
    step.type === "event"
      ? step.event.type === type
      : type === "compact" && step.type !== "request" && step.reason === "manual";
  const found = run.steps.findLastIndex((step) => step.at === place && isEffect(step));
  return found < 0 ? stepAtMessage(run, after) : found;
}

/** Adds an event, and moves the playhead to where it takes effect. */
export function addAtPlayhead(unplaced: NewEvent): void {
  const state = work.getState();
  const event = { ...unplaced, after: currentStep(state)?.at ?? 0 };
  const { conversation } = focusedRun(state).setup;
  if (hasEvent(state.scenario.events, event, conversation)) {
    seek(work, stepOf(focusedRun(state), event));
    inform("That already happens here.");
    return;
  }
  edit(work, (scenario) => withOtherModels({ ...scenario, events: withEvent(scenario.events, event, conversation) }), {
    stepIn: (run) => stepOf(run, event),
  });
}

/** Not by its place, which a removal that is still waiting may have moved. */
export function removeEvent(event: ConversationEvent): void {
  const index = newestScenario(work.getState()).events.findIndex((each) => isSame(each, event));
  if (index >= 0) edit(work, (old) => withOtherModels({ ...old, events: old.events.toSpliced(index, 1) }));
}
