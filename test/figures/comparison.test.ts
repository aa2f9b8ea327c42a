import { describe, expect, test } from "vitest";
import { reversalsOf } from "../../sim/compare/reversals.ts";
import { describeDifference, tradeOffOf, whyOf } from "../../sim/compare/words.ts";
import { priceByCause } from "../../sim/figures/causes.ts";
import { priceOf } from "../../sim/figures/headline.ts";
import { POLICIES } from "../../sim/scenario/policies.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { conversationOf, runScenario } from "../../sim/scenario/run-scenario.ts";
import { answer, call, result, runOn, scenarioWith, traceOf, user } from "../support.ts";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const compacted = (seconds = 0) =>
  traceOf(5000, [user(9700), answer(0), user(100), answer(0, { compactAfter: true }), user(0, { seconds }), answer(0)]);

test("a bill by cause, worked by hand", () => {
  const parts = priceByCause(runOn(compacted(), { keep: 100 }));
  // Prompts of 14,700, 14,800 and 6,900 at $0.50; 14,700, 100 and 1,900 of them written, at $5.75 more; one call.
  expect(parts.history).toBeCloseTo(36_400 * 0.5e-6, 12);
  expect(parts.cache).toBeCloseTo(16_700 * 5.75e-6, 12);
  expect(parts.summaries).toBeCloseTo(10_000 * 5e-6 + 1800 * 25e-6, 12);
  expect(parts.rereading).toBe(0);
});

test.each([
  { model: "claude-opus-5-5", window: 80_000, "cache.warming": "idle" },
  { model: "gpt-5.5", window: 80_000 },
  { model: "local-32k", reserve: 4096, keep: 4000 },
])("the parts add up for every policy, as they are and as they are written: %j", (settings) => {
  const conversation = conversationOf(scenarioWith({ turns: 12 }));
  const runs = POLICIES.map(({ name }) => runOn(conversation, { policy: name, rereads: true, ...settings }));
  for (const run of runs) {
    expect(sum(Object.values(priceByCause(run)))).toBeCloseTo(priceOf(run), 8);
    const written = [...describeDifference(run, runs[0]).matchAll(/([\d.,]+)(?: s)? (less|more)/g)];
    const [whole = 0, ...parts] = written.map(
      ([, size, way]) => Number(size.replace(",", "")) * (way === "less" ? -1 : 1),
    );
    // A single cause is given once.
    if (parts.length > 0) expect(sum(parts)).toBeCloseTo(whole, 8);
    expect(Math.abs(whole - (priceOf(run) - priceOf(runs[0])))).toBeLessThanOrEqual(
      run.setup.model.prefillRate ? 0.5 : 0.005,
    );
  }
});

test.each([
  ["retained-messages", /carries old user messages through every compaction.*room that one leaves falls/],
  ["forget-and-reread", /forgets what is still in use.*followed by a re-read/],
  ["bigger-window", /less on history carried.*tied to the window/],
  ["pruning-every-step", /in all: \S+ less on cache rewritten.*rewrites old messages/],
  ["summary-call-cache", /^\S+ less on summary calls.*share no prefix with the conversation/],
])("%s names its cause", async (name, cause) => {
  expect(whyOf(await runScenario(findPreset(name)))).toMatch(cause);
});

test("the default preset needs no explanation", async () => {
  expect(whyOf(await runScenario(findPreset()))).toBe("");
});

test("a run that fails turns is not the cheapest, however little it costs", async () => {
  const runs = await runScenario(scenarioWith({}, { policies: ["sliding-window", "pi", "break-even"] }));
  expect(runs[0].totals.cost).toBeLessThan(runs[2].totals.cost);
  expect(tradeOffOf(runs)).toMatch(
    /^Break-even is cheapest, \d+% below Pi, but keeps .* Sliding window fails \d+ turns/,
  );
});

test("a winner that rests on an assumption is said to, and one that does not is not", async () => {
  const reversals = async (settings, ...policies) =>
    reversalsOf(await runScenario(scenarioWith(settings, { policies })));
  const capped = { extends: "pi", name: "capped", title: "Capped", cap: { size: 20_000, tools: "" } };
  expect(await reversals({ turns: 10 }, "pi", capped)).toMatch(/Pi is cheapest if re-reading is charged/);
  expect(await reversals({ rereads: true }, "pi", "break-even")).toBe("");
});

describe("waiting", () => {
  test("is the calls' uncached input and output, at the stated speeds", () => {
    expect(runOn(compacted(), { keep: 100 }).totals.waitSeconds).toBeCloseTo(10_000 / 5000 + 1800 / 60, 9);
    const cached = runOn(compacted(), { keep: 100, "summarizer.type": "live-prefix", "assume.writeRate": 100 });
    expect(cached.totals.waitSeconds).toBeCloseTo(300 / 5000 + 18, 9);
    expect(runOn(compacted(), { keep: 100, model: "local-32k" }).totals.waitSeconds).toBeCloseTo(10_000 / 500 + 30, 9);
    expect(runOn(compacted(), { keep: 100, "summarizer.type": "none" }).totals).toMatchObject({
      compactions: 1,
      waitSeconds: 0,
    });
  });

  test("changes neither the bill nor the clock", () => {
    const [slow, fast] = [1, 1000].map((rate) => runOn(compacted(), { keep: 100, "assume.writeRate": rate }).totals);
    expect({ ...slow, waitSeconds: 0 }).toEqual({ ...fast, waitSeconds: 0 });
  });

  test("during a break counts only from the user's return", () => {
    const away = (seconds) =>
      traceOf(5000, [user(9700), answer(0), user(100), answer(0), user(0, { seconds }), call(0), result(0), answer(0)]);
    const waited = (seconds) =>
      runOn(away(seconds), { policy: "when-cache-cold", "trigger.atLeast": 10_000, keep: 100 }).totals.waitSeconds;
    // It starts after 240 seconds, and takes 32.
    expect([waited(250), waited(900)]).toEqual([22, 0]);
  });
});
