import fc from "fast-check";
import { expect, test } from "vitest";
import { compare } from "../../sim/compare/comparison.ts";
import { planSweep } from "../../sim/compare/sweep/plan.ts";
import { runSweep } from "../../sim/compare/sweep/run-sweep.ts";
import { contestOf, whyOf } from "../../sim/compare/words.ts";
import { priceListOf } from "../../sim/engine/provider/prices.ts";
import { FIGURE_NAMES } from "../../sim/figures/figures.ts";
import { POLICIES } from "../../sim/scenario/policies.ts";
import { findPreset, PRESETS } from "../../sim/scenario/presets.ts";
import { conversationOf, runScenario } from "../../sim/scenario/run-scenario.ts";
import { answer, runOn, scenarioWith, traceOf, user } from "../support.ts";

/** A run's dollars by cause, worked out step by step and without its bill. */
function causesFromSteps({ steps, setup }) {
  const paid = {};
  const add = (cause, dollars) => {
    paid[cause] = (paid[cause] ?? 0) + dollars;
  };
  let lastTokens = 0;
  for (const step of steps) {
    for (const call of step.calls ?? []) add("summaries", call.cost);
    if (!step.accepted) continue;
    const { kind, miss, model, promptTokens, cacheRead, output, cost } = step;
    const prices = priceListOf(model, setup.cache.retention).at(promptTokens);
    const carried = model.cache === "none" ? cost : promptTokens * prices.cacheRead + output * prices.output;
    const lost = miss ? Math.max(0, Math.min(promptTokens, lastTokens) - cacheRead) : 0;
    const forMiss = ((cost - carried) * lost) / (promptTokens - cacheRead || 1);
    if (kind) add({ reread: "rereading", warming: "warming" }[kind] ?? "summaries", cost);
    else {
      add("history", carried);
      add(miss ?? "new", forMiss);
      add("new", cost - carried - forMiss);
    }
    lastTokens = promptTokens;
  }
  return paid;
}

/** The first cause is the one on which the dearer run spends the most more, and all of them add up to the difference. */
function checkCauses(dearer, cheaper) {
  const [own, others] = [dearer, cheaper].map(causesFromSteps);
  const extra = (cause) => (own[cause] ?? 0) - (others[cause] ?? 0);
  const { causes } = compare(dearer, cheaper);
  for (const { cause, difference } of causes) expect(difference).toBeCloseTo(extra(cause), 8);
  const explained = causes.reduce((sum, { difference }) => sum + difference, 0);
  expect(explained).toBeCloseTo(dearer.totals.cost - cheaper.totals.cost, 8);
  if (explained > 1e-8) expect(extra(causes[0].cause)).toBeCloseTo(Math.max(...Object.keys(own).map(extra)), 8);
  return causes[0]?.cause;
}

const SAYS = {
  history: /average request|carries old user messages/,
  summaries: /summary call/,
  pruning: /rewrites old messages|after a rewrite/,
  expiry: /\(expiry\)|after a break/,
  compaction: /\(compaction\)|after a compaction/,
};

const compared = PRESETS.filter(({ name }) => findPreset(name).policies.length > 1).map(({ name }) => name);

test.each(compared)("%s names the cause that explains most of its difference", async (name) => {
  const runs = await runScenario(findPreset(name));
  const [cheapest, other] = contestOf(runs);
  if (!other) return expect(whyOf(runs)).toBe("");
  const cause = checkCauses(other, cheapest);
  expect(whyOf(runs).replace(/^.*? (less|more) on [^$]*?\. (?=[A-Z])/, "")).toMatch(SAYS[cause]);
});

test("so does any pair of policies", () => {
  const talks = [1, 2, 3].map((seed) => conversationOf(scenarioWith({ seed, turns: 12 })));
  const policy = fc.constantFrom(...POLICIES.map(({ name }) => name));
  const settings = fc.record({
    model: fc.constantFrom("claude-opus-4-5", "gpt-5.5"),
    window: fc.constantFrom(60_000, 120_000),
    rereads: fc.boolean(),
    "cache.warming": fc.constantFrom("off", "idle"),
  });
  const holds = (names, values, talk) => {
    const runs = names.map((name) => runOn(talks[talk], { policy: name, ...values }));
    checkCauses(...runs.toSorted((a, b) => b.totals.cost - a.totals.cost));
    expect(whyOf(runs)).not.toMatch(/NaN|undefined|Infinity/);
  };
  fc.assert(fc.property(fc.tuple(policy, policy), settings, fc.nat(2), holds), { seed: 2026, numRuns: 150 });
});

test("Offloading costs more than Pi for its own rewriting, and not for the expiries that both have", async () => {
  const runs = await runScenario(scenarioWith({}, { policies: ["pi", "offload"] }));
  const misses = (cause) => runs.map(({ requests }) => requests.filter(({ miss }) => miss === cause).length);
  expect([misses("expiry"), misses("pruning")]).toEqual([
    [20, 20],
    [0, 21],
  ]);
  expect(whyOf(runs)).toMatch(/Offloading .* rewrites old messages .* on 21 requests, against 0\..* \$10\.\d\d more/);
  expect(whyOf(runs)).not.toMatch(/expiry|break/);
});

test.each([
  ["old-thinking", /leaves old thinking out, which rewrites old messages/],
  ["sub-agents", /hands tool work to sub-agents.*average request carries/],
])("%s does not blame what both runs share, or what the cheaper one pays for", async (name, cause) => {
  const why = whyOf(await runScenario(findPreset(name)));
  expect(why).toMatch(cause);
  expect(why).not.toMatch(/tied to the window|forgets what is still in use/);
});

test("a sweep's point is the same comparison as that of its two runs", async () => {
  const scenario = scenarioWith({ turns: 20, window: 80_000 });
  const [point] = (await runSweep(planSweep(scenario, { vary: [["keep", "5k"]], seeds: 1 }))).points;
  const talk = conversationOf(scenario);
  const direct = compare(runOn(talk, { window: 80_000, keep: 5000 }), runOn(talk, { window: 80_000 }));
  const answers = (each) => [each.status, each.causes, FIGURE_NAMES.map((name) => each.difference(name))];
  expect(direct.difference("cost").mean).not.toBe(0);
  expect(answers(point)).toEqual(answers(direct));
});

test("a turn that no policy could finish counts against none, and any other failed turn does", () => {
  const turns = (size) => Array.from({ length: 10 }, () => [user(size), answer(10)]).flat();
  const talk = traceOf(100, [...turns(100), user(90_000), answer(10), ...turns(5000)]);
  const settings = { window: 40_000, reserve: 10_000, keep: 1000, "assume.summaryTokens": 100 };
  const [pi, none] = [runOn(talk, settings), runOn(talk, { policy: "none", window: 40_000 })];
  expect(none.totals.failedSpans).toBe(11);
  expect(compare(none, pi)).toMatchObject({ status: "failing", baseline: { finishes: true } });
  expect(compare(none, pi).difference("cost").mean).toBeNaN();
  expect(compare(pi, none).verdict("cost")).toBe("better");
});
