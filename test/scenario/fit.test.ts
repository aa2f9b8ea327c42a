import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import {
  findPreset,
  fitWorkload,
  readInput,
  readScenario,
  runScenario,
  withFit,
  withSetting,
} from "../../sim/index.ts";
import { traceToReplay } from "../../sim/logs/trace.ts";
import { workOfLog } from "../../sim/scenario/work.ts";
import { generate } from "../conversation/helpers.ts";
import { piLog } from "../logs/pi-log.ts";
import { answer, call, repeat, result, user } from "../support.ts";

const read = async (text) => (await readInput([new TextEncoder().encode(text)])).replay;
const replayOf = (messages) =>
  traceToReplay({ format: "cutpoint-trace", version: 1, system: { chars: 40_000, tokens: 10_000 }, messages });
const near = (value, wanted, share) => expect(Math.abs(value / wanted - 1)).toBeLessThan(share);

test("a log's work is what its requests add up to", async () => {
  // Prompts of 10, 20, 30, 40, 50, 20 and 30 thousand tokens, of which 10 and 20 thousand were read from the cache.
  const work = workOfLog(await read(piLog()));
  expect(work).toMatchObject({ requests: 7, turns: 7, rises: 5, growth: 50_000, output: 700, prompts: 200_000 });
  expect(work).toMatchObject({ uncached: 170_000, breaks: 6, breakSeconds: 550, retention: "short" });
  expect(work.cost).toBeCloseTo(1.095, 6);
});

describe("six turns of five requests, with no usage", () => {
  const turn = () => [user(200, { seconds: 60 }), ...repeat(4, () => [call(300), result(2000)]), answer(300)];
  const fit = fitWorkload([replayOf(repeat(6, turn))]);

  test("give their figures, and no cost", () => {
    expect(fit.logged).toEqual({ growth: (24 * 2300 + 5 * 500) / 29, steps: 5, cost: null });
    expect(withFit(findPreset(), fit).note).toMatch(/\(logged: 1,990\) and 5\.0 steps a turn \(5\.0\)\.$/);
  });

  test("give turns of that length, and as much growth", () => {
    expect(fit.conversation).toMatchObject({ minSteps: 5, spanLength: 0, toolUse: 1, turns: 6 });
    near(fit.fitted.growth, 1990, 0.05);
  });

  test("give the same fit again", () => {
    expect(fitWorkload([replayOf(repeat(6, turn))])).toEqual(fit);
  });
});

test("known settings are found again from the sessions that they generate", () => {
  const known = { turns: 8, spanLength: 0.5, toolUse: 2, answerSize: 2, resultSize: 0.5, systemTokens: 9000 };
  const replays = repeat(300, (index) => ({
    ...replayOf([]),
    conversation: generate({ ...known, seed: `log ${index}` }),
  }));
  const { conversation } = fitWorkload(replays);
  for (const [name, value] of Object.entries(known)) near(conversation[name], value, 0.15);
});

test("plain chat is fitted by what is typed and answered", () => {
  const { conversation, fitted } = fitWorkload([replayOf(repeat(20, () => [user(600), answer(900)]))]);
  expect(conversation.spanLength).toBe(0);
  expect(fitted.steps).toBe(1);
  near(fitted.growth, 1500, 0.1);
});

test("compactions in a small window do not hide the growth", async () => {
  const { model, logged, fitted } = fitWorkload([
    await read(readFileSync("test/fixtures/cases/pi-local-32k-model.jsonl", "utf8")),
  ]);
  expect([model.window, logged.growth]).toEqual([32_768, 4860]);
  near(fitted.growth, 4860, 0.1);
});

test("a fit that is not near says so", () => {
  const fit = fitWorkload([replayOf([user(10), ...repeat(3, () => [call(10), result(50_000)]), answer(10)])]);
  expect(withFit(findPreset(), fit).note).toMatch(/That is a loose fit: one figure is \d\d% off\.$/);
});

test("the model is the one behind most requests, and a copy of a log counts once", async () => {
  const log = (model, day) => read(piLog({ model, day }));
  const opus = await log("claude-opus-4-5", 1);
  const fit = fitWorkload([opus, opus, opus, await log("claude-haiku-4-5", 2), await log("claude-haiku-4-5", 3)]);
  expect(fit).toMatchObject({ sessions: 3, model: { name: "claude-haiku-4-5" } });
});

test("the scenario is valid, keeps its policies, and holds rounded numbers and nothing of the log", async () => {
  const fit = fitWorkload([await read(piLog({ model: "MARKER-model" }))]);
  const given = withSetting(findPreset(), "keep", 5000);
  const scenario = withFit({ ...given, events: [{ type: "compact", after: 3 }] }, fit);
  expect(JSON.stringify([fit, scenario])).not.toContain("MARKER");
  expect(readScenario(JSON.parse(JSON.stringify(scenario)))).toEqual(scenario);
  expect(scenario).toMatchObject({ policies: given.policies, events: [], model: { name: "unlisted" } });
  for (const value of Object.values(fit.conversation).filter(Number.isFinite))
    expect(Number(value.toPrecision(2))).toBe(value);
  expect((await runScenario(scenario))[0].error).toBeNull();
});

test.each([[[]], [[replayOf([])]], [[replayOf([user(10), answer(10)])]]])("too little is refused", (replays) => {
  expect(() => fitWorkload(replays)).toThrow("There is too little to fit");
});

test("the system prompt is fitted in the generator's tokens, which the model counts as more", () => {
  const fit = fitWorkload([replayOf(repeat(20, () => [user(600), answer(900)]))]);
  // 10,000 logged tokens, over 1.14 for Opus 4.5, are 8,772: to two digits, 8,800.
  expect([fit.model.scale, fit.conversation.systemTokens]).toEqual([1.14, 8800]);
});
