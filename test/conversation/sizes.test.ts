import { expect, test } from "vitest";
import { Kind } from "../../sim/conversation/conversation.ts";
import { messageText } from "../../sim/conversation/text.ts";
import { generate, indexes, sum } from "./helpers.ts";

const usual = generate({ turns: 100 });
const charsOf = (conversation, kind) =>
  sum(indexes(conversation, (i) => conversation.kind[i] === kind).map((i) => conversation.chars[i]));

test.each([
  ["resultSize", [Kind.FileRead, Kind.Log, Kind.Output], [Kind.Typed, Kind.Answer]],
  ["answerSize", [Kind.Answer], [Kind.Typed, Kind.FileRead, Kind.Output]],
])("%s scales its own messages and no others", (name, scaled, kept) => {
  const tripled = generate({ turns: 100, [name]: 3 });
  expect(tripled.kind).toEqual(usual.kind);
  for (const kind of scaled) expect(charsOf(tripled, kind) / charsOf(usual, kind)).toBeCloseTo(3, 0);
  for (const kind of kept) expect(charsOf(tripled, kind)).toBe(charsOf(usual, kind));
});

test.each([0, 30])("at %d, a message's text is still as long as its size", (size) => {
  const conversation = generate({ turns: 3, resultSize: size, answerSize: size });
  for (const i of indexes(conversation, (each) => conversation.toolCalls[each] === 0)) {
    const { thinking, text } = messageText(conversation, i);
    expect(thinking.length + text.length).toBe(conversation.chars[i]);
  }
});
