import type { ConversationEvent } from "../../sim/conversation/conversation.ts";
import type { Run } from "../../sim/engine/run.ts";
import { withOtherModels } from "../../sim/scenario/scenario.ts";
import { edit } from "./scenario.ts";
import { stepAtMessage } from "./steps.ts";
import { currentStep, getState } from "./store.ts";

/** Adds an event, and moves the playhead to where it takes effect. */
function addEvent(event: ConversationEvent): void {
  const isEffect = (step: Run["steps"][number]) =>
    step.type === "event"
      ? step.event === event
      : event.type === "compact" && step.type !== "request" && step.reason === "manual" && step.at >= event.after;
  const stepIn = (run: Run) =>
    run.steps.some(isEffect) ? run.steps.findIndex(isEffect) : stepAtMessage(run, event.after);
  edit((scenario) => withOtherModels({ ...scenario, events: [...scenario.events, event] }), { stepIn });
}

type Unplaced<Event> = Event extends unknown ? Omit<Event, "after"> : never;

export function addAtPlayhead(event: Unplaced<ConversationEvent>): void {
  addEvent({ ...event, after: currentStep(getState())?.at ?? 0 });
}

export function removeEvent(index: number): void {
  edit((scenario) => withOtherModels({ ...scenario, events: scenario.events.toSpliced(index, 1) }));
}
