import { formatCount, formatPercent } from "../../format.ts";
import { cachedShare } from "../headline.ts";
import type { Diagnosis } from "./warning.ts";

export const pruningBreaksCache: Diagnosis = ({ requests, totals, setup }) => {
  const misses = requests.filter((request) => request.miss === "pruning").length;
  if (misses < 10 || misses < 0.2 * (totals.requests - totals.rejected)) return null;
  return {
    code: "pruning-breaks-cache",
    message: `Masking changes an old message on ${formatCount(misses)} requests, so only ${formatPercent(cachedShare(totals))} of what is sent is cached.`,
    advice: "Mask in batches.",
    fix:
      setup.policy.mask.every === undefined
        ? null
        : { "mask.every": Math.max(30, 3 * Number(setup.policy.mask.every)) },
  };
};
