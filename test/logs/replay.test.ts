import { createReadStream, existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { readInput } from "../../sim/agents/read-log.ts";
import { billBasis, billSentence, whatIfSentence } from "../../sim/compare/bill-words.ts";
import { digestOf } from "../../sim/figures/digest.ts";
import { replayToTrace } from "../../sim/logs/trace.ts";
import { unpack } from "../../sim/scenario/packing.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { accuracyOf } from "../../sim/scenario/replay/accuracy.ts";
import { recordedRun } from "../../sim/scenario/replay/as-recorded.ts";
import { windowQuestion, withLoggedModel } from "../../sim/scenario/replay/logged-model.ts";
import { missCosts, recordedMisses } from "../../sim/scenario/replay/misses.ts";
import { simulateSchedule } from "../../sim/scenario/replay/schedule.ts";
import { readTraceField, traceField } from "../../sim/scenario/replay/trace-link.ts";
import { hasRecordedRun, replayedConversation } from "../../sim/scenario/replay/what-if.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { piLog } from "./pi-log.ts";

const read = async (chunks) => (await readInput(chunks)).replay;
const fromText = (text) => read([new TextEncoder().encode(text)]);
const scenarioFor = (replay) => withLoggedModel(findPreset(), replay);
const replay = await fromText(piLog());
const scenario = scenarioFor(replay);

test("the model is preselected with its own prices, and a guessed window is owned up to", async () => {
  expect(withLoggedModel(withSetting(findPreset(), "model", "gpt-5.5"), replay).model.name).toBe("claude-opus-4-5");
  expect(windowQuestion(scenario, replay)).toBeNull();
  const long = { ...replay, totals: { ...replay.totals, peakPromptTokens: 450_000 } };
  expect(scenarioFor(long).model.window).toBe(1_000_000);
  expect(windowQuestion(scenarioFor(long), long)).toContain("1,000,000 is assumed");
  expect(scenarioFor({ ...replay, contextWindow: 121_600 }).model.window).toBe(121_600);
});

test("a log with no cache is replayed without one, and is not said to have hit it", () => {
  const uncached = { input: 9000, cacheRead: 0, cacheWrite: 0 };
  const requests = replay.recorded.requests.map((request) => ({ ...request, ...uncached }));
  const log = { ...replay, recorded: { requests, compactions: [] } };
  expect(scenarioFor(log).model.cache).toBe("none");
  expect(recordedMisses(log).map(({ cause }) => cause)).toEqual(Array(7).fill("no-cache"));
});

test("a /compact that is added to a trace is obeyed by policies, and is no part of the recorded run", async () => {
  const trace = replayToTrace(replay);
  // The log's own compaction follows its fifth answer, which is message 9.
  trace.messages[7].compactAfter = true;
  const edited = await fromText(JSON.stringify(trace));
  expect(recordedRun(scenario, edited).compactions.map(({ at }) => at)).toEqual([9]);
  const [{ compactions }] = await runScenario(withSetting(scenario, "keep", 100), { replay: edited });
  expect(compactions).toMatchObject([{ at: 7, reason: "manual" }]);
});

test("an unlisted model has no bill until it is given prices", async () => {
  const log = await fromText(piLog({ model: "claude-opus-4-5-turbo" }));
  const unpriced = scenarioFor(log);
  expect(billSentence(unpriced, log)).toBe("This session made 7 requests and 1 compaction, and its cost is unknown.");
  expect(billBasis(unpriced, log)).toContain("No price is known for claude-opus-4-5-turbo.");
  const whatIfs = await runScenario(unpriced, { replay: log });
  expect(whatIfSentence(recordedRun(unpriced, log), whatIfs)).toMatch(/would have sent [\d,]+ tokens/);

  const prices = { input: 1, cacheRead: 0.1, cacheWrite: 2, output: 10 };
  const priced = { ...unpriced, model: { ...unpriced.model, ...prices } };
  expect(recordedRun(priced, log).totals.cost).toBeCloseTo((30_000 * 0.1 + 170_000 * 2 + 700 * 10) / 1e6, 9);
});

test("each recorded miss has its cause and its price", () => {
  expect(recordedMisses(replay).map((miss) => miss?.cause)).toEqual([
    "first",
    undefined,
    "expiry",
    "reset",
    "thinking",
    "compaction",
    undefined,
  ]);
  // Each lost token is written at $6.25 in place of being read at $0.50.
  const lost = Object.fromEntries(
    missCosts(scenario, replay).map(({ cause, cost }) => [cause, Math.round((cost / 5.75) * 1e6)]),
  );
  expect(lost).toEqual({ expiry: 20_000, reset: 30_000, thinking: 40_000, compaction: 20_000 });
});

test("the recorded run is the log's own bill, whatever the what-if model is", () => {
  const { totals, compactions } = recordedRun(withSetting(scenario, "model", "local-32k"), replay);
  expect(totals).toMatchObject({
    requests: 7,
    compactions: 1,
    failedSpans: 0,
    cacheRead: 30_000,
    cacheWrite: 170_000,
    output: 700,
  });
  expect(totals.cost).toBeCloseTo((30_000 * 0.5 + 170_000 * 6.25 + 700 * 25) / 1e6, 9);
  expect(compactions).toMatchObject([{ firstKept: 8, afterRequests: 5, promptAfter: 20_000, fromHook: false }]);
});

test("the sentence gives the bill, and the same difference as the runs' totals", async () => {
  expect(billSentence(scenario, replay)).toMatch(
    /^This session cost \$1\.(09|10) in 7 requests and 1 compaction, \$0\.63 of it for 4 cache misses\.$/,
  );
  const whatIfs = await runScenario(withSetting(withSetting(scenario, "reserve", 175_000), "keep", 200), { replay });
  const { cost } = whatIfs[0].totals;
  const change = `${Math.round(Math.abs(cost / 1.095 - 1) * 100)}% ${cost < 1.095 ? "less" : "more"}`;
  expect(whatIfSentence(recordedRun(scenario, replay), whatIfs)).toContain(`cost $${cost.toFixed(2)} (${change}`);
});

test("a policy that compacts where the log did comes to the log's bill, though the log omits the summary call", () => {
  const { totals } = simulateSchedule(replay, scenario.model, replayedConversation(replay, scenario));
  expect(totals.summaryCost).toBeGreaterThan(0.1);
  expect(totals.otherCost).toBe(-totals.summaryCost);
});

test("a difference smaller than the doubt about summary calls is called uncertain", () => {
  const recorded = recordedRun(scenario, replay);
  const costing = (cost) => ({ ...recorded, totals: { ...recorded.totals, cost, summaryCost: 0.2 } });
  const exact = { ...recorded, simulatorError: 0 };
  expect(whatIfSentence(exact, [costing(1.095)])).toContain("would have changed nothing");
  expect(whatIfSentence(exact, [costing(1.04)])).toContain("(5% less, which is within the uncertainty)");
  expect(whatIfSentence(exact, [costing(0.876)])).toContain("(20% less).");
});

test("what-if runs meet the log's resets unless that is switched off", async () => {
  const misses = async (carried) => {
    const [run] = await runScenario(withSetting(scenario, "assume.loggedResets", carried), { replay });
    return run.requests.slice(0, 5).map(({ miss }) => miss);
  };
  expect(await misses(true)).toEqual(["first", null, "expiry", "reset", "reset"]);
  expect(await misses(false)).toEqual(["first", null, "expiry", null, null]);
});

test("the prediction does not read what it predicts", async () => {
  const other = await fromText(piLog({ promptAfter: 25_000 }));
  const [mine, theirs] = [replay, other].map((log) => accuracyOf(scenario, log).promptsAfter[0]);
  expect([mine.billed, theirs.billed]).toEqual([20_000, 25_000]);
  expect(theirs.simulated).toBe(mine.simulated);
  // Not told of the two resets, the simulator reads the 30,000 and 40,000 tokens that they lost.
  const { simulated, billed } = accuracyOf(scenario, replay).cacheRead;
  expect(simulated - billed).toBeGreaterThan(70_000);
});

test("a trace in a link gives the log's results, and holds none of its words", async () => {
  const marked = await fromText(piLog({ model: "acme/MARKER-tuned" }));
  const packed = traceField(marked);
  expect(piLog()).toContain("MARKER");
  expect(JSON.stringify(unpack(packed))).not.toMatch(/marker|acme/i);
  const results = async (log) => [
    recordedRun(scenario, log).totals,
    digestOf(await runScenario(scenario, { replay: log })),
  ];
  expect(await results(readTraceField(traceField(replay)))).toEqual(await results(replay));
});

test("a trace without usage has no recorded run", async () => {
  expect(hasRecordedRun(replay)).toBe(true);
  expect(hasRecordedRun(await fromText('[{"role":"user","content":"a"},{"role":"assistant","content":"b"}]'))).toBe(
    false,
  );
});

const REAL = "../shared/logs/pi-v1-two-compactions.jsonl";
describe.skipIf(!existsSync(REAL))("a real Pi session (needs ../shared/logs)", () => {
  test("is predicted within 3% after each compaction, 2.5% in cache reads and 1% in cost", async () => {
    const real = await read(createReadStream(REAL));
    const { promptsAfter, cacheRead, costWithResets } = accuracyOf(scenarioFor(real), real);
    const error = ({ simulated, billed }) => Math.abs(simulated / billed - 1);
    expect(promptsAfter.map(({ billed }) => billed)).toEqual([25_739, 28_617]);
    expect([cacheRead.billed, costWithResets.billed.toFixed(2)]).toEqual([54_693_675, "42.60"]);
    expect(Math.max(...promptsAfter.map(error))).toBeLessThan(0.03);
    expect(error(cacheRead)).toBeLessThan(0.025);
    expect(error(costWithResets)).toBeLessThan(0.01);
  });
});
