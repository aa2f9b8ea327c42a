import { expect, test } from "vitest";
import { readTrace } from "../../sim/logs/trace.ts";
import { liveAt } from "../../sim/policy/run.ts";
import { answer, call, repeat, result, runOn, traceOf, user } from "../support.ts";

const turns = repeat(3, () => [user(1000), call(100), result(900), answer(1000)]);
const story = traceOf(500, [...turns.slice(0, -1), answer(1000, { compactAfter: true }), user(10), answer(10)]);
const small = { keep: 3000, "summary-tokens": 200 };
const withHook = (beforeCompact) => runOn(story, small, {}, { beforeCompact });

test("a before-compact step may cancel, move the cut or supply the summary", () => {
  expect(withHook(() => undefined).compactions).toMatchObject([{ firstKept: 8, fromHook: false }]);
  const cancelled = withHook(() => ({ cancel: true }));
  expect([cancelled.compactions.length, cancelled.ledger.session.marks.length, cancelled.totals.summaryCost]).toEqual([
    0, 0, 0,
  ]);
  expect(withHook(() => ({ firstKept: 5 })).compactions).toMatchObject([
    { firstKept: 5, isSplitTurn: true, summarized: 4, turnPrefix: 1 },
  ]);
  const supplied = withHook(() => ({ summary: "x".repeat(40) }));
  expect(supplied.compactions).toMatchObject([{ fromHook: true, summaryChars: 40, calls: [] }]);
  expect(supplied.requests.at(-1).promptTokens).toBe(500 + 10 + 3000 + 10);
});

test("a cut out of range ends the run with the step named", () => {
  const run = runOn(story, {}, {}, { cut: { find: () => ({ firstKept: 99 }) } });
  expect(run.error).toBe(
    "At message 11, after request 6: The cut is at 99, but it must be a whole number from 0 to 12.",
  );
  expect(run.totals.requests).toBe(6);
});

test("a cut at a tool result gets the request rejected and fails the span", () => {
  const run = runOn(story, {}, {}, { cut: { find: () => ({ firstKept: 2 }) } });
  expect(run.requests.at(-1)).toMatchObject({ accepted: false, rejection: "orphaned-tool-result", failedTurn: true });
  expect(run.totals.failedSpans).toBe(1);
});

test("going back to before a compaction sends the originals, and going back to after it sends the summary", () => {
  const longer = traceOf(500, [
    ...turns.slice(0, -1),
    answer(1000, { compactAfter: true }),
    ...repeat(3, () => [user(10), answer(10)]),
  ]);
  const after = (to) => runOn(longer, small, { events: [{ type: "branch", after: 15, to }] });
  expect(after(7).requests.at(-1).promptTokens).toBe(500 + 6000 + 10);
  expect(after(11).requests.at(-1).promptTokens).toBe(500 + 9000 + 10);
  expect(after(13).requests.at(-1).promptTokens).toBe(500 + 200 + 3000 + 30);
  // A call keeps its result.
  const run = after(5);
  expect(liveAt(run, run.requests.at(-1)).count).toBe(8);
  expect(run.ledger.session.length).toBe(18);
});

test("an edit of a file that has left the context is counted once, and charged only on request", () => {
  const read = [call(100), result(5000, { tool: "read", kind: "fileRead", file: 1 })];
  const edit = [call(100), result(10, { tool: "edit", kind: "fileEdit", file: 1 })];
  const messages = [
    user(10),
    ...read,
    ...edit,
    answer(10),
    user(10),
    answer(10, { compactAfter: true }),
    user(10),
    ...edit,
    ...edit,
    answer(10),
  ];
  const trace = readTrace({ format: "cutpoint-trace", version: 1, system: { chars: 0, tokens: 0 }, messages });
  const settings = { keep: 20, "summary-tokens": 200 };
  expect(runOn(trace, settings).totals).toMatchObject({ rereads: 1, requests: 7 });
  expect(runOn(trace, { keep: 20_000 }).totals.rereads).toBe(0);
  const charged = runOn(trace, { ...settings, rereads: true });
  expect(charged.totals).toMatchObject({ rereads: 1, requests: 8 });
  expect(charged.requests.slice(4, 6)).toMatchObject([
    { message: null, kind: "reread", promptTokens: 230 },
    { message: 9, promptTokens: 230 + 75 + 5000 },
  ]);
});

test("a before-compact step that answers `cancel: false` cancels nothing", () => {
  expect(withHook(() => ({ cancel: false, firstKept: 5 })).compactions).toMatchObject([{ firstKept: 5 }]);
});

test("a trigger's threshold is called as its method when there is a second trigger", () => {
  const trigger = {
    share: 0.25,
    fires: () => false,
    threshold(window) {
      return this.share * window;
    },
  };
  const run = runOn(story, { window: 200_000, "secondTrigger.type": "reserve" }, {}, { trigger });
  expect(run.requests[0].threshold).toBe(50_000);
});

test("asking for a quote leaves the cache as it is", () => {
  const trigger = { fires: (check) => check.quote() === undefined };
  const settings = { model: "deepseek-v4-pro", keep: 3000, "summarizer.type": "live-prefix", "summarizer.kept": false };
  const run = runOn(traceOf(500, turns), settings, {}, { trigger });
  // This cache keeps answers, so each request reads the prompt before it and that one's answer.
  expect(run.requests.map(({ cacheRead }) => cacheRead)).toEqual([0, 1600, 3500, 4600, 6500, 7600]);
});
