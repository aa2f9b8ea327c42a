import type { Conversation } from "../../conversation/conversation.ts";
import type { Context, Form, Note } from "../context.ts";
import { isRange, rangeAt } from "../context.ts";
import { charsInForm } from "../ledger.ts";
import type { Cap } from "../messages.ts";
import type { Session } from "../session.ts";
import type { Need } from "./needs.ts";

type Place = Pick<Need, "from" | "to">;

/** A need's place in a conversation's message of which a cap has kept so many characters; `null` if it was cut out. */
export function placeInCapped(
  conversation: Conversation,
  cap: Cap,
  message: number,
  kept: number,
  need: Place,
): Place | null {
  const removed = conversation.chars[message] - kept;
  if (removed === 0) return need;
  const head = Math.floor(kept * cap.headShare(conversation.tools[conversation.tool[message]]));
  if (need.to <= head) return need;
  return need.from >= head + removed ? { from: need.from - removed, to: need.to - removed } : null;
}

/** The same for the message stored at a position. */
export function placeAfterCap(session: Session, position: number, need: Need): Place | null {
  const { source, chars } = session.tape.rows;
  const row = session.rowAt(position);
  return placeInCapped(session.conversation, session.cap, source[row], chars[row], need);
}

/** How many characters at the start and at the end of a stored message a form sends as they are. */
function intactEnds(session: Session, position: number, form: Form): [head: number, tail: number] {
  const whole = session.charsAt(position);
  if (form.text === undefined) {
    const sent = form.leaves === "all-but-thinking" ? whole : charsInForm(form, session, position);
    return [sent < whole && form.leaves ? 0 : sent, 0];
  }
  const [words, text] = [session.wordsAt(session, position), form.text];
  const most = Math.min(words.length, text.length);
  let [head, tail] = [0, 0];
  while (head < most && words[head] === text[head]) head++;
  while (head + tail < most && words[words.length - 1 - tail] === text[text.length - 1 - tail]) tail++;
  return head === words.length ? [whole, 0] : [head, tail];
}

/** How many of a stored message's own characters a context sends. */
export function charsSent(session: Session, context: Context, position: number): number {
  const range = rangeAt(context, position);
  if (!range?.form) return range ? session.charsAt(position) : 0;
  const [head, tail] = intactEnds(session, position, range.form);
  return head + tail;
}

/** Whether a context sends a need word for word, in the stored message that it lies in. */
export function isSentInPlace(session: Session, context: Context, position: number, need: Need): boolean {
  const range = rangeAt(context, position);
  const place = range && placeAfterCap(session, position, need);
  if (!range || !place) return false;
  if (!range.form) return place.to <= session.charsAt(position);
  const [head, tail] = intactEnds(session, position, range.form);
  return place.to <= head || (tail > 0 && place.from >= session.charsAt(position) - tail);
}

/** The first thing written by the policy itself that has a need's words: a note, a rewritten message or system prompt. */
export function quotedIn(session: Session, context: Context, position: number | null, need: Need): Note | Form | null {
  let words: string | undefined;
  const segments = context.system ? [context.system as Note, ...context.written] : context.written;
  for (let index = 0; index < segments.length; index++) {
    const segment = segments[index];
    const written = isRange(segment) ? segment.form : segment;
    if (!written?.text) continue;
    words ??= wordsOfNeed(session, position, need);
    if (words !== "" && written.text.includes(words)) return written;
  }
  return null;
}

function wordsOfNeed(session: Session, position: number | null, need: Need): string {
  const { conversation } = session;
  if (need.kind === "fact") return conversation.facts[need.subject].text;
  const place = position === null ? null : placeAfterCap(session, position, need);
  if (position === null || !place) return "";
  const words = session.wordsAt(session, position);
  // One stretch of filler is like any other, so only the whole of it proves anything.
  return conversation.text.type === "none" ? words : words.slice(place.from, place.to);
}
