import { ESTIMATE } from "../../engine/measures.ts";
import type { Compaction } from "../../engine/steps.ts";
import { formatCount } from "../../format.ts";
import { liveAt, type Run } from "../../policy/run.ts";

/** More blocks than this cannot each show a name and a size. */
export const MOST_WALKED = 16;

export interface Stride {
  position: number;
  estimate: number;
  /** The estimate of this message and every later one: what a cut before it keeps. */
  keeps: number;
  isResult: boolean;
}

/** The messages among which a compaction found its cut, oldest first. */
export function walkOf(run: Run, { before, stored }: Compaction): Stride[] {
  const live = liveAt(run, { context: before, stored });
  return Array.from({ length: live.count }, (_, index) => ({
    position: live.position(index),
    estimate: live.estimate(index),
    keeps: live.sum(ESTIMATE, index),
    isResult: live.isResult(index),
  }));
}

/** Why the cut did not fall before the message at `guess`; "" if it did. */
export function whyNotThere(run: Run, compaction: Compaction, guess: number): string {
  const stride = walkOf(run, compaction).find(({ position }) => position === guess);
  if (!stride || guess === compaction.firstKeptAt) return "";
  if (stride.isResult) return "Your cut would keep a tool result without the call that asked for it.";
  const keeps = `Your cut keeps ${formatCount(stride.keeps)} estimated tokens.`;
  return guess < compaction.firstKeptAt
    ? `${keeps} The walk back stops before it gets that far.`
    : `${keeps} The walk back goes on, because the budget is not yet spent.`;
}
