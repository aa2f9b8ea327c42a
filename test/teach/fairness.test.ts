// The solver here has only a question's words and, where the page shows them, the rows of its walk.
import { expect, test } from "vitest";
import { POLICIES } from "../../sim/scenario/policies.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { walkOf } from "../../sim/teach/lessons/walk.ts";
import { ask, askOrTell, KIND_NAMES } from "../../sim/teach/questions/ask.ts";
import { factsAtStake } from "../../sim/teach/questions/fact.ts";
import { problemOf } from "../../sim/teach/questions/practice.ts";
import { compactionAt, roleAt } from "../../sim/teach/questions/question.ts";

const numberIn = (text) => Number(text?.replaceAll(",", ""));
const after = (text, words) => numberIn(new RegExp(`${words} \\**([\\d,]+)`).exec(text)?.[1]) || 0;

function secondsAfter(text, words) {
  const [, amount, unit] = new RegExp(`${words} \\*\\*([\\d,.]+) (\\w+)`).exec(text) ?? [];
  return amount ? numberIn(amount) * { s: 1, min: 60, h: 3600, days: 86_400 }[unit] : Number.POSITIVE_INFINITY;
}

/** The number of the first message kept, from 1; `null` if none is. */
function cutIn(text, shown) {
  const rows =
    shown ??
    [...text.matchAll(/^([\d,]+)\. (.*): \*\*([\d,]+)/gm)].map(([, at, role, size]) => ({
      at: numberIn(at),
      role,
      size: numberIn(size),
    }));
  let keeps = after(text, "messages?,");
  const sums = rows
    .toReversed()
    .map(({ size }) => (keeps += size))
    .reverse();
  const from = (start, role) => rows.slice(start).find((row) => role.test(row.role));
  const lastAnswer = rows.findLast(({ role }) => /assistant/.test(role));
  if (text.includes("walk back until"))
    return (
      from(
        sums.findLastIndex((sum) => sum >= after(text, "until")),
        /user|assistant/,
      ) ?? lastAnswer
    ).at;
  if (text.includes("what fits in"))
    return from(
      sums.findIndex((sum) => sum <= after(text, "fits in")),
      /user|assistant/,
    ).at;
  if (text.includes("the last step")) return lastAnswer.at;
  if (text.includes("no recent work")) return /user/.test(rows.at(-1).role) ? rows.at(-1).at : null;
  if (text.includes("keep the last")) {
    const place = rows.findIndex(({ at }) => at === after(text, "It holds") - after(text, "keep the last") + 1);
    return (
      text.includes("moves back")
        ? rows.slice(0, place + 1).findLast(({ role }) => !/result/.test(role))
        : from(place, /user|assistant/)
    ).at;
  }
  const budget = (numberIn(/(\d+)%/.exec(text)[1]) / 100) * after(text, "estimates them at");
  return from(
    sums.findIndex((sum) => sum <= budget),
    /user/,
  ).at;
}

/** Each gives the start of the choice that it would pick. */
const SOLVERS = {
  trigger(text) {
    const line = after(text, "threshold is") || after(text, "window is") - after(text, "reserve is");
    const sent = after(text, "request sent");
    const count = sent + after(text, "adds?");
    const total = count + after(text, "user sends");
    const isEach = text.includes("before each request");
    const isChecked =
      isEach ||
      (text.includes("final answer adds") ? /after a turn's|just before a user/ : /after each batch/).test(text);
    const seen = text.includes("only what the provider") ? sent + after(text, "answer of") : isEach ? total : count;
    return isChecked && seen > line ? "Yes" : total > line ? "No: it passes" : "No: the count";
  },
  cut(text, rows) {
    const first = cutIn(text, rows);
    return first === null ? "At the very end" : `Before message ${first.toLocaleString("en-US")}.`;
  },
  split(text, rows) {
    const first = cutIn(text, rows);
    return (rows ? /user/.test(rows[first - 1].role) : text.includes(`\n${first.toLocaleString("en-US")}. a user`))
      ? "No"
      : "Yes";
  },
  cache(text) {
    if (secondsAfter(text, "goes out") > secondsAfter(text, "lasts") || /Switch|Reset/.test(text)) return "Nothing";
    return !text.includes("compaction") ? "All" : text.includes("holds no prefix") ? "Nothing" : "Only the system";
  },
  fact(text, rows) {
    const place = after(text, "is in message");
    const first = rows ? cutIn(text, rows) : after(text, "It keeps message") || Number.POSITIVE_INFINITY;
    if (text.includes("project rules") || text.includes("holds on to that one") || place >= first) return "Yes";
    const isCutOff = text.includes("the first **") && after(text, "at character") > after(text, "the first");
    return text.includes("No summary") || isCutOff || place < after(text, "nothing before message") ? "No" : "Perhaps";
  },
};

function offered(run, asked) {
  try {
    return ask(run, asked);
  } catch (error) {
    if (error.name !== "InputError") throw error;
    return null;
  }
}

const SET_UPS = [
  { conversation: { turns: 14 }, model: { name: "claude-opus-4-5", window: 60_000 } },
  { conversation: { turns: 14, seed: "2" }, model: { name: "gpt-5.5", window: 48_000 } },
  { conversation: { turns: 16, seed: "3", idle: 6 }, model: { name: "claude-opus-5-5", window: 100_000 } },
];
const asked = new Map();

test.each(POLICIES)("every question about $name leads to its marked answer", async ({ name }) => {
  for (const setUp of SET_UPS) {
    const [run] = await runScenario(readScenario({ ...setUp, policies: [name] }));
    const near = (step) => run.steps.slice(step, step + 2).some(({ type }) => type !== "request");
    const steps = [...run.steps.keys()].filter((step) => step % 5 === 0 || near(step)).slice(0, 90);
    for (const [step, kind] of steps.flatMap((each) => KIND_NAMES.map((other) => [each, other]))) {
      const isCompaction = run.steps[step].type === "compaction";
      if (!isCompaction && !["trigger", "cache"].includes(kind)) continue;
      for (const fact of kind === "fact" ? factsAtStake(run, step).slice(-4) : [undefined]) {
        const page = offered(run, { kind, step, fact });
        if (!page) continue;
        const compaction = page.show.includes("walk") && compactionAt(run, step);
        const walk = compaction ? walkOf(run, compaction) : null;
        const rows = walk?.map(({ estimate, position }, row) => ({
          at: row + 1,
          size: estimate,
          role: roleAt(run, position),
        }));
        const marked =
          page.predict.choices?.find(({ right }) => right).text ??
          `Before message ${walk.findIndex(({ position }) => position === compaction.firstKeptAt) + 1}`;
        const solved = SOLVERS[kind](page.text, rows);
        expect(`${marked}.`.slice(0, solved.length), `${kind} at ${step}: ${page.text}`).toBe(solved);
        expect(page.text).not.toContain("add **0**");
        asked.set(`${name} ${kind}`, true);
      }
    }
  }
});

test("every kind is still offered for the agents, where it makes sense", () => {
  const wanted = ["pi", "claude-code", "gemini-cli", "opencode", "codex"].flatMap((name) =>
    KIND_NAMES.map((kind) => `${name} ${kind}`),
  );
  expect(wanted.filter((each) => !asked.has(each) && each !== "codex split")).toEqual([]);
});

test("a stored question that is not fair opens, and marks nobody", async () => {
  const [run] = await runScenario(readScenario({ policies: ["claude-code"] }));
  const step = run.steps.findIndex(({ type }) => type === "compaction");
  expect(offered(run, { kind: "cut", step })).toBeNull();
  expect(askOrTell(run, { kind: "cut", step })).toEqual({
    title: "Where is the cut?",
    text: expect.stringContaining("not marked"),
    at: "compaction 1",
  });
});

test("an explanation gives one count", () => {
  for (let count = 0; count < 150; count += 5) {
    const [{ predict }] = problemOf("s2", { level: 4, count }).steps;
    const told = /(?:counts |^)([\d,]+)(?:,| >)/.exec(predict.reveal.text)?.[1];
    if (told) expect(predict.choices.find(({ why }) => why).why).toContain(told);
  }
});
