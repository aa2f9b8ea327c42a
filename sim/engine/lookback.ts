import { Kind } from "../conversation/conversation.ts";
import { Origin, type Session } from "./session.ts";

/** The positions that a stored message takes in a cache's lookback: a user message is one, and so is a batch of results. */
export function promptPositions(session: Session, position: number, answersCount: boolean): number {
  const kind = session.kind[position];
  if (kind < Kind.Answer) return 1;
  if (kind >= Kind.FileRead) return session.kind[position - 1] >= Kind.FileRead ? 0 : 1;
  if (!answersCount || session.origin[position] === Origin.FailedRetry) return 0;
  if (session.origin[position] === Origin.RereadCall) return 1;
  const { chars, thinkingChars, argumentChars, toolCalls } = session.conversation;
  const message = session.source[position];
  const hasText = chars[message] > thinkingChars[message] + argumentChars[message];
  return (thinkingChars[message] > 0 ? 1 : 0) + (hasText ? 1 : 0) + (toolCalls[message] > 0 ? 1 : 0);
}
