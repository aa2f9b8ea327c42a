import { bills } from "../../engine/provider/model.ts";
import type { Totals } from "../../engine/totals.ts";
import { formatCount, formatDollars, formatDuration, formatPercent } from "../../format.ts";
import { modelOf, type Scenario } from "../../scenario/scenario.ts";

/** What a sweep measures in a run, beside its totals. */
export interface Extras {
  /** NaN where the conversation has no facts, or they are not followed. */
  factsKept: number;
  /** NaN where the conversation has no times. */
  compactionsPerHour: number;
  /** 1 or 0, so that their means are shares of the runs. */
  failing: number;
  thrashing: number;
  starved: number;
}

export type MeasureName = keyof Totals | keyof Extras;

export interface Measure {
  label: string;
  format(value: number): string;
}

/** A mean of counts: "0.05", "6.2", "877". */
export function formatMean(value: number): string {
  const size = Math.abs(value);
  if (size >= 100) return formatCount(value);
  return String(Number(value.toFixed(size < 1 ? 2 : 1))).replace("-", "−");
}

/** Finer than `formatDuration`, because neighbouring points differ by less than a minute. */
const formatMinutes = (seconds: number): string => `${formatMean(seconds / 60)} min`;

const counted = (label: string): Measure => ({ label, format: formatMean });
const priced = (label: string): Measure => ({ label, format: formatDollars });
const shared = (label: string): Measure => ({ label, format: formatPercent });

const TOTALS: Record<keyof Totals, Measure> = {
  cost: priced("Cost"),
  prefillSeconds: { label: "Prefill time", format: formatMinutes },
  compactions: counted("Compactions"),
  rereads: counted("Re-reads"),
  failedSpans: counted("Failed turns"),
  rejected: counted("Rejected requests"),
  requests: counted("Requests"),
  splitTurns: counted("Cuts with a turn prefix (Pi's flag)"),
  midSpanCuts: counted("Split turns"),
  skipped: counted("Compactions skipped"),
  peakPromptTokens: counted("Peak prompt"),
  input: counted("Uncached tokens"),
  cacheRead: counted("Tokens read from the cache"),
  cacheWrite: counted("Tokens written to the cache"),
  output: counted("Output tokens"),
  inputCost: priced("Cost of uncached input"),
  cacheReadCost: priced("Cost of cache reads"),
  cacheWriteCost: priced("Cost of cache writes"),
  outputCost: priced("Cost of output"),
  summaryCost: priced("Cost of summaries"),
  summaryCalls: counted("Summary calls"),
  summaryInput: counted("Tokens summarized"),
  summaryOutput: counted("Tokens of summary written"),
  seconds: { label: "Length in time", format: formatDuration },
  lostNeeds: counted("Needs lost"),
  lostResults: counted("Results never seen"),
  waitSeconds: { label: "Waiting", format: formatMinutes },
  otherCost: priced("Cost beside the replayed requests"),
};

const EXTRAS: Record<keyof Extras, Measure> = {
  factsKept: shared("Facts kept"),
  compactionsPerHour: counted("Compactions an hour"),
  failing: shared("Runs with an avoidable failure"),
  thrashing: shared("Runs that thrash"),
  starved: shared("Runs that never see their results"),
};

export const MEASURES: Record<MeasureName, Measure> = { ...TOTALS, ...EXTRAS };
export const TOTAL_NAMES = Object.keys(TOTALS) as (keyof Totals)[];
export const EXTRA_NAMES = Object.keys(EXTRAS) as (keyof Extras)[];
/** The order of a run's numbers in a row. */
export const MEASURE_NAMES: readonly MeasureName[] = [...TOTAL_NAMES, ...EXTRA_NAMES];

export type PriceName = "cost" | "prefillSeconds";

/** A local model's price is time, unless the session switches to a model that bills. */
export function priceNameOf(scenario: Scenario): PriceName {
  const isBilled = scenario.events.some((event) => event.type === "model" && bills(modelOf(scenario, event.model)));
  return scenario.model.prefillRate > 0 && !isBilled ? "prefillSeconds" : "cost";
}
