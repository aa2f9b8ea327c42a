import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { MODELS } from "../../sim/engine/provider/catalog.ts";
import { policyOf, simulate } from "../../sim/policy/run.ts";
import { POLICIES } from "../../sim/scenario/policies.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { setupOf } from "../../sim/scenario/setup.ts";
import { policies } from "../arbitraries.ts";
import { answer, repeat, runOn, scenarioWith, traceOf, user } from "../support.ts";

/** The setup with its policy's calls counted. Without its alarm, the policy is asked at every point. */
function watched(setup, { sleeps }) {
  const own = policyOf(setup, true);
  const policy = {
    asked: 0,
    cap: own.cap,
    idleSeconds: own.idleSeconds,
    threshold: (window) => own.threshold(window),
    reading: (point, view) => own.reading(point, view),
    setAlarm: sleeps ? (alarm, view) => own.setAlarm(alarm, view) : undefined,
    at(point, view) {
      policy.asked++;
      return own.at(point, view);
    },
  };
  return { ...setup, plugins: { policy } };
}

describe("passing over points changes nothing", () => {
  const talks = [1, 2, 3].map((seed) => conversationOf(scenarioWith({ seed, turns: 10 })));
  const after = fc.nat(300);
  const model = fc.constantFrom(...MODELS.map(({ name }) => name));
  const event = fc.oneof(
    fc.record({ type: fc.constantFrom("compact", "cache-reset"), after }),
    fc.record({ type: fc.constant("pause"), after, seconds: fc.constantFrom(10, 290, 4000) }),
    fc.record({ type: fc.constant("model"), after, model }),
    after.map((to) => ({ type: "branch", to, after: to + 25 })),
  );
  const settings = fc.record({
    window: fc.constantFrom(24_000, 60_000, 200_000),
    rereads: fc.boolean(),
    "cache.warming": fc.constantFrom("off", "off", "idle"),
    "cache.resetShare": fc.constantFrom(0, 0, 0.05),
    "cache.renewsSystem": fc.boolean(),
    "model.cachesOutput": fc.boolean(),
    "model.lookback": fc.constantFrom(4, 20),
    "model.tierAbove": fc.constantFrom(0, 30_000),
  });
  const plain = ({ steps }) =>
    JSON.stringify(steps, (name, value) => (["context", "before", "model"].includes(name) ? undefined : value));

  test.each([
    ["built-in policies", fc.constantFrom(...POLICIES.map(({ name }) => name))],
    ["any blocks", policies],
  ])("for %s", (_, policy) => {
    const cases = fc.tuple(policy, model, fc.array(event, { maxLength: 3 }), settings, fc.nat(talks.length - 1));
    const holds = ([chosen, model, events, values, talk]) => {
      const scenario = scenarioWith(values, { policies: [chosen], model, events });
      const setup = setupOf(scenario, scenario.policies[0], talks[talk]);
      const [asleep, awake] = [simulate(setup), simulate(watched(setup, { sleeps: false }))];
      expect(asleep.totals).toEqual(awake.totals);
      expect(plain(asleep)).toBe(plain(awake));
    };
    fc.assert(fc.property(cases, holds), { seed: 2026, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) });
  });
});

describe("a conversation of 10,000 requests of 20 tokens, each ten minutes after the last", () => {
  const talk = traceOf(
    5000,
    repeat(10_000, () => [user(10, { seconds: 600 }), answer(10)]),
  );
  const scenario = scenarioWith({ window: 1_000_000 });

  test("is billed without asking Pi anything", () => {
    const setup = watched(setupOf(scenario, scenario.policies[0], talk), { sleeps: true });
    const { totals } = simulate(setup, { record: false });
    expect(setup.plugins.policy.asked).toBe(0);
    // Every request finds the cache expired, and writes 5,010 tokens and 20 more than the one before.
    expect(totals).toMatchObject({ requests: 10_000, cacheRead: 0, cacheWrite: 5010 * 10_000 + 10 * 9999 * 10_000 });
  });

  test("asks it only a few times for each compaction", () => {
    const small = scenarioWith({ window: 60_000 });
    const setup = watched(setupOf(small, small.policies[0], talk), { sleeps: true });
    const { compactions } = simulate(setup, { record: false }).totals;
    expect(compactions).toBeGreaterThan(5);
    expect(setup.plugins.policy.asked).toBeLessThanOrEqual(4 * compactions);
  });
});

test("sums go on past 32 bits", () => {
  const talk = traceOf(
    0,
    repeat(600, () => [user(4_000_000), answer(0)]),
  );
  const { totals } = runOn(talk, { window: 10_000_000, reserve: 5_000_000, keep: 1, "summarizer.type": "none" });
  // From the second turn on, a request has two messages, and then the older one goes.
  expect(totals.compactions).toBe(599);
  expect(totals.input + totals.cacheRead + totals.cacheWrite).toBe(4_000_000 + 599 * 8_000_000);
});
