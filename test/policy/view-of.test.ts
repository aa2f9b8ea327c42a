import { expect, test } from "vitest";
import { recentTokensCut } from "../../sim/policy/cuts/recent-tokens.ts";
import { oldResultsMask } from "../../sim/policy/pruners/old-results.ts";
import { reserveTrigger } from "../../sim/policy/triggers/reserve.ts";
import { viewOf } from "../../sim/policy/view-of.ts";
import { defaultsOf } from "../../sim/settings/param.ts";

const made = (block, values) => block.create({ ...defaultsOf(block.params), ...values });
const messages = [
  { role: "user", tokens: 100 },
  { role: "assistant", tokens: 50 },
  { role: "toolResult", tokens: 5000, tool: "bash" },
  { role: "assistant", chars: 800 },
  { role: "user", tokens: 20 },
];
const view = viewOf(messages, { window: 8000, systemTokens: 1000 });

test("a trigger, a cut and a mask can each be tried on five messages", () => {
  expect([1630, 1631].map((reserve) => made(reserveTrigger, { reserve }).fires(view))).toEqual([false, true]);
  expect(made(recentTokensCut, { keep: 1000 }).find(view)).toEqual({ reachedAt: 2, firstKept: 3 });
  const masked = view.live.with(made(oldResultsMask, { protect: 0 }).masked(view));
  expect([masked.chars(2), masked.changeOf(2), masked.changeOf(3)]).toEqual([40, "masked", null]);
});

test("a misspelt role is named", () => {
  expect(() => viewOf([{ role: "tool" }])).toThrow(/messages\[0\].*no role "tool".*toolResult/);
});
