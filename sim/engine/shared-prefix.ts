import { rangesOf } from "./context.ts";
import type { Live } from "./live.ts";
import { TOKENS } from "./measures.ts";

/** The tokens at the start of two prompts over one session that are the same. A cache can keep no more. */
export function sharedPrefixTokens(before: Live, after: Live): number {
  let messages = Math.min(sameMessages(before, after), firstReshaped(before, after));
  const [oldNotes, newNotes] = [before.context.notes, after.context.notes];
  let noteTokens = 0;
  for (let index = 0; index < Math.max(oldNotes.length, newNotes.length); index++) {
    const oldAt = index < oldNotes.length ? before.indexAt(oldNotes[index].before) : Number.POSITIVE_INFINITY;
    const newAt = index < newNotes.length ? after.indexAt(newNotes[index].before) : Number.POSITIVE_INFINITY;
    if (Math.min(oldAt, newAt) > messages) break;
    if (oldNotes[index] !== newNotes[index]) {
      messages = Math.min(oldAt, newAt);
      break;
    }
    noteTokens += oldNotes[index].tokens;
  }
  return before.system.tokens + noteTokens + before.sum(TOKENS, 0, messages);
}

function sameMessages(before: Live, after: Live): number {
  if (before.context.closed === after.context.closed && before.count === after.count) return before.count;
  const stored = before.session.length;
  const [oldRanges, newRanges] = [rangesOf(before.context, stored), rangesOf(after.context, stored)];
  let count = 0;
  for (let index = 0; index < Math.min(oldRanges.length, newRanges.length); index++) {
    const [old, next] = [oldRanges[index], newRanges[index]];
    if (old.from !== next.from) break;
    count += Math.min(old.to, next.to) - old.from;
    if (old.to !== next.to) break;
  }
  return count;
}

/** The first message that is sent at another size than it was. Only those that a boundary moved past can be. */
function firstReshaped(before: Live, after: Live): number {
  let first = before.count;
  for (const boundary of ["maskedBefore", "trimmedBefore"] as const) {
    const [old, next] = [before.context[boundary], after.context[boundary]];
    const end = Math.min(first, before.indexAt(Math.max(old, next)));
    for (let index = before.indexAt(Math.min(old, next)); index < end; index++) {
      const position = before.position(index);
      if (before.chars(index) !== before.ledger.chars(position, after.formAt(position))) {
        first = index;
        break;
      }
    }
  }
  return first;
}
