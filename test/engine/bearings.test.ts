import { expect, test } from "vitest";
import { readInput } from "../../sim/agents/read-log.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { withLoggedModel } from "../../sim/scenario/replay/logged-model.ts";
import { following } from "../../sim/scenario/replay/schedule.ts";
import { tariffOfLog } from "../../sim/scenario/replay/tariff.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { piLog } from "../logs/pi-log.ts";
import { answer, call, repeat, result, runOn, traceOf, user } from "../support.ts";

// Thirty results of 4,000 tokens, a /compact, and one more turn.
const conversation = traceOf(1000, [
  user(10),
  ...repeat(30, () => [call(50), result(4000)]),
  answer(50, { compactAfter: true }),
  user(10),
  answer(50),
]);
const on = { rereads: true, "assume.bearings": 20_000, "summary-tokens": 1000 };
const readAgain = (settings) => {
  const { requests, compactions } = runOn(conversation, { ...on, ...settings });
  return requests.at(-1).promptTokens - compactions[0].promptAfter - 10;
};

test.each([
  // Each read is a call of 75 tokens and its result.
  ["keeping nothing", { "cut.type": "no-tail" }, 5 * 4075],
  ["keeping two results", { keep: 8150 }, 3 * 4075],
  ["keeping all five", { keep: 25_000 }, 0],
  ["adding 8,000 tokens back", { "cut.type": "no-tail", "layout.reinjected": 8000 }, 3 * 4075],
  ["leaving it uncharged", { "cut.type": "no-tail", rereads: false }, 0],
])("of 20,000 tokens needed after a compaction, %s", (_, settings, tokens) => {
  expect(readAgain(settings)).toBe(tokens);
});

test("a sub-agent's report is followed by no reading", () => {
  const work = traceOf(1000, [
    user(10),
    ...repeat(30, () => [call(50), result(4000)]),
    answer(50),
    user(10),
    answer(50),
  ]);
  const { totals } = runOn(work, { policy: "sub-agents", ...on, "assume.neededResults": 0 });
  expect(totals).toMatchObject({ compactions: 1, rereads: 0 });
});

test("a log's own compactions are followed by no reading but the log's, and come to its bill", async () => {
  const { replay } = await readInput([Buffer.from(piLog())]);
  const scenario = withLoggedModel(findPreset(), replay);
  const policies = readScenario({
    policies: [{ extends: "pi", timing: { turnStart: true, beforeRequest: true } }],
  }).policies;
  const [{ totals }] = await runScenario({ ...scenario, policies }, { replay, plugins: () => following(replay) });
  expect(totals).toMatchObject({ compactions: 1, rereads: 0 });
  expect(totals.cost / tariffOfLog(replay).bill.cost).toBeCloseTo(1, 1);
});

test("a scenario of version 1 keeps the defaults that it was written with", () => {
  expect(readScenario({ version: 1 })).toMatchObject({
    cache: { warming: "off" },
    assume: { rereads: false, bearings: 0 },
  });
  expect(readScenario({})).toMatchObject({ cache: { warming: "agent" }, assume: { rereads: true, bearings: 20_000 } });
});

test("only Pi warms its cache unasked", async () => {
  const scenario = readScenario({ model: "claude-opus-5-5", policies: ["pi", "claude-code", "none"] });
  const warmed = (await runScenario(scenario)).map(({ requests }) => requests.some(({ kind }) => kind === "warming"));
  expect(warmed).toEqual([true, false, false]);
});
