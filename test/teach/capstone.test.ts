import { expect, test } from "vitest";
import { warningsOf } from "../../sim/figures/warnings/warnings.ts";
import { CAUSE_NAMES, causesOf, evidenceOn } from "../../sim/teach/capstone/causes.ts";
import { objectionsTo } from "../../sim/teach/capstone/judge.ts";
import { KINDS } from "../../sim/teach/capstone/kinds.ts";
import { causesFor, controlsOf, drawProblem, runMend, withMend } from "../../sim/teach/capstone/problem.ts";
import { answer, call, repeat, result, runOn, traceOf, user } from "../support.ts";

const SEEDS = Array.from({ length: 200 }, (_, seed) => String(seed));
// Each seed gives one of its six, so that every place in a set is tried and the test stays quick.
const PROBLEMS = SEEDS.map((seed, index) => ({ seed, ...drawProblem(seed, index % 6) }));
const objections = (problem, values) => objectionsTo(runMend(problem, values), problem).join(" ");
const first = (cause) => PROBLEMS.find((problem) => problem.cause === cause);

test("a seed gives six different causes, and the same problems each time", () => {
  expect(SEEDS.filter((seed) => new Set(causesFor(seed)).size !== 6)).toEqual([]);
  expect(new Set(SEEDS.map((seed) => causesFor(seed).join())).size).toBeGreaterThan(190);
  expect(drawProblem("7", 1).scenario).toEqual(PROBLEMS[7].scenario);
  expect(new Set(PROBLEMS.map(({ scenario }) => scenario.conversation.seed)).size).toBe(200);
});

test("no setting gives a cause away: each set-up has several odd ones, and none can be mended by an assumption", () => {
  const oddities = ({ model, policies: [{ trigger, timing, retain, cap, mask, summarizer }] }) => ({
    reserve: trigger.reserve > 40_000,
    unchecked: !timing.afterStep || !timing.turnEnd,
    retained: retain.userTokens > 10_000,
    oversized: cap.size > 500_000,
    masking: mask.every <= 2,
    growing: summarizer.growth > 4000,
    allowance: model.requestedOutput >= 24_000,
  });
  for (const { scenario, cause, seed } of PROBLEMS) {
    const innocent = Object.entries(oddities(scenario)).filter(([name, isOdd]) => isOdd && name !== cause);
    expect(innocent.length, seed).toBeGreaterThanOrEqual(2);
    expect(controlsOf(scenario).filter(([, { param }]) => param.assumed)).toEqual([]);
  }
});

test("no complaint gives its cause away", () => {
  const complaints = Object.values(KINDS).map(({ complaint }) => complaint);
  for (const complaint of complaints)
    expect(complaints.filter((other) => other === complaint).length).toBeGreaterThan(2);
});

/** What Explore would warn of. The other causes have no warning of their own. */
const WARNINGS = {
  reserve: "threshold-not-positive",
  floor: "thrashing",
  growing: "growing-summary",
  oversized: "oversized-message",
  masking: "pruning-breaks-cache",
};

const TRICKS = {
  "throwing everything away": { "cut.keep": 0, "retain.userTokens": 0 },
  "keeping nothing": { "cut.keep": 0 },

  "never compacting": { "timing.afterStep": false, "timing.turnEnd": false },
  "starving the model": { "cap.size": 200 },
  "masking everything": { "mask.type": "old-results", "mask.protect": 0, "mask.every": 1 },
};

test.each(CAUSE_NAMES)("%s: shows its symptom, has one cause, can be mended, and not by a trick", (cause) => {
  const problems = PROBLEMS.filter((problem) => problem.cause === cause);
  expect(problems.length).toBeGreaterThan(9);
  for (const problem of problems) {
    const { seed, broken, scenario, mend, complaint } = problem;
    const mended = runMend(problem, mend);
    const figure = { compactions: "compactions", rejected: "rejected", bill: "cost" }[complaint];
    expect(broken.totals[figure], seed).toBeGreaterThan(1.4 * mended.totals[figure]);
    expect(causesOf(broken), seed).toEqual([cause]);
    if (WARNINGS[cause])
      expect(
        warningsOf(broken).map(({ code }) => code),
        seed,
      ).toContain(WARNINGS[cause]);
    for (const other of CAUSE_NAMES) expect(evidenceOn(other, broken), seed).not.toMatch(/NaN|undefined|Infinity/);
    expect(objectionsTo(broken, problem)[0], seed).toContain("The complaint stands");

    expect(controlsOf(scenario).map(([name]) => name)).toEqual(expect.arrayContaining(Object.keys(mend)));
    expect([objectionsTo(mended, problem), mended.totals.failedSpans, mended.totals.rejected], seed).toEqual([
      [],
      0,
      0,
    ]);
    for (const [trick, values] of Object.entries(TRICKS))
      expect(objections(problem, { ...mend, ...values }), `${seed}: ${trick}`).toMatch(/\d/);
  }
});

test("a refusal says where the harm went", () => {
  const [floor, breaks, late] = ["floor", "breaks", "late"].map(first);
  const mending = (problem, values) => objections(problem, { ...problem.mend, ...values });

  expect(mending(floor, { "cut.keep": 0 })).toContain("The harm went to the work in hand");
  expect(mending(floor, { "cap.size": 200 })).toMatch(/never sees \d+ results/);
  expect(mending(late, { "trigger.reserve": late.scenario.model.window - 70_000 })).toContain(
    "The harm went to waiting",
  );
  expect(mending(first("unchecked"), { "mask.type": "old-results", "mask.protect": 30, "mask.every": 1 })).toContain(
    "The harm went to the bill",
  );
  expect(mending(breaks, { "trigger.reserve": 5_000_000 })).toContain("The reserve is larger than the window");
});

test("most mends near the drawn one are accepted too", () => {
  const near = PROBLEMS.flatMap((problem) => {
    const [[name, value]] = Object.entries(problem.mend);
    if (typeof value !== "number" || value === 0) return [];
    // A reserve is near by the threshold that it leaves.
    const step = name === "trigger.reserve" ? 0.03 * (problem.scenario.model.window - value) : 0.15 * value;
    return [-step, step].map((change) => objections(problem, { [name]: Math.round(value + change) }));
  });
  expect(near.filter((objection) => objection === "").length / near.length).toBeGreaterThan(0.8);
});

test("only the controls offered can be changed, and a bad value is refused by its label", () => {
  const { scenario } = first("floor");
  expect(withMend(scenario, { window: 1e6, "conversation.turns": 1 })).toBe(scenario);
  expect(withMend(scenario, { "cut.keep": "lots" })).toBe(scenario);
});

test("the causes are found in reporters' own set-ups, which the generator did not draw", () => {
  const loop = (count, size, more) =>
    traceOf(2000, [user(10), ...repeat(count, () => [call(0), result(size, more)]), answer(10)]);
  expect(causesOf(runOn(loop(40, 1000), { window: 32_768 }))).toEqual(["floor"]);
  expect(causesOf(runOn(loop(5, 100), { window: 8192 }))).toEqual(["reserve"]);
  expect(causesOf(runOn(loop(295, 1000), { model: "gpt-5.5", policy: "pi-turn-end" }))).toEqual(["unchecked"]);
  expect(causesOf(runOn(loop(295, 1000), { model: "gpt-5.5" }))).toEqual([]);
  expect(evidenceOn("reserve", runOn(loop(5, 100), { window: 32_768 }))).toContain(
    "threshold of 16,384, which is above 0",
  );
});

test("a mend may cost 40% more than the dearer of the run complained of and the sound one", () => {
  const problem = first("floor");
  const costing = (run, cost) => ({ ...run, totals: { ...run.totals, cost } });
  const isTooDear = (cost, broken, sound) =>
    objectionsTo(costing(problem.sound, cost), {
      ...problem,
      broken: costing(problem.broken, broken),
      sound: costing(problem.sound, sound),
    }).some((objection) => objection.includes("went to the bill"));
  expect([isTooDear(13.9, 10, 5), isTooDear(13.9, 5, 10), isTooDear(14.1, 10, 5)]).toEqual([false, false, true]);
});
