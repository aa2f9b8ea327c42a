import { cachedShare } from "../analysis/headline.ts";
import { formatCount, formatPercent } from "../format.ts";
import type { MissCause } from "../provider/provider.ts";
import { type Diagnosis, isReplaced } from "./warning.ts";

const LEAST_MISSES = 10;
const LEAST_SHARE = 0.2;

export const pruningBreaksCache: Diagnosis = (run) => {
  const { requests, totals, setup, compactions } = run;
  const missesFor = (cause: MissCause): number => requests.filter(({ miss }) => miss === cause).length;
  const changes = missesFor("pruning");
  // A window that slides has no summary, and no other warning.
  const drops = compactions.some(({ summary }) => summary) ? 0 : missesFor("compaction");
  const misses = changes + drops;
  if (misses < Math.max(LEAST_MISSES, LEAST_SHARE * (totals.requests - totals.rejected))) return null;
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
