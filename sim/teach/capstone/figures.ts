import type { Compaction } from "../../engine/steps.ts";
import type { Figure } from "../../figures/figures.ts";
import { FIGURES } from "../../figures/figures.ts";
import { type Survival, survivalAt } from "../../figures/survival.ts";
import { formatCount, formatPercent } from "../../format.ts";
import { onceEach } from "../../memo.ts";
import type { Run } from "../../policy/run.ts";
import { sumOf } from "../../sum.ts";

const SAMPLES = 8;

/** Of the facts that compactions have cut away, the share in the summary. Not a number if none has been cut away. */
const factsSummarized = onceEach((run: Run): number => {
  const stride = Math.ceil(run.compactions.length / SAMPLES);
  const counts = run.compactions.filter((_, index) => index % stride === 0).map((step) => survivalAt(run, step));
  const sum = (field: keyof Survival) => sumOf(counts, (count) => count[field]);
  return sum("summarized") / (sum("summarized") + sum("faded") + sum("lost"));
});

/** The median over a run's compactions. */
export const typically = ({ compactions }: Run, measure: (compaction: Compaction) => number): number =>
  compactions.map(measure).sort((a, b) => a - b)[compactions.length >> 1] ?? Number.NaN;

/** What the learner is shown of a run, and what a mend is judged by. */
export const SHOWN = {
  compactions: FIGURES.compactions,
  rejected: FIGURES.rejected,
  failed: FIGURES.failedSpans,
  bill: FIGURES.cost,
  cached: FIGURES.cachedShare,
  rereads: FIGURES.rereads,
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
} satisfies Record<string, Figure>;
