import { isResult, isUser } from "../conversation/conversation.ts";
import type { CallId, Context, Form, Segment } from "./context.ts";
import { isNote, isRange, OPEN, rangeOf } from "./context.ts";
import type { Ledger } from "./ledger.ts";
import type { Live } from "./live.ts";
import { TOKENS } from "./measures.ts";
import type { Session } from "./session.ts";

/** The tokens that start two prompts alike, given one session and one system prompt. A cache can keep no more. */
export function sharedPrefixTokens(before: Live, after: Live): number {
  const olds = before.context.segments;
  const nexts = after.context.segments;
  let noteTokens = 0;
  let position = 0;
  for (let oldAt = 0, nextAt = 0; position < OPEN; ) {
    const old = olds[oldAt];
    const next = nexts[nextAt];
    if (isRange(old) && isRange(next)) {
      const from = Math.max(old.from, position);
      if (from !== Math.max(next.from, position)) break;
      const to = Math.min(old.to, next.to);
      position = old.form === next.form ? to : firstReshaped(before.ledger, old.form, next.form, from, to);
      if (position < to) break;
      if (old.to === to) oldAt++;
      if (next.to === to) nextAt++;
    } else if (old === next && isNote(old)) {
      noteTokens += old.tokens;
      oldAt++;
      nextAt++;
    } else break;
  }
  return before.system.tokens + noteTokens + before.sum(TOKENS, 0, before.indexAt(position));
}

function firstReshaped(ledger: Ledger, old: Form | null, next: Form | null, from: number, to: number): number {
  if (old?.text !== next?.text) return from;
  let position = from;
  while (position < to && ledger.charsIn(old, position) === ledger.charsIn(next, position)) position++;
  return position;
}

/** The live indexes of the first message that some segments leave out, and of the one after the last; `null` if none. */
export function removedBy(segments: readonly Segment[], live: Live): [from: number, to: number] | null {
  let removed: [number, number] | null = null;
  let gapFrom = 0;
  for (const segment of [...segments, rangeOf(OPEN, OPEN)]) {
    if (!isRange(segment)) continue;
    if (segment.from > gapFrom) {
      const first = live.indexAt(gapFrom);
      const end = live.indexAt(segment.from);
      if (first < end) removed = [removed === null ? first : removed[0], end];
    }
    gapFrom = segment.to;
  }
  return removed;
}

/** Where the turn starts that a cut inside a turn splits, but no earlier than `head`; `null` if its start has gone. */
export function turnStartBefore(live: Live, head: number, firstKept: number): number | null {
  for (let index = firstKept - 1; index >= 0; index--) {
    if (isUser(live.kind(index))) return Math.min(firstKept, Math.max(head, index));
  }
  return null;
}

export function isInsideTurn(live: Live, firstKept: number, midTurn: boolean): boolean {
  return firstKept < live.count ? !isUser(live.kind(firstKept)) : midTurn;
}

/** What a provider refuses: a result whose call is not just before it, or a call whose result does not follow. */
export type Unpaired = "orphaned-tool-result" | "unanswered-tool-call";

const closes = (open: CallId[], call: CallId): boolean =>
  open.includes(call) && open.splice(open.indexOf(call), 1).length > 0;

/** The first such fault in a context. Stored messages are sound, so only the edges of segments need looking at. */
export function unpairedIn({ segments }: Context, session: Session): Unpaired | null {
  const open: CallId[] = [];
  for (const segment of segments) {
    if (isNote(segment)) {
      if (segment.answers !== undefined && !closes(open, segment.answers)) return "orphaned-tool-result";
      if (segment.answers === undefined && open.length > 0) return "unanswered-tool-call";
      if (segment.calls) for (const call of segment.calls) open.push(call);
      continue;
    }
    const end = Math.min(segment.to, session.length);
    let first = segment.from;
    for (; first < end && isResult(session.kindAt(first)); first++)
      if (!closes(open, first)) return "orphaned-tool-result";
    if (first >= end) continue;
    if (open.length > 0) return "unanswered-tool-call";
    if (segment.form?.calls) for (const call of segment.form.calls) open.push(call);
    else for (let result = session.endOfResults(end - 1) - 1; result >= end; result--) open.push(result);
  }
  return open.length > 0 ? "unanswered-tool-call" : null;
}
