import { expect, test } from "vitest";
import { summaryIn } from "../../sim/policy/parts.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { answer, call, repeat, result, runOn, scenarioWith, traceOf, user } from "../support.ts";

const compactingAnswer = (tokens) => answer(tokens, { compactAfter: true });

test("Pi's threshold must be passed, not only reached", () => {
  const compactions = (tokens) =>
    runOn(traceOf(0, [user(tokens - 100), answer(0), user(100), answer(0)]), { keep: 100 }).totals.compactions;
  expect([compactions(183_616), compactions(183_617)]).toEqual([0, 1]);
});

test("generated text gets the model's scale and framing, and the system prompt its scale", () => {
  const messages = [
    { role: "user", tokens: 100 },
    { role: "assistant", tokens: 200 },
    { role: "toolResult", tokens: 300 },
    { role: "assistant", tokens: 50 },
  ];
  const run = runOn(conversationOf(scenarioWith({}, { conversation: { turns: 0, systemTokens: 1000, messages } })));
  expect(run.requests.map(({ promptTokens, output }) => [promptTokens, output])).toEqual([
    [1140 + 114 + 4, 228 + 57],
    [1258 + 285 + 342 + 12, 57],
  ]);
});

test("output is billed as logged even where less of it stays in the context", () => {
  const run = runOn(traceOf(0, [user(100), answer(10, { outputTokens: 900 }), user(0), answer(0)]));
  expect([run.totals.output, run.requests[1].promptTokens]).toEqual([900, 110]);
});

test("an aborted answer is no request, and no check follows it", () => {
  const run = runOn(traceOf(0, [user(100), answer(0), user(190_000), answer(5, { kind: "aborted" })]));
  expect(run.totals).toMatchObject({ requests: 1, compactions: 0, skipped: 0 });
});

test("a cut that keeps nothing is mid-span only while the span is unfinished", () => {
  const oversized = runOn(traceOf(0, [user(100), answer(0), user(250_000), answer(0)]), { "summary-tokens": 100 });
  expect(oversized.compactions).toMatchObject([{ firstKept: null, midTurn: true }]);
  expect(runOn(traceOf(0, [user(100), compactingAnswer(0)]), { "cut.type": "no-tail" }).totals).toMatchObject({
    compactions: 1,
    midSpanCuts: 0,
  });
});

test("a model switch still happens in a failed span, and /compact does not", () => {
  const events = [
    { type: "compact", after: 1 },
    { type: "model", after: 1, model: "claude-opus-5-5" },
  ];
  const run = runOn(traceOf(0, [user(250_000), answer(0), user(0), answer(0)]), { policy: "none" }, { events });
  expect([run.requests.map(({ accepted }) => accepted), run.totals.skipped]).toEqual([[false, true], 0]);
});

test("a result is cut at 2,000 lines, in proportion", () => {
  const run = runOn(traceOf(0, [user(0), call(0), result(4012, { lines: 8000 }), answer(0)]), { "cap.recorded": true });
  expect(run.requests[1].promptTokens).toBe(1012);
});

test("a later summary call is shown the previous summary, and no thinking", () => {
  const turn = [user(1000), answer(500, { thinkingChars: 1200, thinkingTokens: 300, compactAfter: true })];
  const { compactions } = runOn(
    traceOf(
      0,
      repeat(3, () => turn),
    ),
    { keep: 1500 },
  );
  expect(compactions.map(({ calls }) => calls[0].input)).toEqual([300 + 1200, 300 + 1800 + 1200]);
});

test("with only a turn's start to summarize, the previous summary is carried over and grows", () => {
  const trace = traceOf(0, [
    user(1000),
    answer(0),
    user(1000),
    call(500),
    result(100),
    compactingAnswer(500),
    user(10),
    compactingAnswer(0),
  ]);
  const run = runOn(trace, {}, {}, { cut: { find: ({ live }) => ({ firstKept: summaryIn(live.context) ? 1 : 2 }) } });
  expect(run.compactions).toMatchObject([
    { summaryChars: 4 * 1800 },
    { summarized: 0, turnPrefix: 1, summaryChars: 4 * 2300, calls: [{ input: 1300, output: 500 }] },
  ]);
});

test("each chunk of a summary call carries the summary so far", () => {
  const run = runOn(traceOf(0, [user(25_700), answer(0), user(10), answer(0)]), {
    window: 10_000,
    keep: 10_000,
    "guard.onSummaryOverflow": "chunks",
    "summarizer.turnPrefixSize": 0,
    "summarizer.size": 2000,
  });
  expect(run.compactions[0].calls.map(({ input }) => input)).toEqual([10_000, 10_000, 10_000]);
});

test("a summary call costs a local model its whole prefill", () => {
  const run = runOn(traceOf(0, [user(4700), answer(0), user(16), compactingAnswer(0)]), {
    model: "local-32k",
    keep: 16,
  });
  expect(
    run.totals.prefillSeconds -
      runOn(traceOf(0, [user(4700), answer(0), user(16), answer(0)]), { model: "local-32k" }).totals.prefillSeconds,
  ).toBeCloseTo(10, 9);
});

test("a written file is in its call, which masking leaves alone", () => {
  const write = [call(3000), result(50, { kind: "fileWrite", file: 1 })];
  const read = [call(50), result(3000, { kind: "fileRead", file: 1 })];
  const rereads = (first) =>
    runOn(
      traceOf(0, [
        user(0),
        ...first,
        ...repeat(12, () => [call(0), result(10)]),
        call(0),
        result(0, { kind: "fileEdit", file: 1 }),
        answer(0),
      ]),
      { policy: "observation-masking" },
    ).totals.rereads;
  expect([rereads(write), rereads(read)]).toEqual([0, 1]);
});

test("masking keeps the prefix up to the first masked result, the summary included", () => {
  const trace = traceOf(1000, [
    user(5000),
    answer(0),
    user(200),
    compactingAnswer(0),
    user(30),
    call(4),
    result(900),
    call(0),
    result(900),
    answer(0),
  ]);
  const run = runOn(trace, {
    keep: 200,
    "summary-tokens": 700,
    "mask.type": "old-results",
    "mask.protect": 1,
    "model.cache": "block",
    "model.minimum": 0,
  });
  expect(run.requests.at(-1)).toMatchObject({ miss: "pruning", sharedTokens: 1000 + 700 + 234, cacheRead: 1934 });
});

test("a pinned head's entry is read after a compaction, while its last hit keeps it alive", () => {
  const turns = (wait) =>
    traceOf(1000, [
      user(5000),
      answer(0, { seconds: 200 }),
      user(300),
      answer(0, { seconds: wait }),
      user(100),
      compactingAnswer(0),
      user(0),
      answer(0),
    ]);
  const read = (wait) =>
    runOn(turns(wait), { keep: 100, "retain.head": 1, "summary-tokens": 50 }).requests.at(-1).cacheRead;
  // The head's entry was written at 0 and read at 200.
  expect([read(300), read(301)]).toEqual([6000, 0]);
});

test("a model with no room for input is not summarized in chunks", () => {
  const trace = traceOf(0, [user(100), answer(100), user(100), answer(100, { compactAfter: true })]);
  const noRoom = { "model.limit": 4096, "model.requestedOutput": 4096, "model.overflow": "input-and-output" };
  const emptySummary = { "summarizer.size": 0, "summarizer.turnPrefixSize": 0 };
  const run = runOn(trace, { ...noRoom, ...emptySummary, keep: 10, "guard.onSummaryOverflow": "chunks" });
  expect(run.steps.find(({ type }) => type === "skip")).toMatchObject({
    cause: "summary-overflow",
    overflow: { limit: 4096 - 4096 },
  });
});
