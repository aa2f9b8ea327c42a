import { describe, expect, test } from "vitest";
import { emptyColumns, Kind, Role, roleOf } from "../../sim/conversation/conversation.ts";
import { messageText } from "../../sim/conversation/text.ts";
import { InputError } from "../../sim/input-error.ts";
import { generate, indexes, sum } from "./helpers.ts";

const COLUMNS = Object.keys(emptyColumns(0));
const PI_CAP = 51_200;
const usual = generate();
const ofKind = (conversation, ...kinds) => indexes(conversation, (i) => kinds.includes(conversation.kind[i]));
const requestsOf = (conversation) => ofKind(conversation, Kind.Answer).length;

test("the default conversation fills a 200k window more than four times", () => {
  const kept = (i) => (roleOf(usual.kind[i]) === Role.ToolResult ? Math.min(1, PI_CAP / usual.bytes[i]) : 1);
  expect(requestsOf(usual)).toBeGreaterThanOrEqual(600);
  expect(sum(indexes(usual).map((i) => usual.tokens[i] * kept(i) * 1.14 + 69 * usual.toolCalls[i]))).toBeGreaterThan(
    900_000,
  );
});

test("a longer conversation starts with the shorter one, and another seed does not", () => {
  const short = generate({ turns: 9 });
  for (const column of COLUMNS) expect(usual[column].slice(0, short.length), column).toEqual(short[column]);
  expect(usual.facts.slice(0, short.facts.length)).toEqual(short.facts);
  for (const i of indexes(short)) expect(messageText(usual, i)).toEqual(messageText(short, i));
  expect(generate({ turns: 9, seed: "2" }).chars).not.toEqual(short.chars);
});

describe("one setting does not reshuffle the rest", () => {
  const USER = [Kind.Typed, Kind.Pasted];
  test.each([
    [{ logVolume: 5 }, "chars", [Kind.Log]],
    [{ pastes: 10, pasteSize: 3 }, "chars", USER],
    [{ idle: 4 }, "seconds", USER],
  ])("%j changes only its own messages", (changes, changed, kinds) => {
    const other = generate(changes);
    const others = indexes(usual, (i) => !kinds.includes(usual.kind[i]));
    // Text is left out: a paste in place of a request keeps the turn on the earlier topic.
    const sizesKept = "pastes" in changes ? others.filter((i) => usual.kind[i] !== Kind.Answer) : others;
    for (const column of COLUMNS) {
      expect(
        sizesKept.map((i) => other[column][i]),
        column,
      ).toEqual(sizesKept.map((i) => usual[column][i]));
    }
    expect(sum(other[changed])).toBeGreaterThan(1.02 * sum(usual[changed]));
  });

  test("CJK keeps the shape and the times, and packs more tokens in a character", () => {
    const cjk = generate({ cjk: 1 });
    for (const column of ["kind", "toolCalls", "tool", "file", "seconds"]) expect(cjk[column]).toEqual(usual[column]);
    expect(sum(cjk.tokens) / sum(cjk.chars)).toBeGreaterThan((1.4 * sum(usual.tokens)) / sum(usual.chars));
  });

  test("span length keeps the user's messages and the order of the calls", () => {
    const long = generate({ spanLength: 2 });
    const userChars = (conversation) => ofKind(conversation, ...USER).map((i) => conversation.chars[i]);
    const tools = (conversation) => conversation.tool.filter(Boolean).slice(0, 500);
    expect(userChars(long)).toEqual(userChars(usual));
    expect(tools(long)).toEqual(tools(usual));
    expect(requestsOf(long)).toBeGreaterThan(1.8 * requestsOf(usual));
  });
});

test("tool use and the shortest span set the steps", () => {
  expect(generate({ turns: 5, toolUse: 0 }).length).toBe(10);
  expect(sum(generate({ toolUse: 3 }).toolCalls)).toBe(3 * sum(usual.toolCalls));
  expect(requestsOf(generate({ turns: 1, spanLength: 0, minSteps: 100 }))).toBe(100);
});

test.each([{ turns: 1_000_000 }, { turns: 100_000 }, { turns: 2, minSteps: 1_000_000 }])(
  "%j is too long",
  (changes) => {
    expect(() => generate(changes)).toThrow(InputError);
  },
);

test("a file is read or written before it is edited, and edited again turns later", () => {
  const known = new Set();
  const editedIn = new Map();
  let turn = 0;
  for (const i of indexes(usual)) {
    const file = usual.file[i];
    if (roleOf(usual.kind[i]) === Role.User) turn++;
    if (usual.kind[i] !== Kind.FileEdit) known.add(file);
    else editedIn.set(file, [...(editedIn.get(file) ?? []), turn]);
    expect(known).toContain(file);
  }
  expect(editedIn.size).toBeGreaterThan(8);
  expect([...editedIn.values()].filter((turns) => turns.at(-1) - turns[0] >= 8).length).toBeGreaterThanOrEqual(5);
});

describe("40 seeds of 200 turns match real sessions", () => {
  const pool = {};
  const add = (measure, value) => {
    pool[measure] ??= [];
    pool[measure].push(value);
  };
  for (let seed = 1; seed <= 40; seed++) {
    const c = generate({ seed: `${seed}`, turns: 200 });
    let [requests, gap] = [0, 0];
    for (const i of indexes(c)) {
      const role = roleOf(c.kind[i]);
      gap += c.seconds[i];
      if (role === Role.User) {
        add("user chars", c.chars[i]);
        if (i > 0) add("idle seconds", c.seconds[i]);
        requests = 0;
      } else if (role === Role.ToolResult) {
        for (const measure of ["result chars", `${c.tools[c.tool[i]]} result chars`])
          add(measure, Math.min(c.chars[i], PI_CAP));
        add("uncapped", c.bytes[i]);
      } else {
        const text = c.chars[i] - c.thinkingChars[i] - c.argumentChars[i];
        if (text) add("text chars", text);
        if (c.thinkingChars[i]) add("thinking chars", c.thinkingChars[i]);
        if (c.toolCalls[i] === 1) add("argument chars", c.argumentChars[i] - c.tools[c.tool[i + 1]].length);
        if (requests++ > 0) add("step seconds", gap);
        if (c.toolCalls[i] === 0) add("requests a turn", requests);
        add("calls", c.toolCalls[i]);
        gap = 0;
      }
    }
  }

  // p10, p50, p90, p99 and the mean. Results and arguments are Pi's rows; the others are those of all agents.
  test.each([
    ["user chars", [14, 83, 436, 5584, 350]],
    ["text chars", [47, 129, 829, 2779, 313]],
    ["thinking chars", [51, 150, 1139, 4576, 480]],
    ["argument chars", [54, 138, 1150, 12_042, 799]],
    ["result chars", [46, 250, 4693, 43_528, 2114]],
    ["bash result chars", [16, 326, 2620, 35_859, 1565]],
    ["read result chars", [110, 2187, 12_522, 49_929, 5249]],
    ["edit result chars", [62, 114, 171, 1435, 162]],
    ["calls", [1, 1, 2, 4, 1.1]],
    ["requests a turn", [1, 5, 30, 102, 11.9]],
    ["step seconds", [3.5, 7.1, 31.4, 333.4, 41.1]],
    ["idle seconds", [15, 120, 1389, 36_105, 1405]],
  ])("%s", (measure, expected) => {
    const sorted = Float64Array.from(pool[measure]).sort();
    const actual = [
      ...[0.1, 0.5, 0.9, 0.99].map((rank) => sorted[Math.ceil(rank * sorted.length) - 1]),
      sum(sorted) / sorted.length,
    ];
    if (process.env.SHOW) console.log(measure, actual.map((a, i) => `${a.toFixed(1)}/${expected[i]}`).join("  "));
    // Text comes in whole lines, so a small size may also be off by 15 characters.
    const slack = measure.endsWith("chars") ? 15 : 0;
    actual.forEach((value, i) => {
      const tolerance = Math.max(slack, expected[i] * (i < 3 ? 0.15 : 0.25));
      expect(Math.abs(value - expected[i]), `figure ${i}: ${value} for ${expected[i]}`).toBeLessThanOrEqual(tolerance);
    });
  });

  test.each([
    ["text", () => pool["text chars"].length, 0.494],
    ["thinking", () => pool["thinking chars"].length, 0.341],
    ["no call", () => pool.calls.filter((calls) => calls === 0).length, 0.081],
    ["several calls", () => pool.calls.filter((calls) => calls > 1).length, 0.117],
  ])("the share of responses with %s", (_name, count, share) => {
    expect(Math.abs(count() / pool.calls.length - share)).toBeLessThan(0.01);
  });

  test("some results pass Pi's cap", () => {
    expect(pool.uncapped.filter((bytes) => bytes > PI_CAP).length / pool.uncapped.length).toBeGreaterThan(0.003);
  });
});
