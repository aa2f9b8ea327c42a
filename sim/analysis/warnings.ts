import type { Run } from "../engine/run.ts";
import { SLOTS } from "../policy/registry.ts";
import type { Scenario } from "../scenario/scenario.ts";
import { withSetting } from "../scenario/settings.ts";
import { pruningBreaksCache } from "./diagnoses/cache.ts";
import { estimateGap } from "./diagnoses/estimate.ts";
import { orphanedResult, overflow } from "./diagnoses/overflow.ts";
import { thrashing, thresholdNotPositive } from "./diagnoses/room.ts";
import { growingSummary, summaryOverflow } from "./diagnoses/summary.ts";
import type { Diagnosis, Fix, Warning } from "./diagnoses/warning.ts";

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
  growingSummary,
  estimateGap,
  pruningBreaksCache,
];

/** What is wrong with a run, and what to change. Sound settings get none. */
export function warningsOf(run: Run): Warning[] {
  if (run.recorded) return [];
  return DIAGNOSES.flatMap((diagnose) => diagnose(run) ?? []);
}

export function withFix(scenario: Scenario, policyIndex: number, fix: Fix): Scenario {
  return Object.entries(fix).reduce((changed, [name, value]) => {
    const path = name.split(".")[0] in SLOTS ? `policies.${policyIndex}.${name}` : name;
    return withSetting(changed, path, value);
  }, scenario);
}
