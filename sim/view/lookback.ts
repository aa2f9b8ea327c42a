import { isResult, isUser } from "../conversation/conversation.ts";
import type { Live } from "./live.ts";
import type { Measure } from "./measures.ts";
import type { Session } from "./session.ts";
import { Origin } from "./session.ts";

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
