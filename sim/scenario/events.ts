import { type Conversation, type ConversationEvent, MAX_MESSAGES, placeOf } from "../conversation/conversation.ts";
import { MODELS } from "../engine/provider/catalog.ts";
import { formatCount, formatDuration } from "../format.ts";
import { InputError } from "../input-error.ts";
import { unknownName } from "../settings/names.ts";
import { count, flag, seconds } from "../settings/param.ts";
import { readObject, readText, readValue } from "../settings/read-values.ts";

export const MAX_EVENTS = 1000;

const FIELDS = {
  compact: ["instructions"],
  model: ["model"],
  "cache-reset": ["keepsSystem"],
  pause: ["seconds"],
  branch: ["to"],
};
const MESSAGE = count("Message", 0, "Counted from 0.", { max: MAX_MESSAGES });
const PAUSE = seconds("Pause", 900, "Idle time before the next request.");
const KEEPS_SYSTEM = flag("Keeps the system prompt", false, "Only the messages are spoiled.");

export function readEvent(raw: unknown, path: string): ConversationEvent {
  const written = readText(readObject(raw, path).type, `${path}.type`, 100);
  if (!Object.hasOwn(FIELDS, written)) throw unknownName("event", written, Object.keys(FIELDS), `${path}.type`);
  const type = written as keyof typeof FIELDS;
  const given = readObject(raw, path, ["type", "after", ...FIELDS[type]]);
  const after = Number(readValue(MESSAGE, given.after, `${path}.after`));
  if (type === "cache-reset") {
    if (given.keepsSystem === undefined) return { type, after };
    return { type, after, keepsSystem: Boolean(readValue(KEEPS_SYSTEM, given.keepsSystem, `${path}.keepsSystem`)) };
  }
  if (type === "pause") return { type, after, seconds: Number(readValue(PAUSE, given.seconds, `${path}.seconds`)) };
  if (type === "model") return { type, after, model: readText(given.model, `${path}.model`, 100) };
  if (type === "compact") {
    if (given.instructions === undefined) return { type, after };
    return { type, after, instructions: readText(given.instructions, `${path}.instructions`, 1000) };
  }
  const to = Number(readValue(MESSAGE, given.to, `${path}.to`));
  if (to > after) throw new InputError(`${path}.to must be an earlier message: ${to} comes after ${after}.`);
  return { type, after, to };
}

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
