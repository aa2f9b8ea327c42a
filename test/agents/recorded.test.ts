// The answers are the real packages' own, recorded by `npm run verify:agents -- --record`.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ourGeminiCuts } from "../../scripts/verify-agents/gemini-cli.ts";
import { ourLangChainCuts } from "../../scripts/verify-agents/langchain.ts";
import { randomCase } from "../../scripts/verify-agents/programs/cases.ts";
import { agreementOf, ourRows } from "../../scripts/verify-agents/programs/compare.ts";
import { randomTrace } from "../../scripts/verify-agents/replay.ts";

test.each([
  ["gemini-cli", ourGeminiCuts],
  ["langchain-messages", (conversation, index) => ourLangChainCuts(conversation, index, "messages")],
  ["langchain-tokens", (conversation, index) => ourLangChainCuts(conversation, index, "tokens")],
])("%s cuts where the real code did", (name, ourCuts) => {
  const { seed, cuts } = JSON.parse(readFileSync(new URL(`../fixtures/agents/${name}.json`, import.meta.url), "utf8"));
  expect(cuts).toHaveLength(360);
  expect(cuts.flat().length).toBeGreaterThan(500);
  expect(cuts.map((_cuts, index) => ourCuts(randomTrace(seed, index), index))).toEqual(cuts);
});

// The conversations that differ, each with the first request that does. docs/verification.md gives the causes.
test.each([
  ["claude-code", { 14: 51, 24: 28 }],
  ["codex", { 9: 47, 13: 42, 19: 30 }],
  ["opencode", { 4: 44, 6: 24, 11: 30, 16: 48, 17: 40, 18: 17, 26: 28 }],
  ["gemini-cli", { 6: 68 }],
])("%s sends what the real program sent, but for the known differences", (agent, known) => {
  const { seed, runs } = JSON.parse(
    readFileSync(new URL(`../fixtures/agents/${agent}-runs.json`, import.meta.url), "utf8"),
  );
  expect(runs).toHaveLength(30);
  expect(runs.flat().filter(([, , , afterSummary]) => afterSummary).length).toBeGreaterThan(90);
  const differences = runs.map((real, index) => [
    index,
    agreementOf(real, ourRows(randomCase(agent, seed, index), real)).differsAt,
  ]);
  expect(Object.fromEntries(differences.filter(([, at]) => at !== null))).toEqual(known);
});
