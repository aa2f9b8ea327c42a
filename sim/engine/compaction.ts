import { isInsideTurn, removedBy, turnStartBefore } from "./changes.ts";
import type { Note, Segment } from "./context.ts";
import type { Live } from "./live.ts";
import { ESTIMATE, keyed, TOKENS } from "./measures.ts";
import type { CutMade } from "./policy.ts";
import type { Prompt } from "./prompt.ts";
import type { Attempt, Compaction } from "./steps.ts";

const INSERTED = keyed("inserted", (_chars, _tokens, session, position) =>
  Number(session.messageAt(position) === null),
);

const ownMessages = (live: Live, from: number, to: number): number =>
  to - from - (live.session.inserted > 0 ? live.sum(INSERTED, from, to) : 0);

/** The cut that sending these segments amounts to; `null` if no message goes. */
export function cutMadeBy(segments: readonly Segment[], before: Live, midTurn: boolean): CutMade | null {
  const removed = removedBy(segments, before);
  if (!removed) return null;
  const [from, firstKept] = removed;
  const turnStart = isInsideTurn(before, firstKept, midTurn) ? turnStartBefore(before, from, firstKept) : null;
  return { from, turnStart, firstKept };
}

/** The record of a compaction, with every number that a sentence or a chart will want. */
export function compactionOf(
  attempt: Attempt,
  before: Live,
  after: Prompt,
  cut: CutMade,
  midTurn: boolean,
): Compaction {
  const { from, turnStart, firstKept, reachedAt, rule = "", fromHook = false } = cut;
  const { session, count } = before;
  let kept = firstKept;
  while (kept < count && session.messageAt(before.position(kept)) === null) kept++;
  let summary: Note | null = null;
  for (const note of after.live.notes) if (note.kind === "summary" && !before.notes.includes(note)) summary = note;
  const { time, at, stored, context, model, threshold, afterRequests, calls, waitSeconds } = attempt;
  const { reason, why, tokensBefore, promptBefore, instructions } = attempt;
  // Written out, because a spread here is a tenth of a run's time.
  return {
    type: "compaction",
    time,
    at,
    stored,
    context,
    model,
    threshold,
    afterRequests,
    calls,
    waitSeconds,
    reason,
    why,
    tokensBefore,
    promptBefore,
    instructions,
    before: before.context,
    summary,
    headEnd: before.position(from),
    turnStartAt: turnStart === null ? null : before.position(turnStart),
    firstKeptAt: before.position(firstKept),
    reachedAt: reachedAt === undefined ? null : before.position(reachedAt),
    rule,
    firstKept: kept < count ? session.messageAt(before.position(kept)) : null,
    isSplitTurn: turnStart !== null,
    midTurn: isInsideTurn(before, kept, midTurn),
    summarized: ownMessages(before, from, turnStart ?? firstKept),
    turnPrefix: ownMessages(before, turnStart ?? firstKept, firstKept),
    keptEstimate: before.sum(ESTIMATE, firstKept),
    keptTokens: before.sum(TOKENS, firstKept),
    promptAfter: after.tokens,
    fromHook,
    summaryChars: summary?.chars ?? 0,
  };
}
