import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { isAssistant, isResult, isUser } from "../../sim/conversation/conversation.ts";
import { countRuleWords, countScriptedWords, needsTokenizer } from "../../sim/conversation/generate.ts";
import { loadTokenizer } from "../../sim/conversation/tokenizer.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { findLesson, LESSONS, STARTER } from "../../sim/teach/lessons/catalog.ts";
import { checkLesson } from "../../sim/teach/lessons/check-lesson.ts";
import { isTrue } from "../../sim/teach/lessons/expression.ts";
import { isSolved, placesCut, playStep } from "../../sim/teach/lessons/scene.ts";
import { walkOf, whyNotThere } from "../../sim/teach/lessons/walk.ts";

const play = (lesson, step, attempt = {}) => playStep(lesson, step, attempt, runScenario);
const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

test("every lesson file is in the catalogue", () => {
  const files = readdirSync(new URL("../../presets/lessons", import.meta.url));
  expect(files.sort()).toEqual(LESSONS.map(({ name }) => `${name}.json`).sort());
});

describe.each(LESSONS)("$name", ({ lesson }) => {
  test("passes the check that a teacher's lesson must pass", async () => {
    await expect(checkLesson(lesson, runScenario)).resolves.toBeUndefined();
  });

  test("each marked answer is what the engine does, and no other choice is", async () => {
    const steps = lesson.steps.filter(({ predict }) => predict);
    expect(steps.length).toBeGreaterThan(0);
    for (const step of steps) {
      const revealed = await play(lesson, step, { revealed: true });
      for (const { when, right = false } of step.predict.choices ?? [])
        expect(isTrue(when, revealed), when).toBe(right);
    }
  });

  test("its challenge starts unsolved, and its solution solves it", async () => {
    const step = lesson.steps.find(({ challenge }) => challenge);
    expect(isSolved(step.challenge, await play(lesson, step))).toBe(false);
    expect(isSolved(step.challenge, await play(lesson, step, { values: step.challenge.solution }))).toBe(true);
  });

  test("has notes, and words that are counted already, and rightly", async () => {
    const countTokens = await loadTokenizer();
    for (const step of lesson.steps) {
      expect(step.notes, step.title).toBeTruthy();
      const { conversation } = (await play(lesson, step, { revealed: true, values: step.challenge?.solution }))
        .scenario;
      expect(needsTokenizer(conversation)).toBe(false);
      for (const message of conversation.messages) expect(countScriptedWords(message, countTokens)).toEqual(message);
      for (const rule of conversation.rules ?? []) expect(countRuleWords(rule, countTokens)).toEqual(rule);
    }
  });
});

describe("the cuts to place", () => {
  const { lesson } = LESSONS.find(({ name }) => name === "cut");
  const playAll = () =>
    Promise.all(lesson.steps.filter(placesCut).map(async (step) => (await play(lesson, step)).runs[0]));

  test("fall where the sizes on screen put them, added by hand", async () => {
    const runs = await playAll();
    const kept = runs.map((run) =>
      walkOf(run, run.compactions[0])
        .slice(run.compactions[0].firstKeptAt)
        .map(({ estimate }) => estimate),
    );
    expect(kept).toEqual([
      // 17,000 without the first of these, and 23,000 with it.
      [6000, 8000, 1000, 7000, 1000],
      // 24,000 at the result before these, so forward.
      [2000, 10000, 1000],
      // 23,000 at the first result and only results ahead, so back.
      [400, 11000, 12000],
    ]);
  });

  test("tell each wrong guess why", async () => {
    const runs = await playAll();
    const why = (guess) => whyNotThere(runs[1], runs[1].compactions[0], guess);
    expect(why(7)).toBe("");
    expect(why(6)).toMatch(/without the call/);
    expect(why(5)).toMatch(/keeps 24,400 estimated tokens\. The walk back stops before/);
    expect(why(9)).toMatch(/keeps 1,000 estimated tokens\. The walk back goes on/);
  });
});

describe("the rules that the lessons state", () => {
  // So small a window is over its line at every check.
  const everyCheck = () =>
    runScenario(
      readScenario({
        conversation: { turns: 40 },
        policies: [{ extends: "pi", trigger: { reserve: 199_000 }, cut: { keep: 1000 } }],
        model: "claude-opus-4-5",
      }),
    );

  test("Pi checks after a step's last result and after a final answer, and nowhere else", async () => {
    const [{ compactions, ledger }] = await everyCheck();
    const { kind } = ledger.session;
    const places = compactions.map(({ stored }) => {
      if (isResult(kind[stored])) return "among results";
      return isResult(kind[stored - 1]) ? "after a step" : isAssistant(kind[stored - 1]) ? "after an answer" : "other";
    });
    expect(new Set(places)).toEqual(new Set(["after a step", "after an answer"]));
  });

  test("a cut splits a turn unless the first kept message is the user's", async () => {
    const [{ compactions, ledger }] = await everyCheck();
    const pairs = compactions.map(
      ({ firstKeptAt, midTurn }) => `${isUser(ledger.session.kind[firstKeptAt])} ${midTurn}`,
    );
    expect(new Set(pairs)).toEqual(new Set(["true false", "false true"]));
    const cut = findLesson("cut");
    expect((await play(cut, cut.steps[1])).runs[0].compactions[0].midTurn).toBe(true);
  });
});

test("the starter lesson is the manual's example, and passes the check", async () => {
  expect(STARTER).toEqual(JSON.parse(read("docs/lessons.md").split("```json lesson.json")[1].split("```")[0]));
  await expect(checkLesson(STARTER, runScenario)).resolves.toBeUndefined();
});

test("the facilitator's guide gives the lessons' own answers", async () => {
  const expected = [];
  for (const [index, { lesson }] of LESSONS.entries()) {
    for (const step of lesson.steps.filter(({ predict, challenge }) => predict || challenge)) {
      const solution = Object.entries(step.challenge?.solution ?? {}).map(([name, value]) => `${name}: ${value}`);
      const answer = placesCut(step)
        ? `Before row ${(await play(lesson, step)).runs[0].compactions[0].firstKeptAt + 1}`
        : (step.predict?.choices.find(({ right }) => right).text ?? solution.join(", "));
      expected.push(`| ${index + 1} | ${step.title} | ${answer} |`);
    }
  }
  const section = read("docs/workshop.md").split("## Answers")[1].split("\n## ")[0].replace(/ +/g, " ");
  expect(section.split("\n").filter((line) => /^\| \d/.test(line))).toEqual(expected);
});
