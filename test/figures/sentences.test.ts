// What the page says must agree with the figures beside it.
import { describe, expect, test } from "vitest";
import { explainStep } from "../../sim/figures/explain.ts";
import { priceNameOf } from "../../sim/figures/figures.ts";
import { formatPrice, headlineOf, priceOf } from "../../sim/figures/headline.ts";
import { runningCostOf } from "../../sim/figures/running-cost.ts";
import { describeMisses, judge } from "../../sim/figures/verdict.ts";
import { warningsOf } from "../../sim/figures/warnings/warnings.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { answer, repeat, runOn, scenarioWith, traceOf, user } from "../support.ts";

const runOf = async (settings, fields) => (await runScenario(scenarioWith(settings, fields)))[0];

describe("a session that changes between a local model and a hosted one", () => {
  const twoTurns = traceOf(4000, [user(1000), answer(0), user(5000), answer(2000)]);
  const toOpus = (after) => ({ model: "local-32k", events: [{ type: "model", after, model: "claude-opus-4-5" }] });
  const speed = { "model.prefillRate": 500 };

  test("shows the bill, and the time beside it", () => {
    const run = runOn(twoTurns, speed, toOpus(1));
    // 5,000 tokens are read locally. Opus then writes 10,000 at $6.25 a million, and answers 2,000 at $25.
    expect(priceOf(run)).toBeCloseTo(0.1125, 9);
    expect(Object.values(runningCostOf(run)).reduce((sum, part) => sum + part.at(-1), 0)).toBeCloseTo(0.1125, 9);
    expect(headlineOf(run)).toContain("the session's bill is $0.11 and 10 s of prefill.");
  });

  test("shows both the other way round too", () => {
    const run = runOn(twoTurns, {}, { events: [{ type: "model", after: 1, model: "local-32k" }] });
    // Opus writes 5,000 tokens at $6.25 a million.
    expect(formatPrice(run)).toMatch(/^\$0\.031 and .* of prefill$/);
  });

  test("has no bill if the switch comes after the last request", () => {
    expect(formatPrice(runOn(twoTurns, speed, toOpus(3)))).toBe("20 s of prefill");
  });

  test("is swept and tuned by its bill", () => {
    expect(priceNameOf(scenarioWith({}, toOpus(1)))).toBe("cost");
    expect(priceNameOf(scenarioWith({}, { model: "local-32k" }))).toBe("prefillSeconds");
  });
});

describe("the agent's count", () => {
  test("is not told from before a /compact", async () => {
    const run = await runOf({}, { events: [{ type: "compact", after: 249 }] });
    const index = run.steps.findIndex(({ reason }) => reason === "manual");
    const [before, next, later] = [-1, 1, 2].map((offset) => explainStep(run, run.steps[index + offset]));
    expect(before).toMatch(/^The agent counts 15\d,\d{3}/);
    expect(next).toMatch(/^The agent sends 33,087 tokens/);
    expect(later).toMatch(/^The agent counts 3\d,\d{3}/);
  });

  test("is said to lag where it still holds what was pruned", async () => {
    const run = await runOf({ policy: "offload" });
    const lagging = run.requests.filter(({ meterTokens, promptTokens }) => meterTokens > 1.5 * promptTokens);
    expect(lagging.length).toBeGreaterThan(0);
    for (const request of lagging) expect(explainStep(run, request)).toContain("as if nothing had been pruned");
  });
});

describe("with no trigger, the warning", () => {
  const messageOf = (run) => warningsOf(run).find(({ code }) => code === "overflow-before-trigger").message;

  test("says that rejections make Pi compact", async () => {
    const run = await runOf({ "trigger.type": "never" });
    expect(headlineOf(run)).toContain("Pi compacts 5 times");
    expect(messageOf(run)).toMatch(/^5 requests are rejected.*only a rejection makes it compact\.$/);
  });

  test("gives the size of a rejected request, and not of one that only passed the agent's window", () => {
    const talk = traceOf(
      1000,
      repeat(7, () => [user(1000), answer(1000)]),
    );
    const run = runOn(talk, { window: 9000, "model.limit": 13_000, keep: 2000, "trigger.type": "never" });
    // Request n sends 2,000 n tokens: the fifth is over the window, and the seventh is over the limit.
    expect(messageOf(run)).toMatch(/^1 request is rejected as too long, at 14,000 tokens/);
  });

  test("names /compact too, where there is one", async () => {
    const run = await runOf({ "trigger.type": "never" }, { events: [{ type: "compact", after: 249 }] });
    expect(messageOf(run)).toContain("only a rejection or /compact makes it compact");
  });

  test("says that nothing ever compacts only where nothing does", async () => {
    const run = await runOf({ policy: "none" });
    expect(run.compactions).toEqual([]);
    expect(messageOf(run)).toContain("nothing ever compacts");
  });
});

test("a local model's cache breaks are told in tokens, and its seconds are not taken for dollars", () => {
  const talk = traceOf(1024, [user(1024), answer(1024), user(1024), answer(1024), user(1024), answer(0)]);
  const trimmer = ([system, ...rest]) => [system, ...(rest.length > 3 ? rest.slice(2) : rest)];
  const run = runOn(talk, {}, { model: "local-32k" }, { trimmer });
  // The second request sends 4,096 tokens, and the third shares only the system prompt's 1,024 with it.
  expect(judge(run).breaks).toMatchObject([{ where: "messages[1]", lostTokens: 3072, cost: 0 }]);
  expect(describeMisses(run)).toBe("On 1 of 3 requests, messages[1] changes, which costs 3,072 cached tokens.");
});
