import { expect, test } from "vitest";
import { Arena } from "../../sim/engine/arena.ts";
import { simulate } from "../../sim/policy/simulation.ts";
import { POLICIES } from "../../sim/scenario/policies.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { setupOf } from "../../sim/scenario/setup.ts";

test("a reclaimed arena lends the same memory again, as zeros", () => {
  const arena = new Arena();
  const takeBoth = () => {
    arena.reclaim();
    return [arena.take(Uint8Array, 3), arena.take(Float64Array, 2)];
  };
  takeBoth();
  const earlier = takeBoth().map((array) => array.fill(7));
  const [bytes, doubles] = takeBoth();
  expect(doubles.buffer).toBe(earlier[1].buffer);
  expect([...bytes.fill(1), ...doubles]).toEqual([1, 1, 1, 0, 0]);
});

test("runs that share an arena equal runs with memory of their own", () => {
  const arena = new Arena();
  for (const turns of [30, 80, 10]) {
    const scenario = withSetting(withSetting(findPreset(), "turns", turns), "rereads", true);
    const conversation = conversationOf(scenario);
    for (const { policy } of POLICIES) {
      const setup = setupOf(scenario, policy, conversation);
      arena.reclaim();
      expect(simulate(setup, { record: false, arena }).totals).toEqual(simulate(setup, { record: false }).totals);
    }
  }
});
