import { isAssistant, isResult, isTyped, isUser } from "../conversation/conversation.ts";
import type { Form } from "./context.ts";
import type { Live } from "./live.ts";
import { type Messages, Origin } from "./messages.ts";
import type { Model } from "./provider/model.ts";

/** A whole number for each stored message, given its size as it is now sent. */
export interface Measure {
  (chars: number, tokens: number, messages: Messages, position: number, form?: Form | null): number;
  readonly key?: string;
}

/**
 * Promises that a measure depends only on a message and its neighbours, and that the key tells it from every other.
 * The tape then adds it up once for all runs.
 */
export function keyed(key: string, measure: Measure): Measure {
  (measure as { key?: string }).key = key;
  return measure;
}

/** The usual estimate of a text's tokens, which is Pi's. */
export function estimateOf(chars: number): number {
  return Math.ceil(chars * 0.25);
}

export const CHARS = keyed("chars", (chars) => chars);
export const TOKENS = keyed("tokens", (_chars, tokens) => tokens);
export const ESTIMATE = keyed("estimate", (chars) => estimateOf(chars));
export const MESSAGES = keyed("messages", () => 1);
export const RESULTS = keyed("results", (_chars, _tokens, { kind }, position) => Number(isResult(kind[position])));
export const TURNS = keyed("turns", (_chars, _tokens, { kind }, position) => Number(isTyped(kind[position])));
export const USER_MESSAGES = keyed("user messages", (_chars, _tokens, { kind }, position) =>
  Number(isUser(kind[position])),
);

const awaitsResults = ({ kind, length }: Messages, position: number): boolean =>
  position + 1 < length && isResult(kind[position + 1]);

/** Counts a batch of results once, at its last. */
export const STEPS = keyed("steps", (_chars, _tokens, messages, position) =>
  Number(isResult(messages.kind[position]) && !awaitsResults(messages, position)),
);

/** Answers with no calls, each of which ends a turn. */
export const FINAL_ANSWERS = keyed("final answers", (_chars, _tokens, messages, position) =>
  Number(isAssistant(messages.kind[position]) && !awaitsResults(messages, position)),
);

/** JSON writes each as two characters. How many quotes and backslashes there are is not known. */
export function lineBreaks(chars: number, { conversation, source }: Messages, position: number): number {
  const message = source[position];
  return Math.floor((Math.max(0, conversation.lines[message] - 1) * chars) / Math.max(1, conversation.chars[message]));
}

/** The tokens of a stored message, as it is sent, that stand for its thinking or for its calls' arguments. */
function partOf(part: "thinking" | "arguments"): Measure {
  return keyed(part, (_chars, tokens, { conversation, origin, source }, position, form) => {
    const message = source[position];
    const size = (part === "thinking" ? conversation.thinkingTokens : conversation.argumentTokens)[message];
    if (size === 0 || origin[position] !== Origin.Conversation) return 0;
    const dropped = form?.leaves === "all-but-thinking" ? conversation.thinkingTokens[message] : 0;
    if (dropped > 0 && part === "thinking") return 0;
    return Math.floor((tokens * size) / Math.max(1, conversation.tokens[message] - dropped));
  });
}

/** The characters sent of a stored message, less any thinking that is still among them. */
export function withoutThinking(chars: number, messages: Messages, position: number, form?: Form | null): number {
  if (form?.leaves === "all-but-thinking" || messages.origin[position] !== Origin.Conversation) return chars;
  return chars - messages.conversation.thinkingChars[messages.source[position]];
}

export const THINKING = partOf("thinking");
export const ARGUMENTS = partOf("arguments");

/** The positions that a stored message takes in a cache's lookback: a user message is one, and so is a batch of results. */
function lookbackPositions(session: Messages, position: number, answersCount: boolean): number {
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

const WITH_ANSWERS = keyed("lookback", (_chars, _tokens, session, at) => lookbackPositions(session, at, true));
const WITHOUT_ANSWERS = keyed("lookback without answers", (_chars, _tokens, session, at) =>
  lookbackPositions(session, at, false),
);

export const lookbackOf = (model: Model): Measure => (model.answersArePositions ? WITH_ANSWERS : WITHOUT_ANSWERS);

/** The length in lookback positions of a prompt's notes, and of its messages stored before a position. */
export function lookbackLength({ ledger, context, notes, session }: Live, before = session.length): number {
  const measure = lookbackOf(context.model);
  let length = notes.length;
  for (const { from, to } of context.ranges) length += ledger.sum(measure, null, from, Math.min(to, before));
  return length;
}
