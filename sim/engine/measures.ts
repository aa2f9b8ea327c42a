import { isResult, isTyped, isUser } from "../conversation/conversation.ts";
import type { Form } from "./context.ts";
import type { Live } from "./live.ts";
import type { Session } from "./session.ts";
import { Origin } from "./session.ts";

/** A whole number for each stored message, given its size as it is now sent. */
export type Measure = (chars: number, tokens: number, session: Session, position: number, form?: Form | null) => number;

/** The usual estimate of a text's tokens, which is Pi's. */
export function estimateOf(chars: number): number {
  return Math.ceil(chars * 0.25);
}

export const CHARS: Measure = (chars) => chars;
export const TOKENS: Measure = (_chars, tokens) => tokens;
export const ESTIMATE: Measure = estimateOf;
export const MESSAGES: Measure = () => 1;
export const RESULTS: Measure = (_chars, _tokens, session, position) => Number(isResult(session.kind[position]));
export const TURNS: Measure = (_chars, _tokens, session, position) => Number(isTyped(session.kind[position]));

/** JSON writes each as two characters. How many quotes and backslashes there are is not known. */
export function lineBreaks(chars: number, { conversation, source }: Session, position: number): number {
  const message = source[position];
  return Math.floor((Math.max(0, conversation.lines[message] - 1) * chars) / Math.max(1, conversation.chars[message]));
}

/** The tokens of a stored message, as it is sent, that stand for its thinking or for its calls' arguments. */
function partOf(part: "thinking" | "arguments"): Measure {
  return (_chars, tokens, { conversation, origin, source }, position, form) => {
    const message = source[position];
    const size = (part === "thinking" ? conversation.thinkingTokens : conversation.argumentTokens)[message];
    if (size === 0 || origin[position] !== Origin.Conversation) return 0;
    const dropped = form?.leaves === "all-but-thinking" ? conversation.thinkingTokens[message] : 0;
    if (dropped > 0 && part === "thinking") return 0;
    return Math.floor((tokens * size) / Math.max(1, conversation.tokens[message] - dropped));
  };
}

export const THINKING = partOf("thinking");
export const ARGUMENTS = partOf("arguments");

/** The positions that a stored message takes in a cache's lookback: a user message is one, and so is a batch of results. */
export function lookbackPositions(session: Session, position: number, answersCount: boolean): number {
  const kind = session.kind[position];
  if (isUser(kind)) return 1;
  if (isResult(kind)) return isResult(session.kind[position - 1]) ? 0 : 1;
  if (!answersCount || session.origin[position] === Origin.FailedAttempt) return 0;
  if (session.origin[position] === Origin.RereadCall) return 1;
  const { chars, thinkingChars, argumentChars, toolCalls } = session.conversation;
  const message = session.source[position];
  const hasText = chars[message] > thinkingChars[message] + argumentChars[message];
  return Number(thinkingChars[message] > 0) + Number(hasText) + Number(toolCalls[message] > 0);
}

const WITH_ANSWERS: Measure = (_chars, _tokens, session, position) => lookbackPositions(session, position, true);
const WITHOUT_ANSWERS: Measure = (_chars, _tokens, session, position) => lookbackPositions(session, position, false);

/** The length in lookback positions of a prompt's notes, and of its messages stored before a position. */
export function lookbackLength({ ledger, context, notes, session }: Live, before = session.length): number {
  const measure = context.model.answersArePositions ? WITH_ANSWERS : WITHOUT_ANSWERS;
  let length = notes.length;
  for (const { from, to } of context.ranges) length += ledger.sum(measure, null, from, Math.min(to, before));
  return length;
}
