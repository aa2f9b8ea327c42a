import { expect, it } from "vitest";
import { pack, unpack } from "../../sim/scenario/packing.ts";
import { POLICIES } from "../../sim/scenario/policies.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { checkLesson } from "../../sim/teach/lessons/check-lesson.ts";
import { fillIn } from "../../sim/teach/lessons/expression.ts";
import { ask, KIND_NAMES } from "../../sim/teach/questions/ask.ts";
import { lessonOf, NEW_EXERCISE, readExercise, scenarioToAsk } from "../../sim/teach/questions/exercise.ts";
import { scenarioWith } from "../support.ts";

const scenario = scenarioToAsk(findPreset(), 0);
const [run] = await runScenario(scenario);
const step = run.steps.indexOf(run.compactions[0]);
const exercise = (questions) => ({ ...NEW_EXERCISE, questions });

it("fits all five kinds in a QR code, and opens them as a lesson that passes its checks", async () => {
  const text = "Think about {this} before you answer.";
  const packed = pack(exercise(KIND_NAMES.map((kind) => ({ kind, step, text, scenario }))));
  expect(packed.length).toBeLessThan(1000);
  const lesson = await lessonOf(readExercise(unpack(packed)), runScenario);
  await checkLesson(lesson, runScenario);
  expect(fillIn(lesson.steps[0].text, null)).toContain(text);
  const answers = lesson.steps.map(({ predict }) => predict.choices.find(({ right }) => right).text);
  expect(answers.slice(0, 2)).toEqual(["Yes", `Before message ${run.compactions[0].firstKeptAt + 1}`]);
});

it.each(POLICIES.map(({ name }) => name))("under %s, has one right answer or a plain reason", async (policy) => {
  const [run] = await runScenario(readScenario({ conversation: { turns: 30 }, policies: [policy] }));
  const cuts = run.compactions.slice(0, 4).map((compaction) => run.steps.indexOf(compaction));
  let asked = 0;
  for (const step of [0, 7, run.steps.length - 1, ...cuts]) {
    for (const kind of KIND_NAMES) {
      let made = null;
      try {
        made = ask(run, { kind, step });
      } catch (error) {
        expect(error.name, error.stack).toBe("InputError");
        continue;
      }
      asked++;
      expect(JSON.stringify(made)).not.toMatch(/undefined|NaN|Infinity/);
      if (made.predict.choices) expect(made.predict.choices.filter(({ right }) => right)).toHaveLength(1);
    }
  }
  expect(asked).toBeGreaterThan(0);
});

it("gives enough of a long conversation to find each cut by hand, and moves the answer about", () => {
  const number = (text) => Number(text.replaceAll(",", ""));
  const places = run.compactions.map((compaction) => {
    const { text, predict } = ask(run, { kind: "cut", step: run.steps.indexOf(compaction) });
    const rows = [...text.matchAll(/^([\d,]+)\. (.*): \*\*([\d,]+)/gm)];
    let [row, sum] = [rows.length, number(/([\d,]+)\*\* estimated tokens in all/.exec(text)[1])];
    while (sum < 20_000) sum += number(rows[--row][3]);
    while (rows[row][2] === "a tool result") row++;
    const place = predict.choices.findIndex(({ right }) => right);
    expect(predict.choices[place].text).toBe(`Before message ${rows[row][1]}`);
    return place;
  });
  expect(new Set(places).size).toBeGreaterThan(2);
});

it("allows for agents that keep older messages, count by estimate or cut in the background", async () => {
  const askOf = async (policy, kind) => {
    const [run] = await runScenario({ ...scenario, policies: readScenario({ policies: [policy] }).policies });
    return ask(run, { kind, step: run.steps.indexOf(run.compactions[0]) }).text;
  };
  expect(await askOf("codex", "fact")).toMatch(/holds on to \d+ older messages of the user's/);
  expect(await askOf("sliding-window", "trigger")).toContain("by its own estimate");
  await expect(askOf("background", "cut")).rejects.toThrow("chosen earlier");
});

it("refuses what it cannot ask, and says where", async () => {
  const open = async (question) => lessonOf(readExercise(exercise([{ scenario, ...question }])), runScenario);
  await expect(open({ kind: "cut", step: 2 })).rejects.toThrow("Question 1: Move the playhead to a compaction.");
  await expect(open({ kind: "cut", step: 1e6 })).rejects.toThrow("no such step");
  await expect(open({ kind: "why", step })).rejects.toThrow("kind must be one of");
  await expect(open({ kind: "cut", step, scenario: { conversation: { turns: 9000 } } })).rejects.toThrow("100,000");
});

it("counts the user's next message in the model's tokens, which can take it over the threshold", async () => {
  const messages = [100, 200, 1000, 200].map((tokens, at) => ({ role: at % 2 ? "assistant" : "user", tokens }));
  const [run] = await runScenario(
    scenarioWith(
      { "model.scale": 2, window: 20_000, reserve: 8000 },
      { conversation: { turns: 0, systemTokens: 5000, messages } },
    ),
  );
  // 2 × (5,000 + 100 + 200) = 10,600 at the check, and 12,604 when sent with its framing, against a threshold of 12,000.
  const { text, predict } = ask(run, { kind: "trigger", step: 0 });
  expect(text).toContain("the user sends **2,004** more");
  expect(predict.choices.find(({ right }) => right).text).toContain("not checked in time");
});

it("says which of a cut's counts are estimates", () => {
  const { keptTokens, keptEstimate } = run.compactions[0];
  const [real, estimate] = [keptTokens, keptEstimate].map((count) => count.toLocaleString("en"));
  expect(ask(run, { kind: "cut", step }).text).toMatch(/estimates them at [\d,]+ tokens.*provider's count/);
  expect(ask(run, { kind: "cache", step }).text).toContain(`${real} tokens unchanged (${estimate} by the agent's`);
});

it("asks across a switch of model in the figures of the request on screen, or says why not", async () => {
  const events = [{ type: "model", after: 20, model: "local-32k" }];
  const [run] = await runScenario(readScenario({ conversation: { turns: 4, resultSize: 0.1 }, events }));
  const step = run.steps.findIndex(({ type }) => type === "event");
  expect(() => ask(run, { kind: "trigger", step })).toThrow("The model changes here");
  // 4,000 tokens of system prompt are 4,560 to Claude, at a scale of 1.14.
  expect(ask(run, { kind: "cache", step }).text).toMatch(/4,560.*lasts \*\*300 s.*Switch to Local model, 32k/s);
  expect(ask(run, { kind: "cache", step: step + 2 }).text).toMatch(/4,000.*never expires/);
});
