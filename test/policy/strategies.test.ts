import { describe, expect, test } from "vitest";
import { compositionOf } from "../../sim/figures/composition.ts";
import { explainStep } from "../../sim/figures/explain.ts";
import { warningsOf } from "../../sim/figures/warnings/warnings.ts";
import { liveAt } from "../../sim/policy/run.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { answer, call, repeat, result, runOn, scenarioWith, traceOf, user } from "../support.ts";

const NAMES = ["offload", "rolling-summary", "hierarchical", "background", "sub-agents", "drop-thinking"];
/** One turn whose steps are 1,000 tokens and take `seconds` each. */
const steps = (count, seconds = 0) =>
  traceOf(5000, [user(1000), ...repeat(count, () => [call(100), result(900, { seconds })]), answer(100)]);
const prompts = (run) => run.requests.map(({ promptTokens }) => promptTokens);
const words = (run) => run.steps.map((step) => explainStep(run, step)).join("\n");
const noNeeds = { "assume.neededResults": 0 };

test.each(NAMES)("%s finishes the default conversation, re-reading or not", (policy) => {
  for (const rereads of [false, true]) {
    const run = runOn(conversationOf(scenarioWith()), { policy, rereads });
    expect([run.error, run.totals.rejected, run.totals.failedSpans, warningsOf(run)]).toEqual([null, 0, 0, []]);
  }
});

describe("offload", () => {
  test("stubs a large result before it is ever sent, and fetches it if it is needed", () => {
    const trace = traceOf(5000, [user(1000), call(100), result(30_012), answer(100)]);
    const run = runOn(trace, { policy: "offload", ...noNeeds });
    // 120 of 120,048 characters, and 12 tokens of framing.
    expect(run.requests[1]).toMatchObject({ promptTokens: 6100 + 42, miss: null });
    expect(words(run)).toContain("A result of 30,012 tokens goes to a store");
    const needed = runOn(trace, { policy: "offload", "assume.neededResults": 1, rereads: true });
    expect([prompts(needed), needed.totals.lostNeeds]).toEqual([[6000, 6142, 6142 + 75 + 30_012], 0]);
  });

  test("moves old results in batches", () => {
    const run = runOn(steps(100), { policy: "offload", ...noNeeds });
    expect(run.requests.filter(({ miss }) => miss === "pruning").map(({ message }) => message)).toEqual([83, 163]);
  });
});

test("rolling-summary folds ten steps at a time", () => {
  const run = runOn(steps(100), { policy: "rolling-summary", window: 100_000 });
  expect(run.compactions.map(({ firstKept }) => firstKept).slice(0, 3)).toEqual([19, 39, 59]);
  expect(run.totals.peakPromptTokens).toBeLessThan(40_000);
});

test("hierarchical leaves old summaries alone until they pile up", () => {
  const run = runOn(steps(200), {
    policy: "hierarchical",
    window: 50_000,
    reserve: 10_000,
    keep: 5000,
    "strategy.pile": 3,
    "summarizer.size": 1000,
  });
  const levels = run.compactions.map(({ context }) => context.notes.map(({ generation }) => generation).join());
  expect(levels.slice(0, 6)).toEqual(["1", "1,1", "2", "2,1", "2,1,1", "2,2"]);
  expect(run.compactions[2].calls.at(-1).input).toBe(300 + 3 * 1000);
  expect(run.requests[run.compactions[1].afterRequests].sharedTokens).toBe(5000 + 1000);
  expect(words(run)).toContain("Summaries had piled up");
});

describe("background", () => {
  const settings = {
    policy: "background",
    window: 50_000,
    reserve: 5000,
    keep: 10_000,
    "summarizer.turnPrefixSize": 0,
    "summarizer.resultChars": 0,
  };
  // It starts at 40,000, on 25,000 tokens and 300 of instructions. The trigger fires six steps later.
  const SECONDS = 25_300 / 5000 + 1800 / 60;

  test("swaps the summary in when it is ready, and keeps what came meanwhile", () => {
    const run = runOn(steps(45, 10), settings);
    expect([run.totals.waitSeconds, run.totals.summaryCalls]).toEqual([0, 1]);
    expect(run.compactions).toMatchObject([{ promptBefore: 44_000, promptAfter: 5000 + 1800 + 14_000 }]);
    expect(words(run)).toMatch(/started in the background.*is ready/s);
  });

  test("waits for the rest of it if the window fills first", () => {
    expect(runOn(steps(45, 1), settings).totals.waitSeconds).toBeCloseTo(SECONDS - 6, 9);
  });

  test("drops a summary of messages that the session has gone back from", () => {
    const run = runOn(steps(45, 10), settings, { events: [{ type: "branch", after: 70, to: 4 }] });
    expect([run.totals.summaryCalls, run.totals.compactions]).toEqual([1, 0]);
  });
});

test("sub-agents work from a brief, are billed, and leave a report in a parent whose cache is intact", () => {
  const run = runOn(steps(20), { policy: "sub-agents", "strategy.steps": 10, ...noNeeds });
  expect(prompts(run).slice(4, 7)).toEqual([10_000, 5000 + 500 + 1000, 7500]);
  // The parent's five steps, the report and the newest step.
  expect(run.requests[15]).toMatchObject({ promptTokens: 11_000 + 800 + 1000, cacheRead: 10_000 });
  expect(run.compactions[0]).toMatchObject({ summaryChars: 3200, calls: [{ output: 800, cacheRead: 15_500 }] });
  expect(run.context.parent).toBeNull();
  expect(words(run)).toMatch(/A sub-agent takes over.*sub-agent's report/s);
});

test("drop-thinking sends finished turns without it, and pays for the cache from the first", () => {
  const turn = () => [
    user(1000),
    answer(500, { thinkingChars: 1200, thinkingTokens: 300, toolCalls: 1 }),
    result(1000),
    answer(100),
  ];
  const run = runOn(
    traceOf(
      5000,
      repeat(2, () => turn()),
    ),
    { policy: "drop-thinking" },
  );
  expect(run.requests[2]).toMatchObject({ promptTokens: 7600 - 300 + 1000, cacheRead: 6000, miss: "pruning" });
  expect(compositionOf(liveAt(run, run.requests[3])).thinking).toBe(300);
  expect(words(run)).toContain("300 tokens of old thinking are left out.");
});

test.each([1, 0])("a mask that protects %i results and drop-thinking undo nothing of each other", (protect) => {
  const thought = { thinkingChars: 3600, thinkingTokens: 900, toolCalls: 1 };
  const trace = traceOf(
    0,
    repeat(4, () => [user(100), answer(1000, thought), result(500), answer(100)]),
  );
  const mask = { "mask.type": "old-results", "mask.unit": "results", "mask.protect": protect };
  const run = runOn(trace, { "strategy.type": "drop-thinking", ...mask, rereads: false });
  // A masked result keeps 12 tokens of framing and 10 of placeholder. Only the last turn still has its thinking.
  expect(run.requests.at(-1).promptTokens).toBe(3 * (100 + 100 + 22 + 100) + 100 + 1000 + (protect ? 500 : 22));
});

describe("thinking that was left out is not taken off again", () => {
  const turn = (more) => [user(100), answer(1000, { thinkingChars: 3600, thinkingTokens: 900, ...more })];

  test("by a meter that counts no thinking", () => {
    const run = runOn(
      traceOf(
        0,
        repeat(2, () => turn()),
      ),
      { policy: "langchain", "strategy.type": "drop-thinking" },
    );
    // Three messages show 400 characters each.
    expect(run.requests[1].meterTokens).toBe(1200 / 4);
  });

  test("by a cut that weighs none", () => {
    const trace = traceOf(0, [...repeat(3, () => turn()), ...turn({ compactAfter: true })]);
    const run = runOn(trace, { "cut.type": "size-share", "cut.share": 0.6, "strategy.type": "drop-thinking" });
    // The four turns weigh the same, so 60% holds two of them.
    expect(run.compactions).toMatchObject([{ firstKept: 4 }]);
  });
});
