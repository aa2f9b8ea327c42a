import { expect, test } from "vitest";
import { example, handler, runCode } from "./support.ts";

const summary = (rest) =>
  handler(`return { compaction: { summary: "s", firstKeptEntryId: event.preparation.firstKeptEntryId, ${rest} } };`);

test.each([
  [handler("return { cancle: true };"), "cancle", "cancel"],
  [handler("return { compation: { summary: 's' } };"), "compation", "compaction"],
  [summary("detials: {}"), "detials", "details"],
  [handler("return { compaction: { sumary: 's' } };"), "sumary", "summary"],
  ["export const cut = () => ({ firstKept: 4, reachedat: 2 });", "reachedat", "reachedAt"],
  ["export const cut = () => ({ firstKep: 4 });", "firstKep", "firstKept"],
  ["export const cut = { find: () => 4, rules: () => '' };", "rules", "rule"],
  ["export const trigger = { fires: () => false, treshold: () => 1, seen: 0 };", "treshold", "threshold"],
  ["export const triger = () => true; export const cut = () => 4;", "triger", "trigger"],
  [`${handler("")} pi.on("session_before_compat", () => {});`, "session_before_compat", "session_before_compact"],
])("in %s, %s is named once", (code, name, meant) => {
  expect(runCode(code).code.remarks).toEqual([expect.stringMatching(`"${name}" .* Did you mean "${meant}"\\?$`)]);
});

test("a misspelt result is ignored, as in Pi", () => {
  const { totals } = runCode(handler(""));
  expect(totals.compactions).toBeGreaterThan(0);
  for (const result of ["{ cancle: true }", "{ compation: { summary: 's' } }"])
    expect(runCode(handler(`return ${result};`)).totals).toEqual(totals);
});

test("a field near no other is named with the choices, however much was printed", () => {
  const { code } = runCode(handler("for (let line = 0; line < 300; line++) console.log(line); return { skip: true };"));
  expect(code.output.at(-1)).toBe(
    `Cutpoint: "skip" in the handler's result is ignored. The fields are cancel, compaction.`,
  );
});

test("right names draw no remark", () => {
  for (const code of [
    summary("tokensBefore: 1, details: { a: 1 }, usage: {}"),
    example("own-trigger"),
    example("own-cut"),
  ])
    expect(runCode(code).code.remarks).toEqual([]);
});
