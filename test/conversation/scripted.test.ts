import * as v from "valibot";
import { expect, test } from "vitest";
import { Kind } from "../../sim/conversation/conversation.ts";
import { scriptedMessageSchema } from "../../sim/conversation/settings.ts";
import { messageText } from "../../sim/conversation/text.ts";
import { InputError } from "../../sim/input-error.ts";
import { generate } from "./helpers.ts";

const OPEN_TURN = [
  { role: "user", tokens: 40 },
  { role: "assistant", tokens: 500, seconds: 9 },
  { role: "toolResult", text: "ERROR pool exhausted", textTokens: 4, tokens: 9000 },
  { role: "toolResult", tool: "read", chars: 12_345 },
];

test("sizes are met exactly and calls are inferred", () => {
  const conversation = generate({ turns: 0, messages: OPEN_TURN });
  expect([...conversation.kind]).toEqual([Kind.Typed, Kind.Answer, Kind.Log, Kind.FileRead]);
  expect([...conversation.tokens.slice(0, 3), conversation.chars[3]]).toEqual([40, 500, 9000, 12_345]);
  expect([...conversation.toolCalls]).toEqual([0, 2, 0, 0]);
  expect(conversation.seconds[1]).toBe(9);
  expect(messageText(conversation, 2).text).toMatch(/^ERROR pool exhausted\n2026-/);
});

test("the generator finishes an open turn, and starts a new one after an answer", () => {
  expect(generate({ turns: 1, messages: OPEN_TURN }).kind[4]).toBe(Kind.Answer);
  expect(generate({ turns: 1, pastes: 0, messages: OPEN_TURN.slice(0, 2) }).kind[2]).toBe(Kind.Typed);
});

test.each([
  [[{ role: "toolResult" }], "Message 1 is a tool result"],
  [[{ role: "assistant" }, { role: "user" }, { role: "toolResult" }], "Message 3 is a tool result"],
])("a result with no answer before it is refused", (messages, message) => {
  expect(() => generate({ messages })).toThrow(InputError);
  expect(() => generate({ messages })).toThrow(message);
});

test.each([
  [{ role: "tool" }, "role must be one of user, assistant, toolResult"],
  [{ text: "hi" }, 'a message needs "role"'],
  ["hi", "a message must be an object"],
  [{ role: "user", txt: "hi" }, 'a message has no field "txt"'],
  [{ role: "user", tokens: 1.5 }, "tokens must be a whole number"],
  [{ role: "user", tokens: 1, chars: 4 }, "not both"],
  [{ role: "user", thinking: "hm" }, "only an assistant message has thinking"],
  [{ role: "assistant", tool: "read" }, "belong on the toolResult"],
  [{ role: "toolResult", tool: "read", command: "ls" }, "has a command"],
  [{ role: "user", facts: [{ category: "wish", text: "x" }] }, "category must be one of goal"],
])("%j is refused with its cause", (message, cause) => {
  expect(v.safeParse(scriptedMessageSchema, message).issues[0].message).toContain(cause);
});
