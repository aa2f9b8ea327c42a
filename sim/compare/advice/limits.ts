import { usualKeep } from "../../agents/pi/room.ts";
import { formatMean } from "../../figures/figures.ts";
import { formatCount, formatPercent, plural } from "../../format.ts";
import { fitted, thresholdOf } from "../../scenario/fitted.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { count, flag, share, tokens, type ValuesOf } from "../../settings/param.ts";
import { readValues } from "../../settings/read-values.ts";
import type { Comparison } from "../comparison.ts";

/** A rejected request costs nothing here, but a user waits for it. */
const RARE_OVERFLOW = 0.001;

export const limitParams = {
  minKeep: tokens("Keep at least", 20_000, "Recent work that every compaction keeps word for word.", {
    slider: [0, 120_000],
  }),
  maxPerHour: {
    ...count(
      "Compactions an hour, at most",
      0,
      "On average, over hours of work without the breaks. 0 means any number.",
    ),
    unit: "times" as const,
  },
  minFacts: share("Facts kept, at least", 0, "Of those planted in a generated conversation, at its end.", {
    assumed: true,
  }),
  neverOverflow: flag(
    "Never overflow",
    false,
    "Otherwise one request in 1,000 may be rejected, if the agent recovers.",
  ),
};

export type Limits = ValuesOf<typeof limitParams>;

/** The budget of recent work that a compaction keeps; `null` for an agent that has no such setting. */
export function keepOf({ policies: [policy], model }: Scenario): number | null {
  const { cut } = fitted(policy, model).policy;
  const keep = cut.keep ?? cut.atMost;
  return keep === undefined ? null : Number(keep);
}

/** Fills in the limits. Unless told otherwise, as much is kept as now, up to what suits the window. */
export function readLimits(given: unknown, scenario: Scenario): Limits {
  const keep = keepOf(scenario);
  const limits = readValues(limitParams, given, "limits", { minKeep: Math.min(keep ?? 0, usualKeep(scenario.model)) });
  return keep === null ? { ...limits, minKeep: 0 } : limits;
}

export function describeLimits({ minKeep, maxPerHour, minFacts, neverOverflow }: Limits): string {
  return [
    "no avoidable failed turn",
    "no thrashing",
    neverOverflow ? "no overflow" : "at most 1 request in 1,000 rejected",
    ...(minKeep > 0 ? [`at least ${plural(minKeep, "token")} of recent work kept`] : []),
    ...(maxPerHour > 0 ? [`at most ${formatMean(maxPerHour)} compaction${maxPerHour === 1 ? "" : "s"} an hour`] : []),
    ...(minFacts > 0 ? [`at least ${formatPercent(minFacts)} of facts kept`] : []),
  ].join(", ");
}

/** How settings break the limits, each as a clause that follows "they". */
export function breaches(limits: Limits, scenario: Scenario, comparison: Comparison): string[] {
  const keep = keepOf(scenario) ?? 0;
  if (comparison.error !== null) return [`cannot run (${comparison.error})`];
  const inRuns = (name: "failing" | "thrashing" | "starved"): string =>
    `in ${formatCount(comparison.mean(name) * comparison.runs)} of ${plural(comparison.runs, "conversation")}`;
  const rejected = comparison.mean("rejected");
  const perHour = comparison.mean("compactionsPerHour");
  const facts = comparison.mean("factsKept");
  // A failed turn is a rejection and its rejected retry, and is judged on its own.
  const recovered = rejected - 2 * comparison.mean("failedSpans");
  // For an agent with no threshold, a rejection is how each compaction begins.
  const isMeant = thresholdOf(scenario.policies[0], scenario.model) === null;
  const overflows = limits.neverOverflow
    ? rejected > 0
    : !isMeant && recovered > RARE_OVERFLOW * comparison.mean("requests");
  return [
    comparison.thrashes && `thrash ${inRuns("thrashing")}`,
    comparison.mean("failing") > 0 && `leave turns unfinished ${inRuns("failing")}`,
    comparison.mean("starved") > 0 && `never show the model its results ${inRuns("starved")}`,
    overflows && `overflow ${formatMean(rejected)} times a conversation`,
    keep < limits.minKeep && `keep only ${plural(keep, "token")}`,
    limits.maxPerHour > 0 && perHour > limits.maxPerHour && `compact ${formatMean(perHour)} times an hour`,
    facts < limits.minFacts && `keep only ${formatPercent(facts)} of facts`,
  ].filter((clause) => clause !== false);
}
