import { factsKept } from "../figures/facts.ts";
import { cachedShare, costFormat, formatPrice, priceOf, unitOf } from "../figures/headline.ts";
import { finishes, whyUnfinished } from "../figures/soundness.ts";
import { formatCount, formatList, formatPercent, plural } from "../format.ts";
import type { Run } from "../policy/run.ts";

/** Each is shown only where its written value differs, so that a change too small to read is not claimed. */
const FIGURES: { of(run: Run): string; say(now: string, before: string, run: Run): string }[] = [
  {
    of: ({ totals }) => formatCount(totals.compactions),
    say: (_, before, { totals }) => `makes ${plural(totals.compactions, "compaction")} instead of ${before}`,
  },
  {
    of: ({ totals }) => (totals.compactions === 0 ? "" : formatPercent(totals.midSpanCuts / totals.compactions)),
    say: (now, before) => `splits a turn with ${now} of its cuts instead of ${before}`,
  },
  {
    of: ({ totals }) => formatPercent(cachedShare(totals)),
    say: (now, before) => `reads ${now} from the cache instead of ${before}`,
  },
  {
    of: (run) => (factsKept(run) === null ? "" : formatPercent(factsKept(run) ?? 0)),
    say: (now, before) => `keeps ${now} of the facts instead of ${before}`,
  },
];

function priceChange(before: Run, after: Run): string {
  if (!finishes(after)) return `now ${whyUnfinished(after)}`;
  if (!finishes(before)) return `now finishes every turn, for ${formatPrice(after)}`;
  if (unitOf(before) !== unitOf(after)) return `costs ${formatPrice(after)} instead of ${formatPrice(before)}`;
  const format = costFormat(after);
  const difference = priceOf(after) - priceOf(before);
  if (format(Math.abs(difference)) === format(0)) return "";
  return `costs ${format(Math.abs(difference))} ${difference > 0 ? "more" : "less"}`;
}

/** What a change did to a run, as a clause whose subject is its policy. */
export function effectOfChange(before: Run, after: Run): string {
  const moved = FIGURES.flatMap(({ of, say }) => {
    const [was, now] = [of(before), of(after)];
    return was === now || was === "" || now === "" ? [] : say(now, was, after);
  });
  const clauses = [priceChange(before, after), ...moved].filter(Boolean);
  return clauses.length === 0 ? "costs, compacts and remembers the same" : formatList(clauses);
}
