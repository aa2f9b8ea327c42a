import type { Run } from "../engine/run.ts";
import { Hash } from "../hash.ts";

/** A fingerprint of every simulated request, compaction and bill. Equal results give equal digests, whatever they are called. */
export function digestOf(runs: readonly Run[]): string {
  const hash = new Hash();
  for (const run of runs) addToDigest(hash, run);
  return hash.hex;
}

export function addToDigest(hash: Hash, { requests, compactions, totals, error, recorded }: Run): void {
  if (recorded) return;
  for (const { message, promptTokens, accepted, cacheRead, cacheWrite, output } of requests) {
    hash
      .number(message ?? -1)
      .number(promptTokens)
      .number(Number(accepted));
    hash.number(cacheRead).number(cacheWrite).number(output);
  }
  for (const {
    reason,
    afterRequests,
    tokensBefore,
    firstKept,
    isSplitTurn,
    summarized,
    turnPrefix,
    fromHook,
    summaryChars,
  } of compactions) {
    hash
      .text(reason)
      .number(afterRequests)
      .number(tokensBefore)
      .number(firstKept ?? -1);
    hash
      .number(Number(isSplitTurn))
      .number(summarized)
      .number(turnPrefix)
      .number(Number(fromHook))
      .number(summaryChars);
  }
  hash.number(totals.requests).number(totals.failedTurns).number(totals.cost).number(totals.prefillSeconds);
  hash.number(Number(error !== null));
}
