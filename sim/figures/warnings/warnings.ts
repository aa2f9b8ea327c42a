import { plural } from "../../format.ts";
import { onceEach } from "../../memo.ts";
import type { Run } from "../../policy/run.ts";
import { isStarved } from "../soundness.ts";
import { lacksOf } from "../verdict.ts";
import { pruningBreaksCache } from "./cache.ts";
import { estimateGap } from "./estimate.ts";
import { orphanedResult, overflow } from "./overflow.ts";
import { thrashing, thresholdNotPositive } from "./room.ts";
import { growingSummary, summaryOverflow } from "./summary.ts";
import type { Diagnosis, Warning } from "./warning.ts";

const policyError: Diagnosis = ({ error }) =>
  error === null
    ? null
    : { code: "policy-error", message: error, advice: "The run ends there. Mend the code.", fix: null };

const starved: Diagnosis = (run) => {
  const lacks = lacksOf(run).map(({ message }) => message);
  if (lacks.length > 0)
    return { code: "starved", message: lacks.join(" "), advice: "Always send those, or summarize() them.", fix: null };
  return isStarved(run)
    ? {
        code: "starved",
        message: `The model never sees the part that it needs of ${plural(run.totals.lostResults, "result")}, even on reading again, so it could not have done this work.`,
        advice: "Cut results less, and leave the newest ones whole.",
        fix: null,
      }
    : null;
};

// Causes come before their effects.
const DIAGNOSES = [
  policyError,
  thresholdNotPositive,
  thrashing,
  summaryOverflow,
  orphanedResult,
  overflow,
  starved,
  growingSummary,
  estimateGap,
  pruningBreaksCache,
];

/** What is wrong with a run, and what to change. Sound settings get none. */
export const warningsOf = onceEach((run: Run): Warning[] => {
  if (run.recorded) return [];
  return DIAGNOSES.flatMap((diagnose) => diagnose(run) ?? []);
});
