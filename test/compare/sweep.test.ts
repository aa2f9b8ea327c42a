import { describe, expect, test } from "vitest";
import { Comparison } from "../../sim/compare/comparison.ts";
import { agentsOf, cheapestOf, paretoFront, withAgents } from "../../sim/compare/sweep/front.ts";
import { lackedAt, planSweep, scenarioAt } from "../../sim/compare/sweep/plan.ts";
import {
  describePoint,
  formatEstimate,
  sweepHeadline,
  sweepReport,
  sweepScenario,
} from "../../sim/compare/sweep/report.ts";
import { openHere, runSweep } from "../../sim/compare/sweep/run-sweep.ts";
import { FIGURE_NAMES } from "../../sim/figures/figures.ts";
import { POLICIES } from "../../sim/scenario/policies.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { variablesOf } from "../../src/views/tune/variables.ts";
import { askedIn, variedIn } from "../../src/views/tune/varied.ts";
import { answer, repeat, scenarioWith, traceOf, user } from "../support.ts";

const SMALL = { turns: 12, window: 60_000 };
const small = scenarioWith(SMALL);
const totalsOf = async (settings, options = {}) =>
  (await runScenario(scenarioWith({ ...SMALL, ...settings }), options))[0].totals;
const valuesOf = (name, values) => planSweep(small, { vary: [[name, values]] }).axes[0].values;

test("the share of cuts that split a turn is of all cuts, though some seeds have none", async () => {
  const { points } = await sweepScenario(scenarioWith({ turns: 12 }), { vary: [["keep", "20k"]], seeds: 6 });
  const [{ totals, measures }] = points;
  expect(totals.compactions).toBeLessThan(1);
  expect(measures.splitShare).toBeGreaterThan(0);
  expect(measures.splitShare).toBe(totals.midSpanCuts / totals.compactions);
});

describe("planning", () => {
  test.each([
    ["keep", "5k, 10000,0.02M,", [5000, 10_000, 20_000]],
    ["keep", "5k..50k:4", [5000, 20_000, 35_000, 50_000]],
    ["keep", "1k,5k..16k:5k", [1000, 5000, 10_000, 15_000]],
    ["keep", "1..3", [1, 2, 3]],
    ["assume.fade", "10%..30%:0.1", [0.1, 0.2, 0.3]],
    ["rereads", "off,on", [false, true]],
  ])("%s=%s", (name, written, values) => expect(valuesOf(name, written)).toEqual(values));

  test.each([
    ["kep", "5k", 'Did you mean "keep"?'],
    ["keep", "", "no values for keep"],
    ["keep", "50k..5k", "Did you mean 5k..50k?"],
    ["keep", "5k..50k:0", "is empty"],
    ["keep", "20,000", "20000 or 20k"],
    ["keep", "5k,lots", '"lots"'],
    ["policy", "pi,codx", 'Did you mean "codex"?'],
    ["seed", "1..5", "not a number"],
    ["keep", "0..100M:100000000", "10 million"],
  ])("%s=%s is refused", (name, written, message) => expect(() => valuesOf(name, written)).toThrow(message));

  test("the limit is 10 million runs", () => {
    const vary = [["keep", "1..1000:1000"]];
    expect(planSweep(small, { vary, seeds: 10_000 }).seeds).toBe(10_000);
    expect(() => planSweep(small, { vary, seeds: 10_001 })).toThrow("1,000 points × 10,001 seeds = 10,001,000 runs");
  });

  test("a varied policy or model does not undo the other settings, in whatever order they come", () => {
    const vary = [
      ["trigger.share", "50%"],
      ["policy", "pi,gemini-cli"],
      ["model", "gpt-5.5"],
    ];
    const { policies, model } = scenarioAt(planSweep(small, { vary, held: [["window", "60k"]] }), 1);
    expect(policies).toMatchObject([{ name: "gemini-cli", trigger: { share: 0.5 } }]);
    expect(model).toMatchObject({ name: "gpt-5.5", window: 60_000 });
  });
});

describe("running", () => {
  test("points come in the order given, as means over the scenario's seed and those derived from it", async () => {
    const { points } = await sweepScenario(small, {
      vary: [
        ["keep", "9k,3k"],
        ["reserve", "5k,20k"],
      ],
      seeds: 3,
    });
    expect(points.map(({ settings }) => Object.values(settings))).toEqual([
      [9000, 5000],
      [9000, 20_000],
      [3000, 5000],
      [3000, 20_000],
    ]);
    const [a, b, c] = await Promise.all(
      ["1", "1-2", "1-3"].map((seed) => totalsOf({ seed, keep: 3000, reserve: 5000 })),
    );
    expect(points[2].totals).toEqual(
      Object.fromEntries(Object.keys(a).map((name) => [name, (a[name] + b[name] + c[name]) / 3])),
    );
  });

  test("workers that answer out of order change nothing", async () => {
    const sweep = withAgents(
      planSweep(small, {
        vary: [
          ["keep", "1k..20k:7"],
          ["turns", "5,9"],
        ],
        seeds: 13,
      }),
    );
    const slowBy = (delay) => async (opened) => {
      const run = await openHere(opened);
      return (task) => new Promise((resolve) => setTimeout(resolve, delay, run(task)));
    };
    const alone = sweepReport(await runSweep(sweep));
    expect(sweepReport(await runSweep(sweep, { workers: [30, 0, 7].map(slowBy) }))).toEqual(alone);
    expect(alone.agents[0]).toEqual({ policy: "pi", ...alone.reference });
  });

  test("results fill in, and stop on cancel", async () => {
    const controller = new AbortController();
    const sweep = planSweep(small, { vary: [["keep", "1k..20k:20"]] });
    const { done, points } = await runSweep(sweep, { signal: controller.signal, onProgress: () => controller.abort() });
    expect(done).toBeLessThan(0.1);
    expect([points[0].runs, points[19].runs]).toEqual([2, 0]);
  });

  test("logs take the place of seeds", async () => {
    const logs = [20, 60].map((turns) =>
      traceOf(
        1000,
        repeat(turns, () => [user(1500), answer(500)]),
      ),
    );
    const { seeds, points } = await sweepScenario(small, { vary: [["keep", "4k"]], logs });
    const [a, b] = await Promise.all(logs.map((conversation) => totalsOf({ keep: 4000 }, { conversation })));
    expect([seeds, points[0].totals.cost]).toEqual([2, (a.cost + b.cost) / 2]);
    expect(points[0].measures).toMatchObject({ factsKept: null, compactionsPerHour: null });
  });

  test("a point that cannot run is marked, and the rest go on", async () => {
    const { points } = await sweepScenario(small, { vary: [["turns", "1M,3"]], seeds: 1 });
    expect(points).toMatchObject([
      { status: "error", totals: null, error: expect.stringContaining("limit") },
      { status: "ok" },
    ]);
  });

  test("a policy's code runs at every point", async () => {
    const code = 'export default (pi) => pi.on("session_before_compact", () => ({ cancel: true }));';
    const scenario = scenarioWith(SMALL, { policies: ["pi", { extends: "pi", name: "refuses", code }] });
    const { points } = await sweepScenario(scenario, { vary: [["keep", "5k"]], seeds: 1 });
    expect(points.map(({ settings, status, totals }) => [settings.policy, status, totals.compactions > 0])).toEqual([
      ["pi", "ok", true],
      ["refuses", "failing", false],
    ]);
  });

  test("failing and thrashing points are never the cheapest, nor on the front", async () => {
    const result = await runSweep(
      withAgents(
        planSweep(small, {
          vary: [
            ["reserve", "8k,55k"],
            ["keep", "5k"],
          ],
          seeds: 4,
        }),
      ),
    );
    const none = agentsOf(result).find(({ policy }) => policy.name === "none").comparison;
    const [sound, thrashing] = result.points;
    expect([sound.status, thrashing.status, none.status]).toEqual(["ok", "thrashing", "failing"]);
    expect(none.mean("cost")).toBeLessThan(sound.mean("cost"));
    expect(cheapestOf([none, thrashing, sound], "cost")).toBe(sound);
    expect(paretoFront([none, thrashing, sound], "cost", "rereads")).toEqual([sound]);
  });
});

describe("statistics", () => {
  const row = (values) => Float64Array.from(FIGURE_NAMES, (name) => values[name] ?? 0);
  function comparisonOf(costs, references = costs, more = {}) {
    const comparison = new Comparison();
    for (const [seed, cost] of costs.entries()) comparison.add(row({ cost, ...more }), row({ cost: references[seed] }));
    return comparison;
  }

  test("pairing narrows the interval", () => {
    const comparison = comparisonOf([9, 18, 27], [10, 20, 30]);
    // Standard deviations of 9 and of 1, and t = 4.303 for two degrees of freedom.
    expect(comparison.estimate("cost")).toEqual({ mean: 18, margin: expect.closeTo((4.303 * 9) / Math.sqrt(3), 9) });
    expect(comparison.difference("cost")).toEqual({ mean: -2, margin: expect.closeTo(4.303 / Math.sqrt(3), 9) });
    // Every run saves exactly a tenth.
    expect(comparison.relativeDifference("cost")).toEqual({
      mean: -0.1,
      margin: expect.closeTo(0, 6),
    });
    expect(comparisonOf([9]).estimate("cost").margin).toBeNull();
  });

  test("the front holds the points that nothing beats on both counts", () => {
    const points = [
      [3, 0.9],
      [1, 0.2],
      [2, 0.1],
      [2, 0.5],
      [4, 0.9],
    ].map(([cost, factsKept]) => comparisonOf([cost], [cost], { factsKept }));
    expect(paretoFront(points, "cost", "factsKept").map((comparison) => points.indexOf(comparison))).toEqual([1, 3, 0]);
  });
});

describe("a setting that a policy lacks", () => {
  test.each(["keep", "cut.keep"])("%s leaves that policy as it is, and the headline says so", async (name) => {
    const vary = [
      ["policy", "pi,codex,restart"],
      [name, "5k,9k"],
    ];
    const result = await runSweep(planSweep(small, { vary, seeds: 1 }));
    const { cost } = await totalsOf({ policy: "codex", window: SMALL.window });
    expect(result.points.slice(2, 4).map((comparison) => [comparison.status, comparison.mean("cost")])).toEqual([
      ["ok", cost],
      ["ok", cost],
    ]);
    expect([1, 3].map((point) => describePoint(result.sweep, point))).toEqual([
      "policy pi, keep recent 9,000",
      "policy codex",
    ]);
    expect(sweepHeadline(result)).toContain("Keep recent makes no difference to codex and restart, which have no such");
    expect(sweepHeadline(result)).not.toMatch(/fail|cannot run/);
  });

  test("so it is with blocks, a scenario's own policies, and held settings", () => {
    const lacks = (sweep) => [0, 1].map((point) => lackedAt(sweep, point).length);
    const keep = ["cut.keep", "5k"];
    expect(lacks(planSweep(small, { vary: [["cut.type", "recent-tokens,last-messages"], keep] }))).toEqual([0, 1]);
    expect(lacks(planSweep(scenarioWith(SMALL, { policies: ["codex", "pi"] }), { vary: [keep] }))).toEqual([1, 0]);
    const held = planSweep(small, { vary: [["policy", "codex"]], held: [keep] });
    expect(scenarioAt(held, 0).policies[0].name).toBe("codex");
  });

  test.each([1, 3])(
    "a point that has the present settings is not said to differ by chance (%i seeds)",
    async (seeds) => {
      const result = await runSweep(planSweep(scenarioWith({ turns: 3 }), { vary: [["keep", "20k"]], seeds }));
      expect(sweepHeadline(result)).toMatch(/, the same as the present settings\.$/);
    },
  );

  test("a point that never ran is not said to fail or thrash", async () => {
    const headline = sweepHeadline(await runSweep(planSweep(small, { vary: [["turns", "1M,3"]], seeds: 1 })));
    expect(headline).toMatch(/\. 1 of 2 points cannot run\.$/);
    expect(headline).not.toContain("thrash");
  });
});

describe("the page's axes", () => {
  const CODEX_AXES = ["agent.model_auto_compact_token_limit=20k..200k:10", "agent.tool_output_token_limit=1k..10k:10"];
  function axesOf(settings, ...fields) {
    const scenario = scenarioWith(settings);
    const { vary, lacked } = variedIn(askedIn(fields), scenario, variablesOf(scenario, false));
    return [...vary.map((pair) => pair.join("=")), ...lacked];
  }

  test.each([
    [{}, [], ["trigger.reserve=16k..160k:10", "cut.keep=5k..50k:10"]],
    [{ window: 32_000 }, ["auto", "cut.keep=1k"], ["trigger.reserve=2k..20k:10", "cut.keep=1k"]],
    [{ window: 32_000 }, ["cut.keep", "auto"], ["cut.keep=2k..20k:10", "trigger.reserve=2k..20k:10"]],
    [{}, ["keep=5k"], ["keep=5k"]],
    [{}, ["kep=5k"], ["kep=5k"]],
    [{ policy: "codex" }, ["trigger.reserve=9k", "auto"], [...CODEX_AXES, "Reserve"]],
    [{ policy: "codex" }, ["auto", "keep=5k"], [...CODEX_AXES, "Keep recent"]],
    [{ policy: "codex" }, ["policy=pi,codex", "cut.keep"], ["policy=pi,codex", "cut.keep=5k..50k:10"]],
  ])("with %j, %j is %j", (settings, fields, axes) => expect(axesOf(settings, ...fields)).toEqual(axes));

  test("every policy's usual axes, and every setting's usual values, can be swept", () => {
    for (const { name: policy } of POLICIES) {
      const scenario = scenarioWith({ policy, window: 32_768 });
      const variables = variablesOf(scenario, false);
      for (const fields of [
        [],
        ...variables.filter(({ group }) => group.startsWith("Policy:")).map(({ name }) => [name]),
      ]) {
        const { vary } = variedIn(askedIn(fields), scenario, variables);
        expect(planSweep(scenario, { vary }).axes.length).toBeGreaterThan(0);
      }
    }
  });
});

test.each([
  ["factsKept", 0.47, 0.004, "+47%"],
  ["factsKept", 0.47, 0.02, "+47% ± 2%"],
  ["factsKept", 0.001, 0.001, "0%"],
  ["cost", -0.0001, 0.0002, "$0.00"],
  ["cost", 0.0001, null, "$0.00"],
  ["cost", -0.004, 0.002, "−$0.004 ± $0.002"],
  ["waitSeconds", -0.1, 0.1, "0 min"],
])("a difference in %s of %f ± %f reads %s", (name, mean, margin, text) =>
  expect(formatEstimate(name, { mean, margin }, true)).toBe(text),
);
