import { expect, test } from "vitest";
import { lines, replayOf } from "./helpers.ts";
import { openCodeMessages } from "./opencode-session.ts";

test("Gemini CLI's tool tokens are part of the prompt", async () => {
  const tokens = { input: 8000, cached: 6000, tool: 500, output: 20, thoughts: 30 };
  const { totals } = await replayOf(
    lines([
      { projectHash: "p" },
      { id: "u", type: "user", content: [{ text: "Go on" }] },
      { id: "a", type: "gemini", content: "Done", model: "gemini-3-flash-preview", tokens },
    ]),
  );
  expect(totals.usage).toMatchObject({ input: 8000 + 500 - 6000, cacheRead: 6000, output: 20 + 30 });
});

// The answer has 4,000 tokens of input, 50 of output and 10 of reasoning.
test.each([
  [4050, 50],
  [4060, 60],
])("OpenCode's total of %i shows whether its output holds the reasoning already", async (total, output) => {
  const [question, { info, parts }] = openCodeMessages("a");
  const messages = [question, { info: { ...info, tokens: { ...info.tokens, total } }, parts }];
  expect((await replayOf(JSON.stringify({ messages }))).totals.usage.output).toBe(output);
});
