import type { Compaction } from "../engine/steps.ts";
import { plural } from "../format.ts";
import type { Run } from "../policy/run.ts";

const LEAST_LOST_RESULTS = 3;
const STARVED_SHARE = 0.05;

/** Whether the model so often never sees what it has just asked for that it could not have done the work. */
export function isStarved({ totals, setup }: Run): boolean {
  const ownRequests = totals.requests - (setup.assume.rereads ? totals.rereads : 0);
  return totals.lostResults >= Math.max(LEAST_LOST_RESULTS, STARVED_SHARE * ownRequests);
}

/** Why a run's price is not that of the whole job, as "fails 3 turns"; `null` if it is. Such a run is never called cheaper. */
export function whyUnfinished(run: Run): string | null {
  const { failedSpans, lostResults } = run.totals;
  if (run.error !== null) return "stops with an error";
  if (failedSpans > 0) return `fails ${plural(failedSpans, "turn")}`;
  return isStarved(run) ? `never sees ${plural(lostResults, "result")}` : null;
}

export const finishes = (run: Run): boolean => whyUnfinished(run) === null;

/** A compaction this few requests after the one before has bought no room. */
const REFILL_REQUESTS = 3;
const LEAST_REFILLS = 3;
const FUTILE_SHARE = 0.25;

/** The compactions that left so little room that the next came at once, or the trigger was still due. */
export function futileCompactions({ compactions }: Run): Compaction[] {
  return compactions.filter((compaction, index) => {
    // Dropping messages at every step is a sliding window's design, and bills no summary.
    if (compaction.summary === null || compaction.reason === "manual") return false;
    const next = compactions[index + 1];
    // Paging through one huge result compacts after each page, whatever the settings, so that counts once.
    if (next?.at === compaction.at && next.stored > compaction.stored) return false;
    const refills = next?.reason === "threshold" && next.afterRequests - compaction.afterRequests <= REFILL_REQUESTS;
    return refills || (compaction.threshold !== null && compaction.promptAfter > compaction.threshold);
  });
}

/** A few futile compactions happen to sound settings, after a huge result. Thrashing is when they are the rule. */
export function isThrashing(run: Run): boolean {
  const futile = futileCompactions(run).length;
  return futile >= LEAST_REFILLS && futile >= FUTILE_SHARE * run.compactions.length;
}
