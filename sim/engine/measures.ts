import { Kind } from "../conversation/conversation.ts";
import { Origin, type Session } from "./session.ts";

/** A whole number for each stored message, given its size as it is now sent. The engine keeps prefix sums of it. */
export type Measure = (chars: number, tokens: number, session: Session, position: number) => number;

/** Pi's estimate of a text's tokens. */
export function estimateOf(chars: number): number {
  return Math.ceil(chars / 4);
}

export const CHARS: Measure = (chars) => chars;
export const TOKENS: Measure = (_chars, tokens) => tokens;
export const ESTIMATE: Measure = estimateOf;
export const MESSAGES: Measure = () => 1;
export const RESULTS: Measure = (_chars, _tokens, session, position) =>
  session.kind[position] >= Kind.FileRead ? 1 : 0;
export const TURNS: Measure = (_chars, _tokens, session, position) => (session.kind[position] <= Kind.Pasted ? 1 : 0);

/** The tokens of a stored message that stand for one part of it: its thinking, or its calls' arguments. */
export function partTokens(part: Int32Array, tokens: number, session: Session, position: number): number {
  if (session.origin[position] !== Origin.Conversation) return 0;
  const message = session.source[position];
  return part[message] === 0
    ? 0
    : Math.floor((tokens * part[message]) / Math.max(1, session.conversation.tokens[message]));
}
