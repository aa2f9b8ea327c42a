import type { Run } from "../../policy/run.ts";
import { usesTrimmer } from "../../sandbox/report.ts";
import type { Fix } from "../../settings/param.ts";

export const WARNING_CODES = [
  "policy-error",
  "threshold-not-positive",
  "thrashing",
  "summary-overflow",
  "orphaned-tool-result",
  "overflow-before-trigger",
  "overflow-after-trigger",
  "oversized-message",
  "starved",
  "growing-summary",
  "estimate-gap",
  "pruning-breaks-cache",
];

export interface Warning {
  code: string;
  /** What is wrong, with the run's numbers. */
  message: string;
  /** What to change. */
  advice: string;
  fix: Fix | null;
}

export type Diagnosis = (run: Run) => Warning | null;

/** True if the user's own code took the place of the policy's blocks, so that no setting of theirs can be the remedy. */
export function isReplaced(run: Run): boolean {
  return usesTrimmer(run) || !!run.setup.plugins?.policy;
}
