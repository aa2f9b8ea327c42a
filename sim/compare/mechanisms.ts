import type { BillLine } from "../engine/bill.ts";
import { TOKENS } from "../engine/measures.ts";
import type { Usage } from "../engine/provider/prices.ts";
import type { MissCause } from "../engine/provider/provider.ts";
import type { CauseGroup } from "../figures/causes.ts";
import { type Cause, priceByCause } from "../figures/causes.ts";
import { MISS_LABELS } from "../figures/explain.ts";
import { factFates, LOSS_LABELS, type Loss } from "../figures/facts.ts";
import { cachedShare, costFormat, formClausesOf, priceOf } from "../figures/headline.ts";
import { survivalAt } from "../figures/survival.ts";
import { formatCount, formatPercent, formatTimes, plural } from "../format.ts";
import { liveAt, type Run } from "../policy/run.ts";
import { sumOf } from "../sum.ts";

// What lies behind a bill, or behind the difference between two, in a sentence with the runs' own numbers.

const SOON_REQUESTS = 10;
/** A threshold this high comes only from a window of a million tokens or so. */
const FAR_THRESHOLD = 500_000;

export const titleOf = (run: Run): string => run.setup.policy.title;
const meanPrompt = ({ totals }: Run): number =>
  (totals.input + totals.cacheRead + totals.cacheWrite) / Math.max(1, totals.requests - totals.rejected);
const shareOfPrice = (run: Run, cause: CauseGroup): number => priceByCause(run)[cause] / (priceOf(run) || 1);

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
  if (requests.length < run.totals.requests) return null;
  const followed = compactions.filter(({ afterRequests }) => {
    // What is read before the first answer is assumed of every compaction.
    let at = afterRequests;
    while (requests[at]?.kind === "reread") at++;
    return requests.slice(at, at + SOON_REQUESTS).some(({ kind }) => kind === "reread");
  }).length;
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

/** The requests of a run's bill that pass a test, added up. */
function billed({ bill }: Run, passes: (line: BillLine) => boolean) {
  const lines = bill.filter(passes);
  const sum = (part: keyof Usage | "count" | "lostTokens"): number => sumOf(lines, (line) => line[part]);
  const [input, cacheRead, cacheWrite] = [sum("input"), sum("cacheRead"), sum("cacheWrite")];
  return {
    count: sum("count"),
    lost: sum("lostTokens"),
    fresh: input + cacheWrite,
    cached: cachedShare({ input, cacheRead, cacheWrite }),
  };
}

/** What a run does that the other does not, as a clause; `undefined` if nothing. */
function ownWay(run: Run, other: Run): string | undefined {
  const delegates = ({ bill }: Run): boolean => bill.some(({ miss }) => miss === "fork");
  if (delegates(run) && !delegates(other)) return "hands tool work to sub-agents and keeps only their reports";
  return formClausesOf(run).find((clause) => !formClausesOf(other).includes(clause));
}

function longerHistory(run: Run, other: Run): string {
  const [own, others] = [run, other].map((each) => formatCount(meanPrompt(each)));
  const way = ownWay(other, run);
  if (way) return `${titleOf(other)} ${way}, so its average request carries ${others} tokens, against ${own}.`;
  const pattern = [risingFloor, farTrigger].find((shows) => shows(run) && !shows(other));
  return pattern?.(run) ?? `An average request of ${titleOf(run)} carries ${own} tokens, against ${others}.`;
}

function dearerMisses(miss: MissCause, price: string, run: Run, other: Run): string {
  const [own, others] = [run, other].map((each) =>
    billed(each, (line) => line.billedFor === "answer" && line.miss === miss),
  );
  const [title, on] = [titleOf(run), plural(own.count, "request")];
  const each = plural(own.lost / own.count, "token");
  // It is then the size of the misses that differs, and not how often they happen.
  if (others.count > 0 && own.lost / own.count / (others.lost / others.count) > own.count / others.count) {
    return `${title} has more in its prompt to pay for again after ${MISS_OCCASIONS[miss] ?? `a miss (${MISS_LABELS[miss]})`}: about ${each} each time against ${formatCount(others.lost / others.count)}, which costs ${price} more.`;
  }
  const way = miss === "pruning" ? ownWay(run, other) : undefined;
  const what =
    miss === "pruning"
      ? `${way ? `${way}, which rewrites` : "rewrites"} old messages and so misses the cache on ${on}`
      : `misses the cache on ${on} (${MISS_LABELS[miss]})`;
  return `${title} ${what}, against ${formatCount(others.count)}. Each time about ${each} are paid for again in full, which costs ${price} more.`;
}

const MISS_OCCASIONS: Partial<Record<MissCause, string>> = {
  expiry: "a break",
  compaction: "a compaction",
  pruning: "a rewrite",
};

function summaryCalls(run: Run, other: Run): string {
  const [own, others] = [run, other].map((each) => billed(each, ({ billedFor }) => billedFor === "summary"));
  if (own.cached === 0 && others.cached > 0) {
    return `The summary calls of ${titleOf(run)} share no prefix with the conversation, so they miss the cache. Those of ${titleOf(other)} read ${formatPercent(others.cached)} from it.`;
  }
  return `${titleOf(run)} makes ${plural(own.count, "summary call")}, with ${plural(own.fresh, "uncached token")}, against ${formatCount(others.count)} with ${formatCount(others.fresh)}.`;
}

/** Why a run pays `difference` more than the other for a cause. */
export function mechanismOf({ cause, difference }: { cause: Cause; difference: number }, run: Run, other: Run): string {
  const title = titleOf(run);
  const price = costFormat(run)(difference);
  switch (cause) {
    case "history":
      return longerHistory(run, other);
    case "summaries":
      return summaryCalls(run, other);
    case "rereading":
      return (
        (!rereadingLoop(other) && rereadingLoop(run)) ||
        `${title} re-reads ${formatTimes(run.totals.rereads)}, against ${formatCount(other.totals.rereads)}.`
      );
    case "new":
      return `${title} sends more text for the first time, which no cache can hold, and that costs ${price} more.`;
    case "warming":
      return `${title} spends ${price} more on keeping the cache warm.`;
    default:
      return dearerMisses(cause, price, run, other);
  }
}

function lossesOf(run: Run): Map<Loss, number> {
  const losses = new Map<Loss, number>();
  for (const fate of factFates(run))
    if (fate.state === "gone") losses.set(fate.cause, (losses.get(fate.cause) ?? 0) + 1);
  return losses;
}

/** Why a run ends with more facts than another: they never go into a summary, or else the loss that differs most. */
export function whyKeepsMore(run: Run, other: Run): string {
  const [own, others] = [survivalAt(run), survivalAt(other)];
  if (2 * (own.verbatim - others.verbatim) >= own.known - others.known)
    return `it still sends ${formatCount(own.verbatim)} word for word, against ${formatCount(others.verbatim)}`;
  const [lost, lostByOther] = [lossesOf(run), lossesOf(other)];
  const gap = (cause: Loss): number => (lostByOther.get(cause) ?? 0) - (lost.get(cause) ?? 0);
  const [cause] = [...lostByOther.keys()].sort((a, b) => gap(b) - gap(a));
  if (!cause) return "more of them are said, since fewer turns fail";
  return `${formatCount(gap(cause))} fewer of its facts ${gap(cause) === 1 ? "is" : "are"} ${LOSS_LABELS[cause]}`;
}

/** Why the user waits less for one run's summaries than for another's. */
export function whyWaitsLess({ totals: own, setup }: Run, { totals: other }: Run): string {
  if (own.summaryCalls === 0) return "it writes no summaries";
  const [each, othersEach] = [own, other].map(({ waitSeconds, summaryCalls }) => waitSeconds / summaryCalls);
  if (other.summaryCalls / own.summaryCalls >= othersEach / each)
    return `it makes ${plural(own.summaryCalls, "summary call")} against ${formatCount(other.summaryCalls)}`;
  const written = [own, other].map(({ summaryOutput, summaryCalls }) => summaryOutput / summaryCalls);
  // A call's wait is at least the time that its summary takes to write, unless work goes on meanwhile.
  if (each < (0.9 * written[0]) / setup.assume.writeRate) return "it writes its summaries while nobody is waiting";
  return (written[1] - written[0]) / setup.assume.writeRate >= (othersEach - each) / 2
    ? `its summaries are shorter, about ${plural(written[0], "token")} against ${formatCount(written[1])}`
    : "its summary calls have less to read that is not in the cache";
}
