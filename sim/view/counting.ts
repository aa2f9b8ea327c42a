import type { Conversation, Size } from "../conversation/conversation.ts";
import { isResult, isUser, Kind } from "../conversation/conversation.ts";
import { shortenedTokens } from "../conversation/estimate.ts";
import type { Model } from "../provider/model.ts";
import type { Session } from "./session.ts";
import { Origin } from "./session.ts";

/** The tokens that a model adds around a conversation's message. */
export function framingOf({ kind, toolCalls }: Conversation, model: Model, message: number): number {
  if (isResult(kind[message])) return model.resultFraming;
  return isUser(kind[message]) ? model.userFraming : toolCalls[message] * model.callFraming;
}

/** A model's count of a conversation's message, of which so many characters are kept. */
export function countMessage(conversation: Conversation, model: Model, message: number, keptChars: number): number {
  const given = conversation.tokens[message];
  if (conversation.recorded && keptChars === conversation.chars[message]) return given;
  const framing = framingOf(conversation, model, message);
  // Math.round takes a branch that the processor cannot foresee, and this runs for every message.
  const tokens = conversation.recorded ? given : Math.floor(given * model.scale + 0.5) + framing;
  return shortenedTokens(conversation.chars[message], tokens, keptChars, framing);
}

export function countSystem({ system: { chars, tokens }, recorded }: Conversation, model: Model): Size {
  if (recorded) return { chars, tokens };
  const added = Math.max(0, (model.leastSystem ?? 0) - tokens);
  return { chars: chars + 4 * added, tokens: Math.round((tokens + added) * model.scale) };
}

/** A model's count of a stored message, whichever model it arrived under. */
export function recount(session: Session, model: Model, position: number): number {
  const { conversation } = session;
  const origin = session.origin[position];
  let message = session.source[position];
  if (origin === Origin.RereadCall || origin === Origin.FailedAttempt) return session.tokens[position];
  // A written file that is read again is as long as the call that wrote it.
  if (origin === Origin.RereadResult && conversation.kind[message] === Kind.FileWrite) {
    while (isResult(conversation.kind[message])) message--;
  }
  return countMessage(conversation, model, message, session.chars[position]);
}
