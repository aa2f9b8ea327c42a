import type { Request } from "../../engine/steps.ts";
import { formatCount, formatPercent } from "../../format.ts";
import type { Run } from "../../policy/run.ts";
import { usesTrimmer } from "../../sandbox/report.ts";
import { sumOf } from "../../sum.ts";
import { cachedShare, priceOf } from "../headline.ts";
import { tariffOf } from "../running-cost.ts";
import { breaksTooMuch, describeMisses } from "../verdict.ts";
import { type Diagnosis, isReplaced } from "./warning.ts";

const LEAST_MISSES = 10;
const LEAST_SHARE = 0.2;
/** Pruning may start late, when prompts are long, so that few misses cost much. */
const LEAST_SHARE_OF_PRICE = 0.5;

/** What these requests cost above the price of reading them from the cache. */
function surchargeOn(run: Run, requests: readonly Request[]): number {
  const { pricesOf } = tariffOf(run);
  return sumOf(requests, (request) => {
    const { input, cacheWrite, cacheRead } = pricesOf(request);
    return request.input * (input - cacheRead) + request.cacheWrite * (cacheWrite - cacheRead);
  });
}

export const pruningBreaksCache: Diagnosis = (run) => {
  const { requests, totals, setup, compactions } = run;
  if (usesTrimmer(run) && breaksTooMuch(run)) {
    const advice = "Leave what has been sent as it is, or change more at a time, and less often.";
    return { code: "pruning-breaks-cache", message: describeMisses(run), advice, fix: null };
  }
  // A window that slides has no summary, and no other warning.
  const slides = !compactions.some(({ summary }) => summary);
  const missed = requests.filter(({ miss }) => miss === "pruning" || (slides && miss === "compaction"));
  const misses = missed.length;
  if (misses < LEAST_MISSES) return null;
  const isOften = misses >= LEAST_SHARE * (totals.requests - totals.rejected);
  if (!isOften && surchargeOn(run, missed) <= LEAST_SHARE_OF_PRICE * priceOf(run)) return null;
  const changes = missed.filter(({ miss }) => miss === "pruning").length;
  const drops = misses - changes;
  const masks = changes > drops && setup.policy.mask.every !== undefined && !isReplaced(run);
  const cause = masks ? "Masking changes" : `The policy ${changes > drops ? "changes" : "drops or changes"}`;
  return {
    code: "pruning-breaks-cache",
    message: `${cause} an old message on ${formatCount(misses)} requests, so only ${formatPercent(cachedShare(totals))} of what is sent is cached.`,
    advice: masks
      ? "Mask in batches."
      : changes > drops
        ? "Leave what has been sent as it is, or change it in batches."
        : "Remove more at a time, and less often.",
    fix: masks ? { "mask.every": Math.max(30, 3 * Number(setup.policy.mask.every)) } : null,
  };
};
