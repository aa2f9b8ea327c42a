import { isResult, isUser } from "../../conversation/conversation.ts";
import { systemText } from "../../conversation/text.ts";
import type { CallId } from "../../engine/context.ts";
import type { Live } from "../../engine/live.ts";
import type { Session } from "../../engine/session.ts";
import { argumentsOf, storedText } from "../../engine/stored-text.ts";
import { framingOf } from "../../engine/tape.ts";
import type { ChatCall, ChatMessage } from "./chat.ts";
import type { Entry } from "./history.ts";

const CALL_ID = /^call_(\d+)$/;
const idOf = (resultPosition: number): string => `call_${resultPosition}`;

/** The call that an id in a chat message stands for. */
export const callOf = (id: string): CallId => (CALL_ID.test(id) ? Number(id.slice("call_".length)) : id);

export function systemEntry({ session, ledger }: Live): Entry {
  return { message: { role: "system", content: systemText(session.conversation).text }, ...ledger.system, framing: 0 };
}

export function entryAt({ session, ledger }: Live, position: number): Entry {
  const framing = framingOf(session.conversation, ledger.model, session.source[position]);
  const sizes = { chars: session.chars[position], tokens: ledger.tokensIn(null, position) };
  return { message: chatMessageAt(session, position), ...sizes, framing };
}

function chatMessageAt(session: Session, position: number): ChatMessage {
  const { text: content, calls } = storedText(session, position);
  if (isResult(session.kind[position])) return { role: "tool", content, tool_call_id: idOf(position) };
  const role = isUser(session.kind[position]) ? "user" : "assistant";
  // A logged call that never got its result is left out, as a provider would refuse it.
  const answered = Array.from({ length: session.endOfResults(position) - position - 1 }, (_, call): ChatCall => {
    const { name = "tool", arguments: json = "{}" } = calls[call] ?? {};
    return {
      id: idOf(position + 1 + call),
      type: "function",
      function: { name, arguments: JSON.stringify(argumentsOf(json)) },
    };
  });
  return answered.length > 0 ? { role, content, tool_calls: answered } : { role, content };
}

/** The positions of the messages that lead to the newest, leaving out branches that were left. */
export function branchOf({ marks, length }: Session): number[] {
  const branches = marks.filter((mark) => mark.type === "branch");
  const parents = new Map(branches.map(({ stored, parent }) => [stored, parent]));
  const parentOf = (position: number): number => parents.get(position) ?? position - 1;
  const positions: number[] = [];
  for (let position = parentOf(length); position >= 0; position = parentOf(position)) positions.push(position);
  return positions.reverse();
}
