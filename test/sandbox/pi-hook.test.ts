import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PACKED } from "../../scripts/pack-sandbox.ts";
import { messageText } from "../../sim/conversation/text.ts";
import { warningsOf } from "../../sim/figures/warnings/warnings.ts";
import { readTrace } from "../../sim/logs/trace.ts";
import { EXAMPLES } from "../../sim/sandbox/examples.ts";
import { answer, call, result, traceOf, user } from "../support.ts";
import { example, handler, printed, runCode, SMALL, turns } from "./support.ts";

const folder = new URL("../fixtures/pi/", import.meta.url);
const log = (expression) => handler(`const p = event.preparation; console.log(JSON.stringify(${expression}));`);
const supply = (summary, id = "event.preparation.firstKeptEntryId", more = "") =>
  `return { compaction: { summary: ${summary}, firstKeptEntryId: ${id}, ${more} } };`;
const summaryOf = (run) => run.compactions[0].summary.text;

test.each(Object.entries(PACKED).map(([path]) => path))("%s is up to date (scripts/pack-sandbox.ts)", (path) => {
  expect(JSON.parse(readFileSync(new URL(`../../${path}`, import.meta.url), "utf8"))).toEqual(PACKED[path]);
});

test.each(readdirSync(folder))("a handler that keeps Pi's cut does what the real Pi did in %s", (name) => {
  const { settings, trace, expected } = JSON.parse(readFileSync(new URL(name, folder), "utf8"));
  const { summaryTokens, ...sizes } = settings;
  // It reports what it was shown, in the way that the recording did.
  const code = handler(`
    const p = event.preparation;
    const count = (list) => list.filter((message) => message.stopReason !== "error").length;
    if (!event.branchEntries.some((entry) => entry.id === p.firstKeptEntryId)) throw new Error("no such entry");
    const shown = [event.reason, p.tokensBefore, p.isSplitTurn, count(p.messagesToSummarize), count(p.turnPrefixMessages)];
    ${supply(`JSON.stringify(shown).padEnd(${4 * summaryTokens})`)}`);
  const run = runCode(code, readTrace(trace), { ...sizes, "summary-tokens": summaryTokens });
  expect(run.error).toBeNull();
  expect(run.requests).toMatchObject(expected.requests);
  expect(run.compactions).toMatchObject(expected.compactions.map((compaction) => ({ ...compaction, fromHook: true })));
  expect(run.compactions.map(({ summary }) => JSON.parse(summary.text))).toEqual(
    expected.compactions.map((c) => [c.reason, c.tokensBefore, c.isSplitTurn, c.summarized, c.turnPrefix]),
  );
  expect(run.totals.failedSpans).toBe(expected.failedSpans);
});

test.each(EXAMPLES.map(({ name }) => name))("the example %s runs on the default conversation", (name) => {
  const run = runCode(example(name), null, {});
  expect(run.error).toBeNull();
  expect(run.totals.compactions).toBeGreaterThan(0);
  expect(run.totals.failedSpans).toBe(0);
});

const body = supply("String(convertToLlm(event.preparation.messagesToSummarize).length)");
test.each([
  ["a bare snippet", handler(body)],
  ["Pi's package", `import { convertToLlm } from "@earendil-works/pi-coding-agent";\n${handler(body)}`],
  ["its old name", `import { convertToLlm } from "@mariozechner/pi-coding-agent";\n${handler(body)}`],
  ["an async module", `export default async (pi: any) => { await 0; ${handler(body)} }`],
  ["CommonJS", `module.exports = function (pi) { ${handler(body)} };`],
  ["a byte order mark and CRLF", `\uFEFF// note\r\n${handler(body).replaceAll("\n", "\r\n")}`],
  ["other registrations", `pi.registerCommand("x", {}); pi.on("turn_end", () => null.x);\n${handler(body)}`],
])("an extension may be written with %s", (_form, code) => {
  expect(summaryOf(runCode(code))).toBe("12");
});

test("the event has Pi's shape", () => {
  const code = log("{ ...event, branchEntries: 0, preparation: { ...p, fileOps: [...p.fileOps.read] } }");
  const conversation = traceOf(10, [user(2), call(3), result(2), answer(2), user(2), answer(2)]);
  const events = [{ type: "compact", after: 5, instructions: "Be brief" }];
  const text = (words) => ({ type: "text", text: words });
  expect(printed(runCode(code, conversation, { keep: 4, reserve: 99 }, { events }))).toMatchObject([
    {
      type: "session_before_compact",
      reason: "manual",
      customInstructions: "Be brief",
      willRetry: false,
      signal: { aborted: false },
      preparation: {
        firstKeptEntryId: "m4",
        isSplitTurn: false,
        tokensBefore: 23,
        settings: { enabled: true, reserveTokens: 99, keepRecentTokens: 4 },
        turnPrefixMessages: [],
        messagesToSummarize: [
          { role: "user", content: [text("[filler]")] },
          { role: "assistant", content: [text("[fille"), { type: "toolCall", id: "call2", name: "bash" }] },
          { role: "toolResult", toolCallId: "call2", toolName: "bash", content: [text("[filler]")] },
          { role: "assistant", stopReason: "stop" },
        ],
      },
    },
  ]);
});

test("messages have their real text, and results the size that they were capped to", () => {
  const code = handler(supply("JSON.stringify(event.preparation.messagesToSummarize.map((m) => m.content[0]?.text))"));
  const run = runCode(code, null, { "cap.size": 1000, "cap.tools": "", "cap.tailTools": "", window: 60_000 });
  const texts = JSON.parse(summaryOf(run));
  const { session } = run.ledger;
  const { conversation } = run.setup;
  const capped = texts.findIndex((_text, position) => session.chars[position] < conversation.chars[position]);
  expect(texts[0]).toBe(messageText(conversation, 0).text);
  expect(texts[capped]).toBe(messageText(conversation, capped).text.slice(0, session.chars[capped]));
});

test("serializeConversation writes Pi's format", () => {
  const code = `console.log(serializeConversation(convertToLlm([
    { role: "user", content: "Hi" },
    { role: "assistant", content: [{ type: "thinking", thinking: "Hm" }, { type: "text", text: "Yes" },
      { type: "toolCall", name: "read", arguments: { path: "a", limit: 2 } }] },
    { role: "toolResult", content: [{ type: "text", text: "x".repeat(2005) }] },
  ])).replace(/x{2000}/, "…"));`;
  expect(runCode(code).code.output[0]).toBe(
    '[User]: Hi\n\n[Assistant]: Yes\n\n[Assistant tool calls]: read(path="a", limit=2)\n\n[Tool result]: …\n\n[... 5 more characters truncated]',
  );
});

test("branchEntries is the path to the newest entry, with earlier summaries and their details", () => {
  const code = handler(`
    console.log(JSON.stringify([event.preparation.previousSummary,
      event.branchEntries.map((entry) => entry.details ?? entry.id).join(" "),
      event.branchEntries.every((entry, index, all) => entry.parentId === (all[index - 1]?.id ?? null))]));
    ${supply('"Notes"', undefined, 'details: "kept"')}`);
  const compact = (after) => ({ type: "compact", after });
  const events = [compact(7), compact(11), { type: "branch", after: 11, to: 3 }, compact(15)];
  expect(printed(runCode(code, turns(4), { keep: 1000 }, { events }))).toEqual([
    [null, "m0 m1 m2 m3 m4 m5 m6 m7", true],
    ["Notes", "m0 m1 m2 m3 m4 m5 m6 m7 kept m8 m9 m10 m11", true],
    [null, "m0 m1 m2 m3 m12 m13 m14 m15", true],
  ]);
});

test("fileOps inherits from a summary that Pi wrote, and not from a hook's", () => {
  const reads = "console.log(event.preparation.fileOps.read.size);";
  const [inherited, fresh] = [reads, reads + supply('"s"')].map((code) => printed(runCode(handler(code), null, {})));
  expect(inherited[0]).toBe(fresh[0]);
  expect(inherited).toEqual(inherited.toSorted((a, b) => a - b));
  expect(inherited[2]).toBeGreaterThan(fresh[2]);
});

test("a handler can move the cut", () => {
  const lastUser = 'event.branchEntries.findLast((entry) => entry.message?.role === "user").id';
  expect(runCode(handler(supply('"s"', lastUser))).compactions[0]).toMatchObject({ firstKept: 16, summarized: 16 });
});

test("the last handler to answer wins, and a cancel ends the matter", () => {
  expect(summaryOf(runCode([supply('"a"'), supply('"b"'), ""].map(handler).join("\n")))).toBe("b");
  expect(runCode(["return { cancel: true };", "null.x"].map(handler).join("\n"))).toMatchObject({
    error: null,
    compactions: [],
  });
});

const ask = (model, prompt) =>
  handler(`const answer = await ctx.modelRegistry.complete(${model}, { messages: [{ role: "user", content: ${prompt} }] },
    { maxTokens: 100 });
  if (answer.stopReason !== "error") ${supply("answer.content[0].text")}`);
const UNFIXED = { ...SMALL, "summary-tokens": 0 };

test("a call to an unknown model is billed at the conversation's prices, and says so", () => {
  const run = runCode(ask('ctx.modelRegistry.find("x", "mystery")', '"x".repeat(3999)'), turns(5), UNFIXED);
  // 4,000 characters at 1.22 tokens to four; $5 and $25 a million.
  expect(run.compactions[0].calls).toMatchObject([{ model: "claude-opus-4-5", input: 1220, output: 100 }]);
  expect(run.totals.summaryCost).toBeCloseTo((1220 * 5 + 100 * 25) / 1e6, 10);
  expect(summaryOf(run)).toMatch(/^\[Simulated summary/);
  expect(run.code.output).toEqual([expect.stringMatching(/no prices for mystery.*billed as claude-opus-4-5/)]);
});

test("a prompt that is too long gets Pi's kind of error, and costs nothing", () => {
  const run = runCode(ask("ctx.model", '"x".repeat(1e5)'), turns(5), UNFIXED);
  expect(run.compactions[0]).toMatchObject({ fromHook: false });
  expect(run.code.output[0]).toMatch(/prompt was too long/);
});

test("a simulated summary holds the facts that were in its prompt, and no others", () => {
  const run = runCode(example("call-a-model"), null, { "assume.fade": 0 });
  const { facts } = run.setup.conversation;
  const [{ firstKept, calls }] = run.compactions;
  const said = facts.filter(({ message }) => message !== null && run.setup.conversation.kind[message] === 0);
  expect(calls[0].model).toBe("claude-haiku-5-5");
  expect(said[0].message).toBeLessThan(firstKept);
  for (const { text, message } of said) expect(summaryOf(run).includes(text)).toBe(message < firstKept);
});

test("entries are stamped by the clock that Date reads", () => {
  const trace = traceOf(0, [
    user(900),
    answer(900, { seconds: 5 }),
    user(900, { seconds: 60 }),
    answer(900, { seconds: 7, compactAfter: true }),
  ]);
  const ages =
    "event.branchEntries.map((e) => [Date.now() - Date.parse(e.timestamp), Date.now() - e.message.timestamp])";
  expect(printed(runCode(log(ages), trace))).toEqual([[72_000, 67_000, 7000, 0].map((age) => [age, age])]);
});

test("a result that was read again is stamped when it came again", () => {
  const trace = traceOf(0, [
    user(100),
    call(100, { seconds: 5 }),
    result(1000, { seconds: 2 }),
    answer(3000, { seconds: 3, compactAfter: true }),
    user(100, { seconds: 60 }),
    answer(3000, { seconds: 4, compactAfter: true }),
  ]);
  const results = 'event.branchEntries.filter((e) => e.message?.role === "toolResult")';
  const code = log(`${results}.map((e) => e.message.timestamp - Date.UTC(2026, 0, 1))`);
  const settings = { "summary-tokens": 200, "cut.type": "no-tail", rereads: true, "assume.bearings": 1000 };
  expect(printed(runCode(code, trace, settings)).at(-1)).toEqual([1000 * (5 + 2), 1000 * (5 + 2 + 3 + 60)]);
});

test("a dialog is accepted, and a method that is not simulated is named", () => {
  const asks = runCode(
    handler('if (!(await ctx.ui.confirm(ctx.ui.theme.fg("dim", "Compact?")))) return { cancel: true };'),
  );
  expect([asks.error, asks.totals.skipped]).toEqual([null, 0]);
  expect(runCode(handler("ctx.getSystemPrompt();")).error).toMatch(/Line 2.*ctx\.getSystemPrompt is not simulated/);
});

test("an overflow after a cancelled compaction is blamed on the extension", () => {
  const [first] = warningsOf(runCode(handler("return { cancel: true };")));
  expect(first.message).toContain("the extension cancelled it");
});

test("an entry is found by its id", () => {
  const found = '["m1", "none"].map((id) => ctx.sessionManager.getEntry(id)?.parentId ?? null)';
  expect(printed(runCode(log(found)))[0]).toEqual(["m0", null]);
});
