import { Hash } from "../hash.ts";
import type { Run } from "../policy/run.ts";

/** A fingerprint of every simulated request, compaction and bill. Equal results give equal digests, whatever they are called. */
export function digestOf(runs: readonly Run[]): string {
  const hash = new Hash();
  for (const run of runs) addToDigest(hash, run);
  return hash.hex;
}

export function addToDigest(hash: Hash, { requests, compactions, totals, error, recorded }: Run): void {
  if (recorded) return;
  const add = (...values: (number | boolean | null)[]): void => {
    for (const value of values) hash.number(Number(value ?? -1));
  };
  for (const { message, promptTokens, accepted, cacheRead, cacheWrite, output } of requests)
    add(message, promptTokens, accepted, cacheRead, cacheWrite, output);
  for (const each of compactions) {
    hash.text(each.reason);
    add(each.afterRequests, each.tokensBefore, each.firstKept, each.isSplitTurn);
    add(each.summarized, each.turnPrefix, each.fromHook, each.summaryChars);
  }
  // Rounded, so that the order in which a sum is made is no part of a result.
  const [cost, prefill] = [Math.round(totals.cost * 1e9), Math.round(totals.prefillSeconds * 1e6)];
  add(totals.requests, totals.failedSpans, cost, prefill, error !== null);
}
