import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { findOptimum, standingsOf } from "../../sim/compare/optimum/optimum.ts";
import { heldFixed, withTrigger } from "../../sim/compare/optimum/scope.ts";
import { Kind } from "../../sim/conversation/conversation.ts";
import { simulate } from "../../sim/policy/run.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { setupOf } from "../../sim/scenario/setup.ts";
import { answer, call, repeat, result, scenarioWith, traceOf, user } from "../support.ts";

/** The setup that compacts at these check points and at no others. */
function withSchedule(setup, schedule) {
  const due = new Set(schedule.map(({ at, point }) => `${point} ${at}`));
  return withTrigger(setup, { fires: ({ at, point }) => due.has(`${point} ${at}`) });
}

function setupWith(settings, conversation = null, fields = {}) {
  const scenario = scenarioWith(settings, fields);
  return setupOf(scenario, scenario.policies[0], conversation ?? conversationOf(scenario));
}

/** Every subset of the check points, through the real engine. */
function bruteForce(given, measure) {
  const setup = heldFixed(given);
  const checks = [];
  const watch = ({ at, point }) => checks.push({ at, point }) < 0;
  simulate(withTrigger({ ...setup, model: { ...setup.model, limit: 1e9 } }, { fires: watch }));
  let best = Number.POSITIVE_INFINITY;
  for (let subset = 0; subset < 1 << checks.length; subset++) {
    const schedule = checks.filter((_, index) => subset & (1 << index));
    const { totals } = simulate(withSchedule(setup, schedule), { record: false });
    if (totals.rejected === 0) best = Math.min(best, totals[measure]);
  }
  return best;
}

const size = fc.integer({ min: 1, max: 60 }).map((n) => n * n * 2);
const pause = fc.constantFrom(1, 20, 200, 400);
const step = fc
  .tuple(size, fc.array(size, { minLength: 1, maxLength: 2 }), pause)
  .map(([asked, sizes, seconds]) => [
    call(asked >> 3, { toolCalls: sizes.length }),
    ...sizes.map((tokens) => result(tokens, { chars: 3 * tokens, seconds })),
  ]);
const turn = fc
  .tuple(size, pause, fc.array(step, { maxLength: 2 }), size)
  .map(([typed, seconds, steps, said]) => [user(typed, { seconds }), ...steps.flat(), answer(said >> 2)]);
const smallCase = fc.record({
  system: fc.constantFrom(300, 5000),
  turns: fc.array(turn, { minLength: 3, maxLength: 4 }),
  events: fc.array(fc.record({ type: fc.constant("pause"), after: fc.nat(12), seconds: pause }), { maxLength: 2 }),
  settings: fc.record({
    model: fc.constantFrom("claude-opus-4-5", "claude-sonnet-4-5", "gpt-5.5", "deepseek-v4-pro", "local-32k"),
    window: fc.constantFrom(14_000, 22_000, 200_000),
    keep: fc.constantFrom(0, 500, 3000),
    "summary-tokens": fc.constantFrom(20, 400),
    "model.tierAbove": fc.constantFrom(0, 9000),
    "model.tierInput": fc.constant(3),
    "model.lookback": fc.constantFrom(3, 20),
    "cache.retention": fc.constantFrom("short", "long"),
    "summarizer.resultChars": fc.constantFrom(0, 2000),
    "summarizer.model": fc.constantFrom("", "", "claude-haiku-5-5"),
    "layout.place": fc.constantFrom("first", "last"),
    "layout.reinjected": fc.constantFrom(0, 200),
    "timing.turnStart": fc.constantFrom(false, false, true),
    "cut.fallsBack": fc.boolean(),
  }),
});

describe("the best schedule", () => {
  test("is as cheap as the best of every schedule run through the engine", () => {
    const seen = { none: 0, one: 0, several: 0, impossible: 0 };
    fc.assert(
      fc.property(smallCase, ({ system, turns, events, settings }) => {
        const setup = setupWith(settings, traceOf(system, turns.flat()), { events });
        const optimum = findOptimum(setup);
        const best = bruteForce(setup, settings.model === "local-32k" ? "prefillSeconds" : "cost");
        expect(optimum.applies).toBe(Number.isFinite(best));
        if (optimum.applies) expect(optimum.price).toBeCloseTo(best, 9);
        seen[optimum.applies ? (["none", "one"][optimum.schedule.length] ?? "several") : "impossible"]++;
      }),
      { seed: 6, numRuns: 200 },
    );
    for (const cases of Object.values(seen)) expect(cases).toBeGreaterThan(5);
  });

  test.each([
    { model: "claude-opus-4-5" },
    { model: "claude-opus-5-5", seed: "2" },
    { model: "gpt-5.5", seed: "3", "cache.retention": "long" },
    { model: "gemini-3.1-pro-preview", seed: "4" },
    { model: "local-32k", keep: 4000, reserve: 6000 },
  ])("costs what it says when replayed, and no trigger beats it: %j", (settings) => {
    const setup = setupWith({ ...settings, rereads: true });
    const { price, measure, schedule, triggers } = standingsOf(setup, "Own");
    const { totals } = simulate(withSchedule(heldFixed(setup), schedule));
    expect(schedule.length).toBeGreaterThan(2);
    expect(totals).toMatchObject({ compactions: schedule.length, rejected: 0 });
    expect(totals[measure] / price).toBeCloseTo(1, 10);
    const allowed = triggers.filter(({ distance }) => distance !== null);
    expect(allowed.length).toBeGreaterThan(0);
    for (const trigger of allowed) expect(trigger.price).toBeGreaterThan(price);
  });

  test("by hand: with no cache, one large early message is worth dropping at once", () => {
    const messages = [user(10_000), answer(100), ...repeat(2, () => [user(100), answer(100)])];
    const settings = { "model.cache": "none", keep: 100, "summary-tokens": 50 };
    const optimum = findOptimum(setupWith(settings, traceOf(1000, messages)));
    // Prompts of 11,000, 1,250 and 1,450, and a summary call of 10,300, at $5; 300 + 50 written at $25.
    expect(optimum.schedule).toEqual([{ at: 1, point: "turnEnd" }]);
    expect(optimum.price).toBeCloseTo((24_000 * 5 + 350 * 25) / 1e6, 12);
  });

  test.each([
    [{ policy: "codex" }, {}, "Pi's cut"],
    [{ "mask.type": "old-results" }, {}, "masks"],
    [{ "cache.warming": "idle" }, {}, "kept warm"],
    [{}, { events: [{ type: "compact", after: 10 }] }, "events"],
    [{}, { policies: [{ extends: "pi", code: "export default () => {}" }] }, "code"],
    [{ window: 12_000 }, {}, "overflows under every schedule"],
  ])("says why it does not apply: %j %j", (settings, fields, cause) => {
    expect(findOptimum(setupWith(settings, null, fields))).toEqual({
      applies: false,
      reason: expect.stringContaining(cause),
    });
  });
});

test("what a log's agent left out of its prompts is not taken off the best schedule twice", () => {
  const scenario = scenarioWith({ turns: 10 });
  const conversation = conversationOf(scenario);
  const logged = { dropped: 500, droppedFrom: 0, lifetime: 300, isPaid: true, priceFactor: 1, outcome: null };
  const requests = Array.from(conversation.kind, (kind) => (kind === Kind.Answer ? logged : undefined));
  const recording = { requests, model: "", cache: "", lifetime: 0, callFactor: 1, otherCost: 0, isUnpriced: false };
  const priceOf = (each) => findOptimum(setupOf(scenario, scenario.policies[0], each)).price;
  expect(priceOf({ ...conversation, recording })).toBe(priceOf(conversation));
});
