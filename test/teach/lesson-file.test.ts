import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { pack, unpack } from "../../sim/scenario/packing.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { LESSONS } from "../../sim/teach/lessons/catalog.ts";
import { checkLesson } from "../../sim/teach/lessons/check-lesson.ts";
import { evaluate, fillIn, isTrue } from "../../sim/teach/lessons/expression.ts";
import { FIGURE_GROUPS } from "../../sim/teach/lessons/figures.ts";
import { LIGHTS } from "../../sim/teach/lessons/lesson.ts";
import { readLesson } from "../../sim/teach/lessons/read-lesson.ts";
import { playStep } from "../../sim/teach/lessons/scene.ts";

const manual = readFileSync(new URL("../../docs/lessons.md", import.meta.url), "utf8");
const example = () => JSON.parse(/```json lesson.json\n(.*?)```/s.exec(manual)[1]);
const open = async (json) => checkLesson(readLesson(json), runScenario);

test("the manual's example is a sound lesson", async () => {
  await expect(open(example())).resolves.toBeUndefined();
});

test("the manual names every part and figure", () => {
  const names = [...LIGHTS, ...Object.values(FIGURE_GROUPS).flatMap(({ fields }) => fields)];
  expect(names.filter((name) => !manual.includes(`\`${name}\``))).toEqual([]);
});

test("a lesson comes back from a link as it was", () => {
  for (const { lesson } of LESSONS) expect(readLesson(unpack(pack(lesson)))).toEqual(lesson);
});

const set = (path, value) => (lesson) => {
  const keys = path.split(".");
  keys.slice(0, -1).reduce((part, key) => part[key], lesson)[keys.at(-1)] = value;
};

test.each([
  ["version", 3, /needs a newer Cutpoint: its lesson format is version 3/],
  ["format", undefined, /not a lesson: it needs "format"/],
  ["steps", [], /at least one step/],
  ["steps", Array(31).fill({}), /31 items; the limit is 30/],
  ["scenario.model", "gpt", /^The lesson, scenario: model: There is no model "gpt"/],
  ["steps.1.titel", "x", /^Step 2: There is no field "titel"\. Did you mean "title"/],
  ["steps.1.text", undefined, /^Step 2 needs "text"/],
  ["steps.1.text", 7, /^Step 2, text must be text/],
  ["steps.0.show", ["strip"], /^Step 1, show\[0\]: .*Did you mean "strips"/],
  ["steps.0.at", "the start", /^Step 1, at cannot be "the start"/],
  ["steps.0.at", "compaction 99", /^Step 1, at: This run has no "compaction 99"/],
  ["steps.0.set", { kep: 1 }, /^Step 1, set: There is no setting "kep"/],
  ["steps.0.text", "{total.cots}", /^Step 1, text: .*Did you mean "cost"/],
  ["steps.0.notes", "{compaction.99.kept}", /^Step 1, notes: This run has no "compaction.99.kept"/],
  ["steps.0.show", ["context"], /^Step 1, show: "context" would give the answer away/],
  ["steps.0.predict.choices", undefined, /^Step 1, show: "strips" would give the answer away/],
  ["steps.0.predict.choices.0.right", true, /^Step 1, predict.choices: Mark exactly one/],
  ["steps.0.predict.choices.1.when", "1 > 2", /^Step 1, predict.choices\[1\].when: .* marked right, but it is false/],
  ["steps.0.predict.choices.0.when", "1 < 2", /^Step 1, predict.choices\[0\].when: .*not marked right, but it is true/],
  ["steps.0.predict.choices.0.when", "total.cost = 2", /^Step 1, predict.choices\[0\].when: .* must compare two/],
  ["steps.1.challenge.controls", ["kep"], /^Step 2, challenge.controls\[0\]: There is no setting "kep"/],
  ["steps.1.challenge.solution", { keep: 1 }, /^Step 2, challenge.solution: There is no control "keep"/],
  ["steps.1.challenge.solution", { reserve: 16384 }, /^Step 2, challenge.solution: It does not meet the goal/],
  ["steps.1.challenge.goals.0.when", "1 < 2", /^Step 2, challenge.goals: They are all met before/],
])("a mistake in %s is named", async (path, value, message) => {
  const lesson = example();
  set(path, value)(lesson);
  await expect(open(lesson)).rejects.toMatchObject({ name: "InputError", message: expect.stringMatching(message) });
});

test("figures are worked out from the run, and written in their unit", async () => {
  const { lesson } = LESSONS[0];
  const played = await playStep(lesson, lesson.steps[0], {}, runScenario);
  // The system prompt is 4,000 tokens, and this model counts 1.14 for each.
  expect(fillIn("{total.system} {{x}} {setting.assume.fade} {compaction.1.kept}", played)).toBe("4,560 {x} 15% –");
  expect(fillIn("{total.cost * 0 + 2} {total.cost / total.cost}", played)).toBe("$2.00 1");
  expect(evaluate("20 - 4 - 2 * 3 + 1k / 100", played).value).toBe(20);
  expect(isTrue("total.system>4,000 and total.compactions == 0", played)).toBe(true);
  expect(isTrue("compaction.1.kept != 0", played)).toBe(false);
});
