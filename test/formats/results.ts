import { readFileSync } from "node:fs";
import { readInput } from "../../sim/agents/read-log.ts";
import { messageText } from "../../sim/conversation/text.ts";
import { digestOf } from "../../sim/figures/digest.ts";
import { factFates } from "../../sim/figures/facts.ts";
import { Hash } from "../../sim/hash.ts";
import { linkFields, readLink } from "../../sim/scenario/link.ts";
import { unpack } from "../../sim/scenario/packing.ts";
import { readTraceField } from "../../sim/scenario/replay/trace-link.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { drawProblem } from "../../sim/teach/capstone/problem.ts";
import { checkLesson } from "../../sim/teach/lessons/check-lesson.ts";
import { fillIn } from "../../sim/teach/lessons/expression.ts";
import { readLesson } from "../../sim/teach/lessons/read-lesson.ts";
import { playStep } from "../../sim/teach/lessons/scene.ts";
import { lessonOf, readExercise } from "../../sim/teach/questions/exercise.ts";
import { problemOf } from "../../sim/teach/questions/practice.ts";

const hashOf = (value) => new Hash().text(JSON.stringify(value)).hex;

/** The digest leaves out the words, the facts and the number of steps, which a link shows too. */
async function shownBy(scenario, replay) {
  const runs = await runScenario(scenario, { replay });
  const { conversation } = runs[0].setup;
  const texts = Array.from({ length: Math.min(200, conversation.length) }, (_, at) => messageText(conversation, at));
  return {
    title: scenario.title,
    digest: digestOf(runs),
    texts: hashOf(texts.map(({ thinking, text }) => [thinking, text])),
    runs: runs.map((run) => {
      const { requests, compactions, cost } = run.totals;
      const facts = hashOf(factFates(run).map(({ state, times, cause }) => [state, times, cause]));
      return `${run.setup.policy.name}: ${run.steps.length} steps, ${requests} requests, ${compactions} compactions, $${cost.toFixed(4)}, facts ${facts}`;
    }),
  };
}

/** A question without its wording, which may improve: where it is asked, and which choice is right. */
async function askedBy(lesson, step) {
  const played = await playStep(lesson, step, { revealed: true }, runScenario);
  const right = step.predict.choices?.findIndex((choice) => choice.right) ?? "the cut";
  return `${step.title} At ${step.at} of ${digestOf(played.runs)}: ${right}`;
}

/** The first problem of each kind at a level. A stored answer is a place among the choices. */
export function practiceOf(seed, level) {
  const lessons = [0, 1, 2, 3, 4].map((count) => problemOf(seed, { level, count }));
  return Promise.all(lessons.map((lesson) => askedBy(lesson, lesson.steps[0])));
}

export function capstoneOf(seed) {
  const problems = [0, 1, 2, 3, 4, 5].map((index) => drawProblem(seed, index));
  return problems.map(({ cause, broken, mend }) => `${cause} in ${digestOf([broken])}: ${JSON.stringify(mend)}`);
}

async function taughtBy(json) {
  if (json.format === "cutpoint-exercise") {
    const lesson = await lessonOf(readExercise(json), runScenario);
    return [lesson.title, ...(await Promise.all(lesson.steps.map((step) => askedBy(lesson, step))))];
  }
  const lesson = readLesson(json);
  await checkLesson(lesson, runScenario);
  const pages = [];
  for (const step of lesson.steps) {
    const played = await playStep(lesson, step, { revealed: true, values: step.challenge?.solution }, runScenario);
    pages.push({ text: fillIn(played.text, played), digest: digestOf(played.runs), step: played.step });
  }
  return pages;
}

/** What a stored file or link shows when it is opened today. */
export async function resultOf(path) {
  const content = readFileSync(path);
  if (path.endsWith(".link")) {
    const { lesson } = linkFields(String(content));
    if (lesson) return taughtBy(unpack(lesson));
    const { scenario, view } = readLink(String(content));
    const { trace, ...fields } = view;
    return { fields, ...(await shownBy(scenario, trace && readTraceField(trace))) };
  }
  const { replay, value } = await readInput([content]);
  if (replay) return { logged: replay.totals, ...(await shownBy(readScenario({}), replay)) };
  return value.format === "cutpoint-scenario" ? shownBy(readScenario(value)) : taughtBy(value);
}
