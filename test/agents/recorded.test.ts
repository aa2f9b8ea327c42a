// The answers are the real packages' own, recorded by `npm run verify:agents -- --record`.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ourGeminiCuts } from "../../scripts/verify-agents/gemini-cli.ts";
import { ourLangChainCuts } from "../../scripts/verify-agents/langchain.ts";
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
