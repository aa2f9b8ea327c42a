// What Pi is documented and observed to do when an extension takes over its summary.

import { expect, test } from "vitest";
import { liveAt } from "../../sim/policy/run.ts";
import { answer, call, repeat, result, runOn, traceOf, user } from "../support.ts";
import { example, runCode, turns } from "./support.ts";

const ROOMY = { window: 100_000, keep: 1000 };
const compactAfter = (after) => ({ events: [{ type: "compact", after }] });
const sent = (run, request) => {
  const live = liveAt(run, request);
  return repeat(live.count, (index) => run.ledger.session.messageAt(live.position(index)));
};
// Three turns, a /compact, and a fourth turn. The last 1,000 tokens are the third turn, which starts at message 8.
const compacted = () => runCode(example("supply-summary"), turns(4), ROOMY, compactAfter(11));
const requestAfter = (run) => run.requests[run.compactions[0].afterRequests];

test("a manual compaction stores the extension's summary at Pi's own cut", () => {
  const [compaction, ...others] = compacted().compactions;
  expect(others).toEqual([]);
  expect(compaction).toMatchObject({ reason: "manual", fromHook: true, firstKept: 8 });
  expect(compaction.firstKept).toBe(runOn(turns(4), ROOMY, compactAfter(11)).compactions[0].firstKept);
  expect(compaction.summary.text).toMatch(/^\n\[User\]: \[filler\].*\nChanged: nothing$/s);
});

test("the next prompt lacks the oldest question, keeps the latest, and has the summary as a user message", () => {
  const run = compacted();
  expect(sent(run, requestAfter(run))).toEqual([8, 9, 10, 11, 12]);
  expect(requestAfter(run).context.notes).toMatchObject([{ kind: "summary", role: "user" }]);
});

test("every message is still stored", () => {
  const { ledger, compactions } = compacted();
  expect(compactions[0].stored).toBe(12);
  expect(repeat(ledger.session.length, (position) => ledger.session.messageAt(position))).toEqual(repeat(16, (i) => i));
});

test.each([50, 100, 200, 400, 800, 1500, 2500])("keeping %i tokens parts no result from its call", (keep) => {
  const turn = () => [
    user(40),
    call(30, { toolCalls: 2 }),
    result(400),
    result(300),
    call(30),
    result(200),
    answer(20),
  ];
  const conversation = traceOf(500, repeat(5, turn));
  const run = runCode(example("supply-summary"), conversation, { ...ROOMY, keep }, compactAfter(27));
  const messages = sent(run, requestAfter(run));
  expect(messages[0]).toBeGreaterThan(0);
  expect(liveAt(run, requestAfter(run)).role(0)).not.toBe("toolResult");
  expect(messages).toEqual(repeat(29 - messages[0], (index) => messages[0] + index));
  expect(run.totals.rejected).toBe(0);
});

test("the next request still carries the system prompt and its tools", () => {
  const run = compacted();
  expect(requestAfter(run).promptTokens).toBe(500 + run.compactions[0].summary.tokens + 1100);
});

test("a cancelled /compact stores nothing", () => {
  const run = runCode(example("cancel-manual"), turns(4), ROOMY, compactAfter(11));
  expect(run.steps.filter((step) => step.type === "skip")).toMatchObject([{ reason: "manual", cause: "cancelled" }]);
  expect(run.ledger.session.marks).toEqual([]);
  expect(run.ledger.session.length).toBe(16);
});

test("that handler lets automatic compactions go ahead", () => {
  expect(runCode(example("cancel-manual")).compactions[0]).toMatchObject({ reason: "threshold", fromHook: false });
});

test("continuing from before the compaction sends the originals again", () => {
  const events = [...compactAfter(11).events, { type: "branch", after: 15, to: 7 }];
  const run = runCode(example("supply-summary"), turns(5), ROOMY, { events });
  const request = run.requests.find(({ message }) => message === 17);
  expect(run.compactions).toHaveLength(1);
  expect(sent(run, request)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 16]);
  expect(request.context.notes).toEqual([]);
});

test("on one long span, reading only messagesToSummarize summarizes nothing, and reading both lists does not", () => {
  const span = traceOf(500, [user(100), ...repeat(7, () => [call(100), result(700)]), answer(100)]);
  const [trap, fix] = ["split-turn-trap", "split-turn-fix"].map((name) => runCode(example(name), span).compactions[0]);
  expect(trap).toMatchObject({ isSplitTurn: true, summarized: 0, turnPrefix: 11, summaryChars: 0 });
  expect(fix.summary.text).toMatch(/^\[User\]: .*\[Assistant tool calls\]: bash.*\[Tool result\]: /s);
});
