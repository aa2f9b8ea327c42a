import type { Compaction } from "../../engine/steps.ts";
import { cachedShare } from "../../figures/headline.ts";
import { type Survival, survivalAt } from "../../figures/survival.ts";
import { formatCount, formatDollars, formatPercent } from "../../format.ts";
import { onceEach } from "../../memo.ts";
import type { Run } from "../../policy/run.ts";

const SAMPLES = 8;

/** Of the facts that compactions have cut away, the share in the summary. Not a number if none has been cut away. */
const factsSummarized = onceEach((run: Run): number => {
  const stride = Math.ceil(run.compactions.length / SAMPLES);
  const counts = run.compactions.filter((_, index) => index % stride === 0).map((step) => survivalAt(run, step));
  const sum = (field: keyof Survival) => counts.reduce((total, count) => total + count[field], 0);
  return sum("summarized") / (sum("summarized") + sum("faded") + sum("lost"));
});

/** The median over a run's compactions. */
export const typically = ({ compactions }: Run, measure: (compaction: Compaction) => number): number =>
  compactions.map(measure).sort((a, b) => a - b)[compactions.length >> 1] ?? Number.NaN;

/** What the learner is shown of a run, and what a mend is judged by. */
export const FIGURES = {
  compactions: { label: "Compactions", format: formatCount, of: ({ totals }) => totals.compactions },
  rejected: { label: "Rejected requests", format: formatCount, of: ({ totals }) => totals.rejected },
  failed: { label: "Failed turns", format: formatCount, of: ({ totals }) => totals.failedSpans },
  bill: { label: "Bill", format: formatDollars, of: ({ totals }) => totals.cost },
  cached: { label: "Read from the cache", format: formatPercent, of: ({ totals }) => cachedShare(totals) },
  rereads: { label: "Things read again", format: formatCount, of: ({ totals }) => totals.rereads },
  kept: {
    label: "Real tokens kept by a typical cut",
    format: formatCount,
    of: (run) => typically(run, (cut) => cut.keptTokens),
  },
  summary: {
    label: "Tokens in the last summary",
    format: formatCount,
    of: ({ compactions }) => compactions.at(-1)?.summary?.tokens ?? Number.NaN,
  },
  facts: { label: "Older facts in the summary (assumed)", format: formatPercent, of: factsSummarized },
} satisfies Record<string, { label: string; format(value: number): string; of(run: Run): number }>;
