import type { Conversation, ConversationEvent } from "../conversation/conversation.ts";
import { placeOf } from "../conversation/conversation.ts";
import { MODELS } from "../engine/provider/catalog.ts";
import { formatCount, formatDuration } from "../format.ts";
import { InputError } from "../input-error.ts";
import { MAX_EVENTS } from "./events.ts";

// A scenario's list of events, as a user edits and reads it.

const isRivalOf = (event: ConversationEvent, conversation: Conversation) => (other: ConversationEvent) =>
  other.type === event.type && placeOf(conversation, other.after) === placeOf(conversation, event.after);

/** Whether the very same thing happens at that place already. */
export function hasEvent(events: ConversationEvent[], event: ConversationEvent, conversation: Conversation): boolean {
  const rival = events.findLast(isRivalOf(event, conversation));
  const contentOf = ({ after: _, ...rest }: ConversationEvent) => JSON.stringify(rest);
  return rival !== undefined && contentOf(rival) === contentOf(event);
}

/** Adds an event, or lets it replace the one of its kind at that place. */
export function withEvent(
  events: ConversationEvent[],
  event: ConversationEvent,
  conversation: Conversation,
): ConversationEvent[] {
  const rival = events.findLastIndex(isRivalOf(event, conversation));
  if (rival >= 0) return events.with(rival, { ...event, after: events[rival].after });
  if (events.length < MAX_EVENTS) return [...events, event];
  throw new InputError(`A scenario holds at most ${formatCount(MAX_EVENTS)} events.`);
}

export function describeEvent(event: ConversationEvent): string {
  if (event.type === "compact") return `/compact ${event.instructions ?? ""}`.trim();
  if (event.type === "pause") return `Pause for ${formatDuration(event.seconds)}`;
  if (event.type === "model")
    return `Switch to ${MODELS.find(({ name }) => name === event.model)?.title ?? event.model}`;
  return event.type === "branch" ? `Go back to message ${formatCount(event.to)}` : "Reset the cache";
}

/** What to add to the description of an event past the conversation's end; `null` for any other. */
export function whyNever({ after }: ConversationEvent, { length }: Conversation): string | null {
  if (after < length) return null;
  return `does not happen: the conversation ${length > 0 ? `ends at message ${formatCount(length - 1)}` : "is empty"}`;
}
