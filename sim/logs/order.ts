import { Kind, Role, roleOf } from "../conversation/conversation.ts";
import type { LogCall, LogItem, LogMessage } from "./log.ts";
import { appended } from "./values.ts";

/** The `toolCalls` column has 16 bits. */
export const MAX_RESULTS = 65_535;

/**
 * Puts each result directly after its answer, in call order, and leaves an answer only the calls that were answered.
 * A result whose call is not in the log becomes an injected message where it stands.
 */
export function withResultsAfterCalls(items: LogItem[]): LogItem[] {
  matchResults(items.filter((item) => item.type === "message"));
  const ordered: LogItem[] = [];
  for (const item of items) {
    if (item.type === "message" && roleOf(item.kind) === Role.ToolResult) continue;
    ordered.push(item);
    if (item.type !== "message") continue;
    if (item.calls.some((call) => !call.result)) item.calls = item.calls.filter((call) => call.result);
    for (const { result } of item.calls) if (result) ordered.push(result);
  }
  return ordered;
}

function matchResults(messages: LogMessage[]): void {
  // Some providers reuse ids or give none, so an id means the latest answer that used it, and its calls in turn.
  const open = new Map<string, LogCall[]>();
  for (const message of messages) {
    const role = roleOf(message.kind);
    if (role === Role.Assistant) {
      const calls = message.calls.slice(0, MAX_RESULTS).reverse();
      for (const call of calls) open.delete(call.id);
      for (const call of calls) open.set(call.id, appended(open.get(call.id), call));
    } else if (role === Role.ToolResult) {
      const waiting = open.get(message.callId);
      const call = waiting?.pop();
      if (waiting?.length === 0) open.delete(message.callId);
      if (call) call.result = message;
      message.kind = call?.kind ?? Kind.Injected;
    }
  }
}
