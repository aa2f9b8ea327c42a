import { TOKENS } from "../engine/measures.ts";
import type { MissCause } from "../engine/provider/provider.ts";
import { type Cause, priceByCause } from "../figures/causes.ts";
import { MISS_LABELS } from "../figures/explain.ts";
import { cachedShare, priceOf } from "../figures/headline.ts";
import { formatCount, formatPercent, formatTimes, plural } from "../format.ts";
import { liveAt, type Run } from "../policy/run.ts";

// What lies behind a bill, in a sentence with the run's own numbers. Each needs a fully recorded run.

const SOON_REQUESTS = 10;
/** A threshold this high comes only from a window of a million tokens or so. */
const FAR_THRESHOLD = 500_000;

export const titleOf = (run: Run): string => run.setup.policy.title;
const meanPrompt = ({ totals }: Run): number =>
  (totals.input + totals.cacheRead + totals.cacheWrite) / Math.max(1, totals.requests - totals.rejected);
const shareOfPrice = (run: Run, cause: Cause): number => priceByCause(run)[cause] / (priceOf(run) || 1);

function risingFloor(run: Run): string | null {
  const [first, last] = [run.compactions.at(0), run.compactions.at(-1)];
  if (!first || !last?.threshold || !(Number(run.setup.policy.retain.userTokens) > 0)) return null;
  const [before, after] = [first, last].map((compaction) => {
    const live = liveAt(run, compaction);
    return live.sum(TOKENS, 0, live.indexAt(compaction.firstKeptAt));
  });
  if (after < 2 * before || after < 0.2 * last.threshold) return null;
  const [roomBefore, roomAfter] = [first, last].map(({ promptAfter }) =>
    formatCount(Math.max(0, (last.threshold ?? 0) - promptAfter)),
  );
  return `${titleOf(run)} carries old user messages through every compaction. They pile up from ${formatCount(before)} to ${plural(after, "token")}, so the room that one leaves falls from ${roomBefore} to ${roomAfter}.`;
}

function rereadingLoop(run: Run): string | null {
  const { compactions, requests } = run;
  const followed = compactions.filter(({ afterRequests: at }) =>
    requests.slice(at, at + SOON_REQUESTS).some(({ kind }) => kind === "reread"),
  ).length;
  if (followed < Math.max(5, compactions.length / 2)) return null;
  return `${titleOf(run)} forgets what is still in use: ${formatCount(followed)} of its ${plural(compactions.length, "compaction")} are followed by a re-read within ${SOON_REQUESTS} requests, which refills the context. Re-reading is ${formatPercent(shareOfPrice(run, "rereading"))} of its bill.`;
}

function farTrigger(run: Run): string | null {
  const threshold = run.requests.at(-1)?.threshold ?? 0;
  if (threshold < FAR_THRESHOLD || meanPrompt(run) < FAR_THRESHOLD / 4) return null;
  return `The trigger of ${titleOf(run)} is tied to the window and waits for ${plural(threshold, "token")}, so an average request carries ${formatCount(meanPrompt(run))}, and pays for them all, cached or not.`;
}

/** The first of the patterns that users have reported which a run shows. */
export const patternIn = (run: Run): string | null => risingFloor(run) ?? rereadingLoop(run) ?? farTrigger(run);

function cacheMisses(run: Run): string | null {
  const misses = new Map<MissCause, { count: number; tokens: number }>();
  for (const { miss, input, cacheWrite } of run.requests) {
    if (miss === null || miss === "first") continue;
    const { count, tokens } = misses.get(miss) ?? { count: 0, tokens: 0 };
    misses.set(miss, { count: count + 1, tokens: tokens + input + cacheWrite });
  }
  const [worst] = [...misses].sort(([, a], [, b]) => b.tokens - a.tokens);
  if (!worst) return null;
  const [cause, { count, tokens }] = worst;
  const on = plural(count, "request");
  const what =
    cause === "pruning" ? `changes an old message on ${on}` : `misses the cache on ${on} (${MISS_LABELS[cause]})`;
  return `${titleOf(run)} ${what}, and each time about ${plural(tokens / count, "token")} are paid for again in full.`;
}

function summaryCalls(run: Run, other: Run): string {
  const [own, others] = [run, other].map(({ steps }) => {
    const calls = steps.flatMap((step) => ("calls" in step ? step.calls : []));
    const sum = (part: "input" | "cacheRead"): number => calls.reduce((total, call) => total + call[part], 0);
    return {
      count: calls.length,
      cached: cachedShare({ input: sum("input"), cacheRead: sum("cacheRead"), cacheWrite: 0 }),
    };
  });
  if (own.cached === 0 && others.cached > 0) {
    return `The summary calls of ${titleOf(run)} share no prefix with the conversation, so they miss the cache. Those of ${titleOf(other)} read ${formatPercent(others.cached)} from it.`;
  }
  return `${titleOf(run)} makes ${plural(own.count, "summary call")}, against ${formatCount(others.count)}.`;
}

/** Why one run pays more than the other for a cause. */
export const MECHANISMS: Record<Cause, (run: Run, other: Run) => string | null> = {
  history: (run, other) =>
    `An average request of ${titleOf(run)} carries ${plural(meanPrompt(run), "token")}, against ${formatCount(meanPrompt(other))}.`,
  cache: cacheMisses,
  summaries: summaryCalls,
  rereading: (run, other) =>
    `${titleOf(run)} re-reads ${formatTimes(run.totals.rereads)}, against ${formatCount(other.totals.rereads)}.`,
};
