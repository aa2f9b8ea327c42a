import { expect, test } from "vitest";
import { breaches, describeLimits, readLimits } from "../../sim/compare/advice/limits.ts";
import { isAsCareful } from "../../sim/compare/advice/merit.ts";
import { Comparison } from "../../sim/compare/comparison.ts";
import { FIGURE_NAMES } from "../../sim/figures/figures.ts";
import { scenarioWith } from "../support.ts";

const scenario = scenarioWith();

/** Settings whose one run measured this, and 0 of everything else. */
function trialOf(measures) {
  const row = Float64Array.from(FIGURE_NAMES, (name) => measures[name] ?? 0);
  const comparison = new Comparison();
  comparison.add(row, row);
  return { scenario, changes: {}, comparison, breaches: [] };
}

test("a careful choice may wait half as long again and two minutes more, or any time less", () => {
  const waiting = (waitSeconds) => trialOf({ cost: 10, factsKept: 0.8, waitSeconds });
  const isCareful = (seconds) => isAsCareful(waiting(seconds), waiting(600), "cost");
  expect([0, 600 + 300 + 120, 600 + 300 + 121].map(isCareful)).toEqual([true, true, false]);
});

test("one request in 1,000 may be rejected, besides the two of each turn that no settings could save", () => {
  const breachesWith = (rejected) =>
    breaches(readLimits({}, scenario), scenario, trialOf({ requests: 1000, failedSpans: 3, rejected }).comparison);
  expect([breachesWith(6 + 1), breachesWith(6 + 2)]).toEqual([[], ["overflow 8 times a conversation"]]);
});

test("a limit of one compaction an hour is in the singular", () => {
  expect(describeLimits(readLimits({ maxPerHour: 1 }, scenario))).toMatch(/at most 1 compaction an hour$/);
});
