import type { Run } from "../engine/run.ts";
import { onceEach } from "../once-each.ts";
import { pruningBreaksCache } from "./cache.ts";
import { estimateGap } from "./estimate.ts";
import { orphanedResult, overflow } from "./overflow.ts";
import { thrashing, thresholdNotPositive } from "./room.ts";
import { starved } from "./starved.ts";
import { growingSummary, summaryOverflow } from "./summary.ts";
import type { Diagnosis, Fix, Warning } from "./warning.ts";

export type { Fix, Warning };

const policyError: Diagnosis = ({ error }) =>
  error === null
    ? null
    : { code: "policy-error", message: error, advice: "The run ends there. Mend the code.", fix: null };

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
