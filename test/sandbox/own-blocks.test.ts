import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { runOn } from "../support.ts";
import { example, printed, runCode, SMALL, turns } from "./support.ts";

test("Pi's trigger and cut, written as code, do what the blocks do", () => {
  const code = `
    export const trigger = ({ tokens, window }) => tokens > window - 16384;
    export function cut({ live }) {
      let index = live.count;
      for (let kept = 0; kept < 20000 && index > 0; ) kept += live.estimate(--index);
      while (live.isResult(index)) index++;
      return index;
    }`;
  const own = runCode(code, turns(600), {});
  expect(own.totals.compactions).toBe(3);
  expect(own.totals).toEqual(runOn(turns(600)).totals);
});

test("a trigger and a cut explain themselves", () => {
  const cut =
    "export const cut = { find: ({ live }) => ({ firstKept: live.count, reachedAt: 2 }), rule: () => 'all' };";
  const [compaction] = runCode(example("own-trigger") + cut).compactions;
  expect(compaction).toMatchObject({ why: "4500 > 3600 at turnEnd", threshold: 3600, rule: "all", reachedAt: 2 });
});

test("live describes each message", () => {
  const code = `export const trigger = ({ live, at }) => {
    if (at === 2) console.log([live.count, live.promptTokens, live.role(2), live.tool(2), live.chars(2), live.text(0).length]);
    return false;
  };`;
  expect(printed(runCode(code, turns(1)))).toEqual([[3, 1400, "toolResult", "bash", 2800, 400]]);
});

test("a trigger's quote asks the code's own cut", () => {
  const code = `
    export const trigger = (check) => (check.quote()?.savingPerRequest ?? 0) > 0 && check.live.count === 12;
    export const cut = ({ live }) => Math.max(0, live.count - 4);`;
  expect(runCode(code).compactions[0]).toMatchObject({ at: 11, firstKept: 8 });
});

test("a cut that orphans a result gives a rejected request and a failed span", () => {
  const run = runCode("export const cut = () => 2;", turns(6), SMALL);
  expect(run.error).toBeNull();
  expect(run.requests.find(({ accepted }) => !accepted)).toMatchObject({
    rejection: "orphaned-tool-result",
    failedTurn: true,
  });
  expect(run.totals.failedSpans).toBeGreaterThan(0);
});

test("state lasts for one run", () => {
  const code = "globalThis.checks ??= 0; export const trigger = () => ++globalThis.checks === 6;";
  for (const run of [runCode(code), runCode(code)]) expect(run.compactions[0].at).toBe(11);
});

test.each(["none", "old-results"])("a trigger may read every message at every check, with the mask %s", (mask) => {
  const scan = `export const trigger = ({ live }) => {
    let total = 0;
    for (let index = 0; index < live.count; index++) total += live.tokens(index);
    if (total > live.promptTokens) throw new Error("stale sizes");
    return total > 60000;
  };`;
  const run = runCode(scan, null, { "mask.type": mask });
  expect(run.error).toBeNull();
  expect(run.totals.compactions).toBeGreaterThan(0);
});

test("the code in the manual runs", () => {
  const manual = readFileSync(new URL("../../docs/extensions.md", import.meta.url), "utf8");
  const runs = [...manual.matchAll(/```ts[^\n]*\n(.*?)```/gs)].map(([, code]) => runCode(code, null, {}));
  expect(runs.map(({ error, compactions }) => [error, compactions[0].fromHook])).toEqual([
    [null, true],
    [null, false],
  ]);
});
