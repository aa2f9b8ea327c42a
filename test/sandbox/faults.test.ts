import { expect, onTestFinished, test, vi } from "vitest";
import { example, handler, printed, runCode, turns } from "./support.ts";

const ENDLESS = /steps in one call/;
const healthy = runCode(example("split-turn-fix")).totals;

test.each([
  ["a syntax error", "\n\nconst = 1;", /^Line 3: SyntaxError/, 3],
  ["a throw while loading", "type A = 1;\nthrow new Error('no');", /^Line 2: Error: no$/, 2],
  ["a throw in a handler", handler("await 0;\nnull.x;"), /^At message 18, after request 9: Line 3: TypeError/, 3],
  ["a throw of a number", handler("throw 3;"), /^At message 18.*threw 3/, null],
  ["another package", 'import fs from "node:fs";\nfs.x;', /"node:fs" is not offered.*serializeConversation/, 1],
  ["another export", 'import { x } from "@earendil-works/pi-ai";\nx();', /x from .* is not offered.*complete/, 2],
  ["a promise that never settles", handler("await new Promise(() => {});"), /never settles/, null],
  ["a bare summary", handler("return { summary: 's' };"), /must be .*compaction/, null],
  ["no summary", handler("return { compaction: {} };"), /summary must be a string, not undefined/, null],
  ["an unknown entry", handler("return { compaction: { summary: '', firstKeptEntryId: 'z' } };"), /no entry/, null],
  ["a cut out of range", "export const cut = () => 99;", /^At message 18.*from 0 to 19, not 99/, null],
  ["a cut of NaN", "export const cut = () => NaN;", /not "NaN"/, null],
  ["a message out of range", "export const cut = ({ live }) =>\n live.role(-1);", /live.role\(-1\) is out of range/, 2],
  ["a trigger with no answer", "export const trigger = () => {};", /true or false, not undefined/, null],
  ["an async trigger", "export const trigger = async () => true;", /cannot be async/, null],
  ["a trigger of the wrong type", "export const trigger = 5;", /must be a function/, null],
  ["recursion", "const f = () => f() + 1;\nf();", /stack overflow/, 1],
])("%s ends the run with its place", (_name, code, message, line) => {
  const run = runCode(code);
  expect(run.error).toMatch(message);
  expect(run.code.errorLine).toBe(line);
});

test("a cut at a message that was already summarized is refused", () => {
  const id = "event.preparation.previousSummary ? 'm0' : event.preparation.firstKeptEntryId";
  expect(runCode(handler(`return { compaction: { summary: "s", firstKeptEntryId: ${id} } };`)).error).toMatch(
    /no longer/,
  );
});

test.each([
  ["while (true) {}", ENDLESS],
  ["for (;;) try { for (;;); } catch {}", ENDLESS],
  ["for (;;) await 0;", ENDLESS],
  ["for (;;) (async () => { for (;;); })();", ENDLESS],
  ["for (let list = []; ; ) list = [...list, 1];", ENDLESS],
  ["for (const text = 'x'.repeat(1e6); ; ) text.slice(1);", ENDLESS],
  ["for (;;) console.log('again');", ENDLESS],
  ["/(a+)+$/.test('a'.repeat(60) + 'b');", ENDLESS],
  ["for (const list = []; ; ) list.push(new ArrayBuffer(2e7));", /more than 128 MB/],
  ["JSON.parse('['.repeat(1e6));", /stack overflow/],
])("%s is stopped, and the next run is unharmed", (body, message) => {
  const run = runCode(handler(body));
  expect(run.error).toMatch(message);
  expect(run.code.output.length).toBeLessThanOrEqual(201);
  expect(runCode(example("split-turn-fix")).totals).toEqual(healthy);
});

test("many abandoned runs leak nothing", () => {
  for (let run = 0; run < 150; run++) expect(runCode("eval('('.repeat(1e5));").error).toMatch(/stack overflow/);
  expect(runCode(example("split-turn-fix")).totals).toEqual(healthy);
});

test("code that is slow in every call runs out too, and always at the same message", () => {
  const code = "export const trigger = () => { for (let i = 0; i < 5e5; i++); return false; };";
  const { error } = runCode(code, turns(200), {});
  expect(error).toMatch(/steps in all/);
  expect(runCode(code, turns(200), {}).error).toBe(error);
});

test("there is no way out, no real clock and no real chance", () => {
  const names = ["fetch", "XMLHttpRequest", "document", "localStorage", "process", "setTimeout", "std", "os"];
  const code = `export const cut = () => 0;
    console.log(${JSON.stringify(names)}.filter((name) => name in globalThis));
    console.log([new Date().toISOString(), new (new Date().constructor)().getHours(), Math.random()]);`;
  expect(printed(runCode(code))).toEqual([[], ["2026-01-01T00:00:00.000Z", 0, 48_271 / 2_147_483_647]]);
});

test("a date that names no zone is in UTC, wherever the code runs", () => {
  const one = ["2026-01-01T01:00", "Jan 1 2026 01:00", "2026-01-01T01:00:00.000Z", "2026-01-01T03:00+02:00"];
  const dates = [...one, "Thu, 01 Jan 2026 01:00:00 GMT", "2026-01-02"];
  const code = `export const cut = () => 0;
    console.log(${JSON.stringify(dates)}.map((text) => [+new Date(text), Date.parse(text)].map((time) => (time - Date.now()) / 3600e3)));`;
  vi.stubEnv("TZ", "Asia/Tokyo");
  onTestFinished(() => void vi.unstubAllEnvs());
  expect(new Date(0).getHours()).toBe(9);
  expect(printed(runCode(code))).toEqual([[...Array(5).fill([1, 1]), [24, 24]]]);
});

test("structuredClone copies sets, maps and dates", () => {
  const code = `export const cut = () => 0;
    const given = { read: new Set(["a.ts"]), sizes: new Map([["a.ts", { lines: 2 }]]), at: new Date(5) };
    const copy = structuredClone(given);
    given.read.clear();
    given.sizes.get("a.ts").lines++;
    console.log([copy.read, copy.sizes, +copy.at]);`;
  expect(printed(runCode(code))).toEqual([[["a.ts"], [["a.ts", { lines: 2 }]], 5]]);
});

test("code that changes nothing says so", () => {
  expect(runCode('pi.on("session_before_compaction", () => {});').code.output).toEqual([
    expect.stringMatching(/"session_before_compaction" is not simulated/),
    expect.stringMatching(/changes nothing/),
  ]);
});

test("a function that is not the default export is told to become it", () => {
  expect(runCode("export function trim(messages) { return messages; }").code.remarks).toEqual([
    expect.stringContaining('add "export default"'),
  ]);
});

test("a trimmer that runs out of steps is told whose limit it is, and the way round", () => {
  const code = "export default (messages, context) => { if (context) for (let i = 0; i < 5e5; i++); return messages; }";
  expect(runCode(code, turns(200), {}).error).toMatch(/sandbox's limit\. Try fewer turns.* --trimmer/);
});
