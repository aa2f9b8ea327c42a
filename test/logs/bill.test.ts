import { expect, test } from "vitest";
import { gatherSessions } from "../../sim/agents/session-files.ts";
import { MODELS } from "../../sim/engine/provider/catalog.ts";
import { listedModel } from "../../sim/engine/provider/listed-models.ts";
import { impliedPrices } from "../../sim/logs/implied-prices.ts";
import { damageIn } from "../../sim/logs/notes.ts";
import { tariffOfLog } from "../../sim/scenario/replay/tariff.ts";
import { replayOf } from "./helpers.ts";
import { piLog } from "./pi-log.ts";

const tariff = tariffOfLog(await replayOf(piLog()));
const call = (model, usage) => ({ input: 0, cacheRead: 0, cacheWrite: 0, output: 0, cost: null, model, ...usage });

test.each([
  "claude-haiku-4-5-20251001",
  "anthropic/claude-haiku-4.5",
  "us.anthropic.claude-haiku-4-5-20251001-v1:0",
  "claude-haiku-4-5@20251001",
])("%s is Haiku 4.5", (id) => {
  expect(listedModel(id)).toMatchObject({ name: "claude-haiku-4-5", input: 1, output: 5 });
});

test.each(["gpt-5.5-mini", "gpt-5.55", "claude-opus", "my-claude-opus-4-5", "constructor", ""])(
  "%j is not taken for a model with a like name",
  (id) => expect(listedModel(id)).toBeNull(),
);

test("the list does not change a preset's figures", () => {
  for (const { name, model } of MODELS.filter(({ model }) => model.prefillRate === 0))
    expect(listedModel(name), name).toEqual(model);
});

test("a call is priced by its own model, cache lifetime and tier", () => {
  const writes = { cacheWrite: 100_000, cacheWrite1h: 40_000 };
  expect(tariff.costOf(call("claude-haiku-4-5", writes))).toBeCloseTo(0.06 * 1.25 + 0.04 * 2, 9);
  expect(tariff.costOf(call("gpt-5.4", { input: 272_000, output: 1000 }))).toBeCloseTo(0.272 * 2.5 + 0.015, 9);
  expect(tariff.costOf(call("gpt-5.4", { input: 300_000, output: 1000 }))).toBeCloseTo(0.3 * 5 + 0.0225, 9);
  expect(tariff.costOf(call("unheard-of", { input: 1000 }))).toBeNull();
});

test("a null output is named and leaves the bill unknown, and a null cache count is nothing", async () => {
  const lost = await replayOf(piLog().replace('"output":100', '"output":null'));
  expect([tariffOfLog(lost).bill.cost, damageIn(lost)]).toEqual([null, [expect.stringContaining("output is null")]]);
  const unused = await replayOf(piLog().replace('"cacheRead":0', '"cacheRead":null'));
  expect(tariffOfLog(unused).bill.cost).toBeCloseTo(1.095, 9);
});

test("a session that repeats an earlier one's calls still counts its skipped lines", async () => {
  const resumed = `${piLog().replace('"id":"MARKER",', '"id":"resumed",')}\noops\noops\n`;
  const [, { replay }] = gatherSessions([
    { file: "a.jsonl", replay: await replayOf(piLog()) },
    { file: "b.jsonl", replay: await replayOf(resumed) },
  ]);
  expect(replay.totals).toMatchObject({ requests: 0, skippedLines: 2 });
  expect(damageIn(replay)).toContainEqual(expect.stringContaining("Skipped 2 lines"));
});

test("a logged cost wins, zero included", () => {
  const costs = [0, 7].map((cost) => tariff.costOf(call("claude-opus-4-5", { input: 1000, cost })));
  expect(costs).toEqual([0, 7]);
});

test("an unlisted model's prices are solved from its logged costs, if one set explains them all", () => {
  const paid = (input, output, cost) => call("own", { input, output, cost: cost / 1e6 });
  const calls = [paid(1000, 100, 2800), paid(500, 300, 3400), paid(200, 10, 480)];
  expect(impliedPrices(calls)).toEqual({ input: 2, output: 8, cacheRead: 0, cacheWrite: 0 });
  expect(impliedPrices([...calls, paid(1000, 100, 9000)])).toBeNull();
  expect(impliedPrices(calls.slice(0, 1))).toBeNull();
});

test("a service's discount holds for an hour's cache writes too", () => {
  // A batch is half price: half of $1.25 for five minutes, and half of $2 for an hour.
  const writes = { cacheWrite: 100_000, cacheWrite1h: 40_000, service: "batch" };
  expect(tariff.costOf(call("claude-haiku-4-5", writes))).toBeCloseTo(0.06 * 0.625 + 0.04 * 1, 9);
});

test("a stated total below the list's lowers each call's cost, and one above it raises none", async () => {
  const replay = await replayOf(piLog());
  const costsWith = (statedCost) => {
    const stated = tariffOfLog({ ...replay, recorded: { ...replay.recorded, statedCost } });
    return [stated.bill.cost, stated.costOf(replay.recorded.requests[0])];
  };
  // The calls come to $1.095. The first writes 10,000 tokens at $6.25 and answers 100 at $25, which is $0.065.
  expect(costsWith(1.095 / 2)).toEqual([1.095 / 2, expect.closeTo(0.0325, 9)]);
  expect(costsWith(2)).toEqual([2, expect.closeTo(0.065, 9)]);
});
