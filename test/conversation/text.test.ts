import { Tiktoken } from "js-tiktoken/lite";
import ranks from "js-tiktoken/ranks/o200k_base";
import { describe, expect, test } from "vitest";
import { emptyColumns, FACT_CATEGORIES, Kind, Role, roleOf } from "../../sim/conversation/conversation.ts";
import { countCorpus } from "../../sim/conversation/corpus/corpus.ts";
import counts from "../../sim/conversation/corpus/counts.generated.json" with { type: "json" };
import { LITERAL, rings } from "../../sim/conversation/corpus/rings.ts";
import { countRuleWords, countScriptedWords, needsTokenizer } from "../../sim/conversation/generate.ts";
import { messageText, systemText } from "../../sim/conversation/text.ts";
import { loadTokenizer } from "../../sim/conversation/tokenizer.ts";
import { generate, indexes, settingsWith, sum } from "./helpers.ts";

// The oracle is js-tiktoken itself on whole texts, not our wrapper.
const encoder = new Tiktoken(ranks);
const tiktoken = (text) => encoder.encode(text, [], []).length;
const countTokens = await loadTokenizer();

function expectSizesToMatchText(conversation) {
  const system = systemText(conversation).text;
  expect(conversation.system).toEqual({ chars: system.length, tokens: tiktoken(system) });
  for (const i of indexes(conversation)) {
    const { text, thinking, calls } = messageText(conversation, i);
    const callParts = calls.flatMap((call) => [call.name, call.arguments]);
    const whole = [thinking, text, ...callParts].join("");
    const [thinkingTokens, argumentTokens] = [tiktoken(thinking), sum(callParts.map(tiktoken))];
    const expected = {
      chars: whole.length,
      tokens: thinkingTokens + tiktoken(text) + argumentTokens,
      thinkingChars: thinking.length,
      thinkingTokens,
      argumentChars: callParts.join("").length,
      argumentTokens,
      lines: whole.split("\n").length,
      bytes: Buffer.byteLength(whole),
      toolCalls: calls.length,
    };
    const actual = Object.fromEntries(Object.keys(expected).map((column) => [column, conversation[column][i]]));
    expect(actual, `message ${i}`).toEqual(expected);
    calls.forEach((call, n) => {
      expect(roleOf(conversation.kind[i + 1 + n])).toBe(Role.ToolResult);
      expect(call.name).toBe(conversation.tools[conversation.tool[i + 1 + n]]);
      expect(JSON.parse(call.arguments).path ?? "").toBe(conversation.files[conversation.file[i + 1 + n]]);
    });
  }
  for (const fact of conversation.facts) {
    const text = fact.message === null ? system : messageText(conversation, fact.message).text;
    expect(text.slice(fact.end - fact.text.length, fact.end)).toBe(fact.text);
  }
}

const STORY = [
  {
    role: "user",
    text: "Why does checkout return 502?",
    facts: [{ category: "constraint", text: "Do not restart it." }],
  },
  { role: "assistant", thinking: "Logs first.", text: "I'll look.", tokens: 300 },
  { role: "toolResult", command: 'grep "502" app.log', text: "ERROR pool exhausted", tokens: 9000 },
  { role: "toolResult", file: 'src/"池".ts', chars: 5001 },
  { role: "assistant" },
  { role: "toolResult", tool: "edit", file: "src/pool.ts", text: "" },
  { role: "toolResult", tool: "write" },
  {
    role: "assistant",
    text: "The pool is too small. <|endoftext|>",
    facts: [{ category: "context", text: "too small" }],
  },
  { role: "user", tokens: 2000 },
];

describe("sizes are those of the text", { timeout: 120_000 }, () => {
  test("the committed counts are fresh; if not, run scripts/count-corpus.ts", () => {
    expect(counts).toEqual(countCorpus(tiktoken));
    expect(sum(Object.values(rings).map((ring) => ring.length))).toBeLessThanOrEqual(LITERAL);
  });

  test.each([
    ["the default", {}],
    ["CJK and pastes", { seed: "2", turns: 12, cjk: 0.5, pastes: 10, systemTokens: 777 }],
    ["plain chat", { turns: 80, toolUse: 0, systemTokens: 15 }],
    ["a scripted story", { turns: 2, messages: STORY, rules: [{ text: "Use tabs" }] }],
  ])("in %s", (_name, changes) => expectSizesToMatchText(generate(changes, countTokens)));

  test.each([0, 15, 300, 4000, 30_001])("a system prompt of %i tokens", (systemTokens) => {
    expect(tiktoken(systemText(generate({ turns: 0, systemTokens })).text)).toBe(systemTokens);
  });
});

test("facts cover every category and place, and each is said once", () => {
  const conversation = generate();
  const { facts } = conversation;
  const everything = [systemText(conversation), ...indexes(conversation).map((i) => messageText(conversation, i))]
    .map((message) => message.text)
    .join("");
  for (const fact of facts) expect(everything.split(fact.text)).toHaveLength(2);
  expect(new Set(facts.map((fact) => fact.category))).toEqual(new Set(FACT_CATEGORIES));
  expect(facts.filter((fact) => fact.message === 0).map((fact) => fact.category)).toEqual(["goal", "constraint"]);
  expect(facts.filter((fact) => fact.message === null)).toHaveLength(3);
  const inLogs = facts.filter((fact) => conversation.kind[fact.message] === Kind.Log);
  expect(new Set(inLogs.map((fact) => fact.end > 2000))).toEqual(new Set([true, false]));
});

test("counted words need no tokenizer and give the same conversation", () => {
  const typed = { turns: 1, messages: STORY, rules: [{ text: "Use tabs" }] };
  const messages = STORY.map((message) => countScriptedWords(message, tiktoken));
  const counted = { turns: 1, messages, rules: [countRuleWords(typed.rules[0], tiktoken)] };
  expect([typed, { ...typed, messages }, counted].map((changes) => needsTokenizer(settingsWith(changes)))).toEqual([
    true,
    true,
    false,
  ]);
  expect(generate(counted)).toEqual(generate(typed, countTokens));
  expect(() => generate(typed)).toThrow(/loadTokenizer/);
});

test("text survives being posted to a worker", () => {
  const conversation = generate({ turns: 2 });
  expect(messageText(structuredClone(conversation), 1)).toEqual(messageText(conversation, 1));
});

test("a trace gets labelled filler of the right length", () => {
  const trace = { ...emptyColumns(3), length: 3, tools: ["", "read"], system: { chars: 20 }, text: { type: "none" } };
  trace.chars[0] = 200;
  trace.thinkingChars[0] = 30;
  trace.argumentChars[0] = 101;
  trace.toolCalls[0] = 2;
  trace.tool[1] = 1;
  const { text, thinking, calls, filler } = messageText(trace, 0);
  expect([filler, text.length, thinking.length]).toEqual([true, 69, 30]);
  expect(calls.map((call) => [call.name, call.name.length + call.arguments.length])).toEqual([
    ["read", 50],
    ["tool", 51],
  ]);
  expect(JSON.parse(calls[0].arguments).filler).toContain("[filler]");
  expect(systemText(trace)).toMatchObject({ text: "[filler] [filler] [f", filler: true });
});

describe("the tokenizer", () => {
  test.each(["", "a  b\n\n  c's\t\t1234567 \n", "x <|endoftext|> y", "连接池已满 😀 é\r\n  /**/", "a   1   ("])(
    "counts %j as js-tiktoken does",
    (text) => {
      expect(countTokens(text)).toBe(tiktoken(text));
    },
  );

  test.each(["a", " ", "池"])("finishes on 100,000 of %j", (character) => {
    expect(countTokens(character.repeat(100_000))).toBeGreaterThan(500);
  });
});
