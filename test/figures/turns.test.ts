import { scaleLinear } from "d3";
import { expect, test } from "vitest";
import { explainStep } from "../../sim/figures/explain.ts";
import { headlineOf } from "../../sim/figures/headline.ts";
import { ratesByBudget, ratesByTurnLength, splitsLatestTurn } from "../../sim/figures/split-rates.ts";
import { keepBudgetOf, turnBefore, turnsOf } from "../../sim/figures/turns.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { timelineOf } from "../../src/charts/timeline.ts";
import { blocksOf } from "../../src/charts/turn-blocks.ts";
import { answer, call, result, runOn, scenarioWith, traceOf, user } from "../support.ts";

/** Turns of 2,000, 3,000 and 3,500 tokens. Only the last answer takes the count past the trigger, at 8,500. */
const conversation = traceOf(100, [
  ...[user(500), answer(1500)],
  ...[user(200), user(300), call(500), result(1000), answer(1000)],
  ...[user(500), call(500), result(500), answer(2000)],
]);
const keeping = (keep, more = {}) => runOn(conversation, { window: 10_000, reserve: 1500, keep, ...more });

test("a turn runs from its user messages to the next", () => {
  const run = keeping(1000);
  expect(turnsOf(run)).toEqual({ starts: [0, 2, 7], sizes: [2000, 3000, 3500] });
  expect([1, 2, 3, 7, 8, 11].map((position) => turnBefore(run, position))).toEqual([0, 0, 1, 1, 2, 2]);
});

test.each([
  { keep: 2000, firstKeptAt: 10, midTurn: true, latest: true, says: "the cut splits a turn" },
  { keep: 3500, firstKeptAt: 7, midTurn: false, latest: false, says: "the cut splits no turn" },
  { keep: 4500, firstKeptAt: 6, midTurn: true, latest: false, says: "the cut splits a turn" },
])("keeping $keep, $says", ({ keep, firstKeptAt, midTurn, latest, says }) => {
  const run = keeping(keep);
  expect(run.compactions).toMatchObject([{ firstKeptAt, midTurn }]);
  expect(splitsLatestTurn(run, run.compactions[0])).toBe(latest);
  expect(headlineOf(run)).toContain(says);
  expect(explainStep(run, run.compactions[0]).includes("splitting a turn")).toBe(midTurn);
  expect(keepBudgetOf(run)).toBe(keep);
});

test("with the share trigger and whole turns, neither the headline nor a step splits a turn", async () => {
  const [run] = await runScenario(scenarioWith({ "trigger.type": "share", "cut.type": "whole-turns" }));
  expect(headlineOf(run)).toContain("no cut splits a turn");
  const told = run.compactions.map((cut) => explainStep(run, cut));
  expect(told.filter((text) => /split/.test(text))).toEqual([]);
});

test("the rate by budget is that of a run at each", () => {
  const rates = [...ratesByBudget(keeping(3500), null)];
  // The last turn is 3,500 tokens: less cuts into it, and more into the turn before.
  expect(rates.map(({ value, cuts, splits, latest }) => [value, cuts, splits, latest])).toEqual([
    ...[100, 250, 500, 1000, 1500, 2000, 3000].map((keep) => [keep, 1, 1, 1]),
    [3500, 1, 0, 0],
    [4000, 1, 1, 0],
    [5000, 1, 1, 0],
  ]);
  expect(rates.filter(({ isPresent }) => isPresent)).toMatchObject([{ value: 3500 }]);
});

test("a policy with no keep budget has no rates by it", () => {
  expect([...ratesByBudget(runOn(conversation, {}, { policies: ["gemini-cli"] }), null)]).toEqual([]);
});

test("the shortest turns are a question and its answer, and the latest is then seldom split", async () => {
  const scenario = scenarioWith();
  const [run] = await runScenario(scenario);
  const rates = [...ratesByTurnLength(run, { settings: scenario.conversation })];
  const [shortest, present] = [rates[0], rates.find(({ isPresent }) => isPresent)];
  expect(shortest.value).toBeCloseTo(2, 0);
  expect(shortest.latest / shortest.cuts).toBeLessThan(present.latest / present.cuts);
});

test("turns too narrow to draw share a block, as high as the longest", () => {
  const timeline = timelineOf(keeping(2000), "request");
  const sizesAt = (right) => {
    const frame = { x: scaleLinear([0, 10], [0, right]), left: 0, right, top: 0, bottom: 100 };
    return blocksOf(timeline, frame).map(([, , size]) => size);
  };
  expect(sizesAt(1000)).toEqual([2000, 3000, 3500]);
  expect(sizesAt(1)).toEqual([3500]);
});
