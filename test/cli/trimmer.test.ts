import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { cutpoint, file, inTurn, json, scratch } from "./command.ts";

const SHORT = ["--turns", "10", "--window", "40k"];
const [LANGCHAIN, AI_SDK] = ["langchain-trim.mjs", "ai-sdk-prune.mjs"].map((name) => resolve("docs/examples", name));
const PI_LOG = resolve("../shared/logs/pi-v1-two-compactions.jsonl");
const codes = (run) => run.warnings.map(({ code }) => code);

test.each([
  ["same.mjs", "export default (messages) => { console.log('noise'); return messages; }"],
  ["same.js", "export default async (messages) => messages"],
  ["same.cjs", "module.exports = (messages) => messages"],
  [
    "same.ts",
    '\uFEFFimport { same } from "./helper.ts";\r\nexport default (messages: object[]): object[] => same(messages);',
  ],
])("%s, which returns its input, gives the requests of none", async (name, source) => {
  file("helper.ts", "export const same = <T>(value: T): T => value;");
  const [none, own] = (await json(["run", ...SHORT, "--policy", "none", "--trimmer", file(name, source)])).runs;
  expect([own.policy, own.requests]).toEqual([name, none.requests]);
});

test("the real trimMessages keeps within its budget and orphans nothing, and does orphan without startOn", async () => {
  const [run] = (await json(["run", "--turns", "10", "--window", "80k", "--trimmer", LANGCHAIN])).runs;
  expect(run.totals).toMatchObject({ rejected: 0, failedSpans: 0 });
  expect(run.totals.peakPromptTokens).toBeGreaterThan(39_000);
  expect(run.totals.peakPromptTokens).toBeLessThanOrEqual(40_000);
  const careless = readFileSync(LANGCHAIN, "utf8")
    .replace(/startOn: .*/, "")
    .replace("@langchain/core/messages", resolve("node_modules/@langchain/core/dist/messages/index.js"));
  const guard = ["run", ...SHORT, "--fail-on", "orphaned-tool-result,policy-error", "--trimmer"];
  expect((await cutpoint([...guard, LANGCHAIN])).status).toBe(0);
  expect(await cutpoint([...guard, file("careless.mjs", careless)])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("[orphaned-tool-result]"),
  });
});

test("the real pruneMessages changes nothing for 20 messages, then keeps pairs whole and breaks the cache", async () => {
  const [none, run] = (await json(["run", "--turns", "10", "--policy", "none", "--trimmer", AI_SDK])).runs;
  const early = ({ requests }) => requests.filter(({ message }) => message !== null && message < 20);
  expect(early(run)).toEqual(early(none));
  expect([run.totals.rejected, codes(run)]).toEqual([0, ["pruning-breaks-cache"]]);
  expect(run.totals.peakPromptTokens).toBeLessThan(none.totals.peakPromptTokens / 2);
});

test.skipIf(!existsSync(PI_LOG))("a real log replays under pi and trimMessages, side by side", async () => {
  const { runs } = await json(["run", "--input", PI_LOG, "--policy", "pi", "--trimmer", LANGCHAIN]);
  expect(runs.map(({ totals }) => [totals.requests - totals.rereads, totals.rejected])).toEqual([
    [471, 0],
    [471, 0],
  ]);
});

test.each([
  ["export default () => { throw new RangeError('mine'); }", "before request 1: The function threw RangeError: mine"],
  ["export default () => new Promise(() => {})", "never settles"],
])("%s is a result, and fails only on request", async (source, cause) => {
  const run = ["run", ...SHORT, "--trimmer", file("faulty.mjs", source)];
  expect(await cutpoint(run)).toMatchObject({ status: 0, stderr: expect.stringContaining(cause) });
  expect((await cutpoint([...run, "--fail-on", "policy-error"])).status).toBe(1);
});

test.each([
  [["--trimmer", "missing.mjs"], "missing.mjs: It cannot be read"],
  [
    ["--trimmer", file("none.mjs", "export const trim = (messages) => messages")],
    "must have a function as its default export",
  ],
  [["--trimmer", file("broken.mjs", "export default (")], "broken.mjs cannot be imported"],
  [["--trimmer", file("lacks.mjs", "import 'no-such-package'; export default (m) => m")], "no-such-package"],
  [["--fail-on", "thrashing,orphaned-results"], 'Did you mean "orphaned-tool-result"?'],
])("%j is bad input", async (args, cause) => {
  const { status, stderr } = await cutpoint(["run", ...SHORT, ...args]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(cause)]);
  expect(stderr).not.toMatch(/\n\s+at /);
});

test("a sweep runs a trimmer on any number of threads, and its link runs it in the sandbox", async () => {
  const trimmer = ["--trimmer", resolve("presets/extensions/own-function.ts"), "--turns", "10"];
  const [one, two] = await inTurn(["1", "2"], (jobs) =>
    json(["sweep", ...trimmer, "--policy", "pi", "--seeds", "3", "--jobs", jobs]),
  );
  expect(two).toEqual(one);
  expect(one.points[1].totals.compactions).toBeGreaterThan(0);
  const link = (await cutpoint(["link", ...trimmer])).stdout.trim();
  expect((await json(["run", link])).digest).toBe((await json(["run", ...trimmer])).digest);
});

test("two modules that read alike stay two, and one that holds a timer still ends", async () => {
  for (const [folder, from] of [
    ["old", 0],
    ["new", 1],
  ]) {
    mkdirSync(join(scratch, folder));
    file(`${folder}/inner.mjs`, `setInterval(() => {}, 1000); export default (messages) => messages.slice(${from});`);
    file(`${folder}/index.mjs`, 'export { default } from "./inner.mjs";');
  }
  const { runs } = await json(["run", "--turns", "2", "--trimmer", "old/index.mjs", "--trimmer", "new/index.mjs"]);
  expect(runs.map(({ policy }) => policy)).toEqual(["old/index.mjs", "new/index.mjs"]);
  expect(runs[0].requests[0].promptTokens - runs[1].requests[0].promptTokens).toBe(4560);
});

test("the manual's trimmer passes, and --fail-on fails one that slides or starves", async () => {
  const sound = /```js trim.mjs\n(.*?)```/s.exec(readFileSync("docs/testing.md", "utf8"))[1];
  expect(await cutpoint(["test", "--trimmer", file("sound.mjs", sound)])).toMatchObject({ status: 0, stderr: "" });
  const guard = (source, ...more) =>
    cutpoint(["run", "--trimmer", file("guarded.mjs", source), "--fail-on", "starved,pruning-breaks-cache", ...more]);
  // It starts to trim late in the run, so only an eighth of the requests miss.
  const slides = `export default ([system, ...rest], { window, countTokens }) => {
    while (countTokens(rest) > 0.8 * window || rest[0].role === "tool") rest = rest.slice(1);
    return [system, ...rest];
  }`;
  expect(await guard(slides, "--turns", "20")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("[pruning-breaks-cache]"),
  });
  expect(await guard("export default (m) => [m[0]]", ...SHORT)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("[starved]"),
  });
});

test("--hook refuses a trimmer, and link refuses one that imports", async () => {
  const same = file("same.mjs", "export default (m) => m");
  expect(await cutpoint(["run", "--policy", "pi", "--hook", same])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("Pass it with --trimmer"),
  });
  const imports = file("imports.mjs", 'import same from "./same.mjs"; export default (m) => same(m)');
  expect(await cutpoint(["link", "--trimmer", imports])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining('"./same.mjs"'),
  });
});

test("whoever sends or runs a trace with code is told that it has no text", async () => {
  const log = file("chat.json", [
    { role: "user", content: "Hello" },
    { role: "assistant", content: "Hi" },
  ]);
  const trimmer = ["--trimmer", file("same.mjs", "export default (m) => m")];
  const [withCode, without] = await inTurn([trimmer, []], (more) => cutpoint(["link", "--input", log, ...more]));
  const runs = await inTurn([[withCode.stdout.trim()], [without.stdout.trim()], ["--input", log, ...trimmer]], (args) =>
    cutpoint(["run", ...args]),
  );
  expect([withCode, without, ...runs].map(({ status, stderr }) => [status, stderr.includes("[filler]")])).toEqual([
    [0, true],
    [0, false],
    [0, true],
    [0, false],
    [0, false],
  ]);
});

test.each([
  ["export default () => new Promise(() => {})", "never settles. The run"],
  ["export default (m, { countTokens }) =>\n  countTokens(5)", "(blamed.mjs:2)"],
])("%s blames no file of Cutpoint's, and a run of no requests has no share of facts", async (source, words) => {
  const { stdout, stderr } = await cutpoint(["run", ...SHORT, "--trimmer", file("blamed.mjs", source)]);
  expect(stderr).toContain(words);
  expect(stdout).toMatch(/stops with an error +– /);
});

test("a failed test says why once, with --csv too", async () => {
  const thrashes = `export default ([system, ...rest], { summarize }) => rest.length < 4 ? [system, ...rest] : [
    system,
    { role: "user", content: summarize(rest.slice(-6)) },
    ...rest.slice(rest.findLastIndex(({ role }) => role !== "tool")),
  ]`;
  const args = ["test", "--trimmer", file("thrashes.mjs", thrashes), "--turns", "6", "--fail-on", "thrashing"];
  const [text, csv] = await inTurn([args, [...args, "--csv"]], cutpoint);
  expect([text.status, text.stdout.match(/\[thrashing]/g)]).toEqual([1, ["[thrashing]"]]);
  expect([csv.status, csv.stderr]).toEqual([1, expect.stringContaining("[thrashing]")]);
});

test("a limit on the bill does not pass on a model that has none", async () => {
  const args = ["test", "--trimmer", file("same.mjs", "export default (all) => all"), "--turns", "1"];
  const local = [...args, "--model", "local-32k", "--window", "1M"];
  const [free, limited] = await inTurn([local, [...local, "--max-cost", "5"]], cutpoint);
  expect([free.status, limited.status]).toEqual([0, 1]);
  expect(limited.stdout).toContain("has no prices, so the limit of $5.00 cannot be checked. [max-cost]");
});

test("a trace that cannot be saved is not said to be unreadable", async () => {
  const args = ["test", "--trimmer", file("same.mjs", "export default (m) => m"), "--save", "nowhere/run.json"];
  expect(await cutpoint(args)).toMatchObject({
    status: 2,
    stderr: "cutpoint: nowhere/run.json: It cannot be written (no such file or directory).\n",
  });
});
