// Answers as versions 1 and 2 stored them, each activity under a key of its own.
import * as v from "valibot";
import { LESSONS } from "../../sim/teach/lessons/catalog.ts";
import type { Answer, Sheet } from "./answers.ts";
import { stored } from "./kept.ts";

const page = v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(10_000));

/** Answers that each name their sheet and page, the newest last. */
function gathered(activity: Sheet["activity"], rows: { name: string; index: number; answer: Answer }[]): Sheet[] {
  return [...new Set(rows.map(({ name }) => name).reverse())].map((name) => {
    const answers: Answer[] = [];
    for (const row of rows) if (row.name === name) answers[row.index] = row.answer;
    return { activity, name, answers: Array.from(answers, (answer) => answer ?? {}) };
  });
}

const READERS: Record<string, (json: unknown) => Sheet[]> = {
  "cutpoint-progress": (json) =>
    Object.entries(v.parse(v.object({ lessons: v.record(v.string(), v.unknown()) }), json).lessons).flatMap(
      ([name, due]) => {
        const length = due === "done" ? LESSONS.find((each) => each.name === name)?.lesson.steps.length : due;
        const answers = v.is(page, length) ? Array.from({ length }, () => ({ passed: true })) : [];
        return answers.length > 0 ? { activity: "lesson", name, answers } : [];
      },
    ),
  "cutpoint-exercise-answers": (json) =>
    gathered(
      "lesson",
      v
        .parse(v.array(v.looseObject({ exercise: v.string(), index: page })), json)
        .map(({ exercise, index, ...answer }) => ({ name: exercise, index, answer })),
    ),
  "cutpoint-practice": (json) =>
    v
      .parse(v.array(v.object({ seed: v.string(), answers: v.array(v.looseObject({})) })), json)
      .map(({ seed, answers }) => ({ activity: "practice", name: seed, answers })),
  "cutpoint-capstone": (json) =>
    gathered(
      "capstone",
      v
        .parse(v.array(v.looseObject({ seed: v.string(), index: page, named: v.string() })), json)
        .map(({ seed, index, named, ...rest }) => ({ name: seed, index, answer: { picked: named, ...rest } })),
    ),
};

export const EARLIER_KEYS = Object.keys(READERS);

export const earlierSheets = (): Sheet[] => EARLIER_KEYS.flatMap((key) => stored(key, READERS[key], []));
