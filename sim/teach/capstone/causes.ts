import { inputLimit, type MissCause } from "../../engine/provider/provider.ts";
import type { Request } from "../../engine/steps.ts";
import { priceByCause } from "../../figures/causes.ts";
import { isThrashing } from "../../figures/soundness.ts";
import { pruningBreaksCache } from "../../figures/warnings/cache.ts";
import { trueOverEstimate } from "../../figures/warnings/estimate.ts";
import { overflow } from "../../figures/warnings/overflow.ts";
import { growingSummary } from "../../figures/warnings/summary.ts";
import { formatCount, formatDollars, formatPercent, plural } from "../../format.ts";
import type { Run } from "../../policy/run.ts";
import { sumOf } from "../../sum.ts";
import { SHOWN } from "./figures.ts";

/** Whether a run has a cause, and the figures that show it or rule it out. */
type Finding = [holds: boolean, evidence: string];

const thresholdOf = (run: Run): number => run.requests[0].threshold ?? run.setup.model.window;
const missesFor = ({ requests }: Run, cause: MissCause): Request[] => requests.filter(({ miss }) => miss === cause);
const NONE = "This run never compacts.";

/** Each reads only the run and its settings, so it serves for a learner's mend as well as for a problem. */
export const CAUSES = {
  reserve: {
    text: "The reserve is larger than the window",
    examine(run): Finding {
      const { model, policy } = run.setup;
      const sum = `${formatCount(model.window)} less a reserve of ${formatCount(Number(policy.trigger.reserve))}`;
      const threshold = thresholdOf(run);
      const so = threshold > 0 ? "which is above 0" : "so every check asks for a compaction";
      return [threshold <= 0, `A window of ${sum} gives a threshold of ${formatCount(threshold)}, ${so}.`];
    },
  },
  floor: {
    text: "The budget for recent work is set to most of the threshold",
    examine(run): Finding {
      const [keep, threshold] = [Number(run.setup.policy.cut.keep), thresholdOf(run)];
      if (threshold <= 0) return [false, `The threshold is ${formatCount(threshold)}: no budget could be under it.`];
      const holds = keep >= 0.6 * threshold && isThrashing(run);
      const share = `The budget of ${formatCount(keep)} is ${formatPercent(keep / threshold)} of the threshold of ${formatCount(threshold)}`;
      const so = holds
        ? "so with the system prompt and the summary, a compaction buys no room"
        : "which by itself leaves room";
      return [holds, `${share}, ${so}.`];
    },
  },
  dense: {
    text: "The text has far more tokens than estimated, so the cut keeps too much",
    examine(run): Finding {
      const ratio = trueOverEstimate(run) ?? 1;
      const gap = `The provider counts ${ratio.toFixed(1)} times the agent's estimate`;
      if (ratio < 2) return [false, `${gap}, which is usual for English and code.`];
      const kept = SHOWN.kept.of(run) || 0;
      const budget = formatCount(Number(run.setup.policy.cut.keep));
      return [
        kept > 0.6 * thresholdOf(run),
        `${gap}, and a budget of ${budget} typically keeps ${formatCount(kept)} real tokens, against a threshold of ${formatCount(thresholdOf(run))}.`,
      ];
    },
  },
  growing: {
    text: "The summary grows until it takes much of the room",
    examine(run): Finding {
      const sizes = run.compactions.map(({ summary }) => formatCount(summary?.tokens ?? 0));
      const holds = growingSummary(run) !== null;
      const so = holds ? "so each compaction frees less" : "too little growth to matter";
      const change = `The first summary has ${sizes[0]} tokens and the last ${sizes.at(-1)}, ${so}.`;
      return [holds, sizes.length > 0 ? change : NONE];
    },
  },
  retained: {
    text: "Old user messages are carried through every compaction, and pile up",
    examine(run): Finding {
      const last = run.compactions.at(-1);
      if (!last) return [false, NONE];
      const carried = Math.max(0, last.promptAfter - run.system.tokens - (last.summary?.tokens ?? 0) - last.keptTokens);
      return [
        thresholdOf(run) > 0 && carried > 0.35 * thresholdOf(run),
        `Old user messages are ${formatCount(carried)} of the ${formatCount(last.promptAfter)} tokens that the last compaction leaves.`,
      ];
    },
  },
  allowance: {
    text: "The provider counts the output asked for, so its limit comes before the threshold",
    examine(run): Finding {
      const [limit, threshold] = [inputLimit(run.setup.model), thresholdOf(run)];
      const so = threshold > limit ? "so it refuses before the trigger can fire" : "so the trigger comes first";
      return [
        threshold > limit,
        `The provider takes prompts up to ${formatCount(limit)} and the threshold is ${formatCount(threshold)}, ${so}.`,
      ];
    },
  },
  unchecked: {
    text: "The trigger is not checked inside a long turn",
    examine(run): Finding {
      const { setup, totals } = run;
      if (setup.policy.timing.afterStep) return [false, "The trigger is checked between steps, inside every turn."];
      const peak = `the prompt reaches ${formatCount(totals.peakPromptTokens)} against a threshold of ${formatCount(thresholdOf(run))}`;
      return [
        !setup.policy.timing.turnEnd || totals.peakPromptTokens > Math.min(setup.model.window, inputLimit(setup.model)),
        `The trigger is not checked between steps, and ${peak} and a window of ${formatCount(setup.model.window)}.`,
      ];
    },
  },
  oversized: {
    text: "One tool result is too large for the window",
    examine(run): Finding {
      const warning = overflow(run);
      if (warning?.code === "oversized-message") return [true, warning.message];
      const rises = run.requests.map(
        ({ promptTokens }, at) => promptTokens - (run.requests[at - 1]?.promptTokens ?? 0),
      );
      const window = formatCount(run.setup.model.window);
      return [false, `No step adds more than ${formatCount(Math.max(...rises))} tokens, in a window of ${window}.`];
    },
  },
  masking: {
    text: "Masking changes an old message at almost every step, which spoils the cache",
    examine(run): Finding {
      if (run.setup.policy.mask.type === "none") return [false, "Nothing is masked here."];
      const misses = formatCount(missesFor(run, "pruning").length);
      return [
        pruningBreaksCache(run) !== null,
        `Masking spoils the cache on ${misses} of ${plural(run.totals.requests, "request")}.`,
      ];
    },
  },
  breaks: {
    text: "The cache expires during the user's breaks",
    examine(run): Finding {
      const late = missesFor(run, "expiry");
      const cost = sumOf(late, (request) => request.cost);
      return [
        cost > 0.35 * run.totals.cost,
        `The cache has expired at ${formatCount(late.length)} of ${plural(run.totals.requests, "request")}, which makes up ${formatPercent(cost / run.totals.cost)} of the bill.`,
      ];
    },
  },
  late: {
    text: "The trigger moved out with a huge window, so every request carries a huge prompt",
    examine(run): Finding {
      const { requests, totals } = run;
      const mean = sumOf(requests, ({ promptTokens }) => promptTokens) / requests.length;
      const carrying = `carrying history is ${formatDollars(priceByCause(run).history)} of the bill of ${formatDollars(totals.cost)}`;
      return [mean > 250_000, `The average prompt has ${formatCount(mean)} tokens, and ${carrying}.`];
    },
  },
} satisfies Record<string, { text: string; examine(run: Run): Finding }>;

export type Cause = keyof typeof CAUSES;
export const CAUSE_NAMES = Object.keys(CAUSES) as Cause[];

export const causesOf = (run: Run): Cause[] => CAUSE_NAMES.filter((cause) => CAUSES[cause].examine(run)[0]);
export const evidenceOn = (cause: Cause, run: Run): string => CAUSES[cause].examine(run)[1];
