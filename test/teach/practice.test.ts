import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { checkLesson } from "../../sim/teach/lessons/check-lesson.ts";
import { playStep } from "../../sim/teach/lessons/scene.ts";
import { walkOf } from "../../sim/teach/lessons/walk.ts";
import { KIND_NAMES } from "../../sim/teach/questions/ask.ts";
import { problemOf, standingAfter } from "../../sim/teach/questions/practice.ts";
import { MISCONCEPTIONS } from "../../sim/teach/questions/question.ts";

const SEEDS = Array.from({ length: 60 }, (_, seed) => `seed${seed}`);

const after = (text, words) => Number(new RegExp(`${words} \\**([\\d,]+)`).exec(text)?.[1].replaceAll(",", "") ?? 0);

function cutByHand(text, rows) {
  let [row, sum] = [rows.length, 0];
  while (sum < after(text, "until")) sum += rows[--row].size;
  const ahead = rows.findIndex(({ role }, place) => place >= row && role !== "toolResult");
  return ahead >= 0 ? ahead : rows.findLastIndex(({ role }) => role === "assistant");
}

/** A learner who knows the rules, and has only the problem's words and the rows on screen. */
const BY_HAND = {
  trigger(text) {
    const line = after(text, "window is") - after(text, "reserve is");
    const count = after(text, "request sent") + after(text, "adds?");
    const total = count + after(text, "user sends");
    const isChecked = text.includes(text.includes("final answer adds") ? "after a turn's" : "after each batch");
    if ((isChecked && count > line) || (text.includes("before each request") && total > line)) return 0;
    return total > line ? 2 : 1;
  },
  cut: cutByHand,
  split: (text, rows) => Number(rows[cutByHand(text, rows)].role === "user"),
  cache(text) {
    if (/out \*\*\d+ min/.test(text) || after(text, "goes out") > after(text, "lasts") || /Switch/.test(text)) return 0;
    return text.includes("compaction") ? 1 : 3;
  },
  fact(text, rows) {
    if (text.includes("project rules") || after(text, "is in message") > cutByHand(text, rows)) return 0;
    return after(text, "at character") > after(text, "the first") ? 2 : 1;
  },
};

describe.each([1, 2, 3, 4])("level %i", (level) => {
  it.each(KIND_NAMES)("%s: is marked as by hand, and no fixed guess wins", async (kind) => {
    const times = new Map();
    for (const seed of SEEDS) {
      const lesson = problemOf(seed, { level, count: KIND_NAMES.indexOf(kind) });
      const [step] = lesson.steps;
      const { runs, scenario } = await playStep(lesson, step, {}, runScenario);
      const [compaction] = runs[0].compactions;
      for (const { promptBefore, promptAfter } of runs[0].compactions) expect(promptAfter).toBeLessThan(promptBefore);
      const rows = step.show.includes("walk")
        ? walkOf(runs[0], compaction).map(({ estimate, position }) => ({
            size: estimate,
            role: scenario.conversation.messages[position].role,
          }))
        : [];
      const { choices, whys } = step.predict;
      const marked = choices ? choices.findIndex(({ right }) => right) : compaction.firstKeptAt;
      expect(marked, `${seed}: ${step.text}`).toBe(BY_HAND[kind](step.text, rows));
      const wrong = (choices?.map(({ why }) => why) ?? Object.values(whys)).filter((_, place) => place !== marked);
      for (const why of wrong) expect(why).toMatch(/\d|project rules/);
      times.set(marked, (times.get(marked) ?? 0) + 1);
      if (seed === SEEDS[0]) await checkLesson(lesson, runScenario);
    }
    const even = kind === "cut" ? 0.2 : 1 / times.size;
    expect(times.size).toBeGreaterThan(1);
    expect(Math.max(...times.values()) / SEEDS.length).toBeLessThan(even + 0.17);
  });
});

it("rises a level with every five right answers, up to the fourth", () => {
  const right = (count) => Array(count).fill(true);
  expect(standingAfter([...right(4), false, false])).toEqual({ level: 1, count: 6 });
  expect(standingAfter([false, ...right(6)])).toEqual({ level: 2, count: 1 });
  expect(standingAfter(right(40))).toEqual({ level: 4, count: 25 });
});

it("gives a seed the same problem every time, and another seed another", () => {
  const standing = { level: 2, count: 1 };
  expect(problemOf("room", standing)).toEqual(problemOf("room", standing));
  expect(problemOf("hall", standing)).not.toEqual(problemOf("room", standing));
});

it("names each misconception somewhere, in the words of the workshop's table", () => {
  const said = JSON.stringify(Array.from({ length: 60 }, (_, count) => problemOf("room", { level: 3, count })));
  for (const belief of Object.values(MISCONCEPTIONS)) {
    expect(said).toContain(belief);
    expect(readFileSync("docs/workshop.md", "utf8")).toContain(belief);
  }
});
