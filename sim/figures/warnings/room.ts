import { leastReserve, usualKeep } from "../../agents/pi/room.ts";
import type { Model } from "../../engine/provider/model.ts";
import { formatCount, plural } from "../../format.ts";
import { liveAt, type Run } from "../../policy/run.ts";
import { createBlocks } from "../../policy/spec.ts";
import { futileCompactions, isThrashing } from "../soundness.ts";
import { trueOverEstimate } from "./estimate.ts";
import { type Diagnosis, isReplaced, type Warning } from "./warning.ts";

const roundDown = (tokens: number): number => Math.floor(tokens / 500) * 500;

/** Pi's two settings, sized so that a compaction leaves about half of the threshold free. */
function roomyValues(run: Run, model: Model): Pick<Warning, "advice" | "fix"> {
  const { trigger, cut, summarizer } = run.setup.policy;
  const general = { advice: "Compact later, keep less, or use a model with a larger window.", fix: null };
  if (trigger.reserve === undefined || cut.keep === undefined) return general;
  const reserve = leastReserve(model);
  const fixed = run.system.tokens + (run.setup.assume.summaryTokens || Number(summarizer.size ?? 0));
  if (fixed >= 0.8 * (model.window - reserve)) {
    return {
      advice: "The system prompt and the summary alone nearly fill this window: shorten them, or use a larger one.",
      fix: null,
    };
  }
  const room = ((model.window - reserve) / 2 - fixed) / (trueOverEstimate(run) ?? 1.4);
  const keep = Math.min(Number(cut.keep), usualKeep(model), Math.max(500, roundDown(room)));
  if (reserve === trigger.reserve && keep === cut.keep) return general;
  return {
    advice: `Try reserveTokens ${formatCount(reserve)} and keepRecentTokens ${formatCount(keep)}.`,
    fix: { "trigger.reserve": reserve, "cut.keep": keep },
  };
}

export const thresholdNotPositive: Diagnosis = (run) => {
  const { setup, steps } = run;
  const { trigger } = createBlocks(setup.policy, setup.plugins);
  if (isReplaced(run)) return null;
  const switched = steps.flatMap((step) => (step.type === "event" ? [step.model] : []));
  for (const model of [setup.model, ...switched]) {
    const threshold = trigger.threshold?.(model.window);
    if (threshold === undefined || threshold > 0) continue;
    const window = `${model === setup.model ? "a" : `${model.name}'s`} window of ${formatCount(model.window)}`;
    const message = `With ${window}, the threshold is ${formatCount(threshold)}, so every check asks for a compaction.`;
    return { code: "threshold-not-positive", message, ...roomyValues(run, model) };
  }
  return null;
};

export const thrashing: Diagnosis = (run) => {
  if (!isThrashing(run)) return null;
  const futile = futileCompactions(run).sort((a, b) => a.promptAfter - b.promptAfter);
  const typical = futile[futile.length >> 1];
  const { promptAfter, keptTokens, summary: written, threshold, model } = typical;
  const { system } = liveAt(run, typical);
  const summary = written?.tokens ?? 0;
  const other = promptAfter - system.tokens - summary - keptTokens;
  const parts = `${formatCount(system.tokens)} of system prompt, ${formatCount(summary)} of summary${
    other > 0 ? `, ${formatCount(other)} pinned or added back` : ""
  } and ${formatCount(keptTokens)} of recent work`;
  const against =
    threshold === null
      ? ", and yet the next follows within a few requests"
      : `, against a threshold of ${formatCount(threshold)}`;
  const message = `It thrashes: ${formatCount(futile.length)} of ${plural(run.compactions.length, "compaction")} buy no room. A typical one leaves ${plural(promptAfter, "token")} (${parts})${against}.`;
  return { code: "thrashing", message, ...roomyValues(run, model) };
};
