import { Kind, Role, roleOf } from "../conversation/conversation.ts";
import type { LogCall, LogItem, LogMessage } from "./log.ts";

/** The `toolCalls` column has 16 bits. */
export const MAX_RESULTS = 65_535;

interface Slot {
  call: LogCall;
  result: LogMessage | null;
}

/**
 * Puts each result directly after its answer, in call order, and leaves an answer only the calls that were answered.
 * A result whose call is not in the log becomes an injected message where it stands.
 */
export function withResultsAfterCalls(items: LogItem[]): LogItem[] {
  const rest: { item: LogItem; slots: Slot[] }[] = [];
  // Some providers reuse ids or give none, so an id means the latest answer that used it, and its calls in turn.
  const open = new Map<string, Slot[]>();
  for (const item of items) {
    if (item.type !== "message") {
      rest.push({ item, slots: [] });
      continue;
    }
    if (roleOf(item.kind) === Role.ToolResult) {
      const slot = open.get(item.callId)?.pop();
      if (slot) {
        slot.result = item;
        item.kind = slot.call.kind;
        continue;
      }
      item.kind = Kind.Injected;
    }
    const calls = roleOf(item.kind) === Role.Assistant ? item.calls.slice(0, MAX_RESULTS) : [];
    const slots = calls.map((call): Slot => ({ call, result: null }));
    for (const call of calls) open.set(call.id, []);
    for (const slot of slots.toReversed()) open.get(slot.call.id)?.push(slot);
    rest.push({ item, slots });
  }

  const ordered: LogItem[] = [];
  for (const { item, slots } of rest) {
    ordered.push(item);
    if (item.type !== "message") continue;
    item.calls = [];
    for (const { call, result } of slots) {
      if (!result) continue;
      item.calls.push(call);
      ordered.push(result);
    }
  }
  return ordered;
}
