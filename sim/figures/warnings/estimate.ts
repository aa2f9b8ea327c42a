import { wholeSession } from "../../engine/context.ts";
import { ESTIMATE, TOKENS } from "../../engine/measures.ts";
import { formatCount } from "../../format.ts";
import { liveAt, type Run } from "../../policy/run.ts";
import { type Diagnosis, isReplaced, type Warning } from "./warning.ts";

// English and code run 1.2 to 1.8 times over a quarter of their characters, by the model; Chinese runs 2.2 and more.
const FAR = 2;

/** The provider's count over Pi's estimate, for everything that was stored. */
export function trueOverEstimate(run: Run): number | null {
  const stored = liveAt(run, { context: wholeSession(run.context.model), stored: run.ledger.session.length });
  const estimate = stored.sum(ESTIMATE);
  return estimate === 0 ? null : stored.sum(TOKENS) / estimate;
}

export const estimateGap: Diagnosis = (run): Warning | null => {
  const ratio = trueOverEstimate(run);
  const { meter, cut } = run.setup.policy;
  if (ratio === null || ratio < FAR || isReplaced(run)) return null;
  const gap = `The provider counts ${ratio.toFixed(1)} times the agent's estimate for this text`;
  if (meter.type === "estimate" && !meter.calibrate) {
    const advice = "Use the provider's reported usage as the meter.";
    return {
      code: "estimate-gap",
      message: `${gap}, so the trigger fires late.`,
      advice,
      fix: { "meter.type": "usage" },
    };
  }
  const kept = run.compactions.map((compaction) => compaction.keptTokens).sort((a, b) => a - b);
  const typical = kept[kept.length >> 1];
  // A budget already made small enough for this text does no harm.
  if (cut.keep === undefined || kept.length === 0 || typical < 0.2 * run.setup.model.window) return null;
  const keep = Math.floor(Number(cut.keep) / ratio / 500) * 500;
  return {
    code: "estimate-gap",
    message: `${gap}, so a budget of ${formatCount(Number(cut.keep))} typically keeps ${formatCount(typical)} real tokens.`,
    advice: `Set keepRecentTokens to ${formatCount(keep)} to keep about what was meant.`,
    fix: { "cut.keep": keep },
  };
};
