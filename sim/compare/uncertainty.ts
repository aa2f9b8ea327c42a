import { priceOf, unitOf } from "../figures/headline.ts";
import type { Run } from "../policy/run.ts";

/** How far a summary call's price is taken to be off, when its length is assumed or the log leaves the call out. */
const SUMMARY_DOUBT = 0.5;
/** Below this share of the bill, a difference is only rounding. */
const NO_CHANGE = 1e-6;

/**
 * How a what-if compares with the log's own run; `null` if they are priced in different units. The simulator's error on
 * that log counts against the requests that the policy changed. The others are as logged.
 */
export function againstRecorded(run: Run, recorded: Run): { difference: number; isUncertain: boolean } | null {
  if (unitOf(run) !== unitOf(recorded)) return null;
  const difference = priceOf(run) - priceOf(recorded);
  if (Math.abs(difference) <= NO_CHANGE * priceOf(recorded)) return { difference: 0, isUncertain: false };
  const error = recorded.simulatorError ?? 0;
  if (unitOf(run) !== "dollars") return { difference, isUncertain: Math.abs(difference) < error * priceOf(run) };
  const logged = new Map(recorded.requests.map(({ at, cost }) => [at, cost]));
  const unchanged = run.requests.filter(({ at, cost }) => Math.abs(cost - (logged.get(at) ?? 0)) <= NO_CHANGE * cost);
  const changed = run.totals.cost - unchanged.reduce((sum, { cost }) => sum + cost, 0);
  const summaries = Math.max(run.totals.summaryCost, recorded.totals.summaryCost);
  const doubt = error * changed + SUMMARY_DOUBT * summaries;
  return { difference, isUncertain: Math.abs(difference) < doubt };
}
