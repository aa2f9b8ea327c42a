import * as v from "valibot";
import { planTurns } from "../../conversation/turns.ts";
import { formatCount } from "../../format.ts";
import { refuse, within } from "../../input-error.ts";
import { readScenario, type Scenario, withOtherModels } from "../../scenario/scenario.ts";
import { checkVersion, readList, readObject, readText, readWith } from "../../settings/read-values.ts";
import { LESSON_FORMAT, LESSON_VERSION, type Lesson } from "../lessons/lesson.ts";
import type { Runner } from "../lessons/scene.ts";
import { type Asked, askOrTell, KIND_NAMES } from "./ask.ts";

const FORMAT = "cutpoint-exercise";
const VERSION = 1;
export const MOST_QUESTIONS = 20;
export const MOST_LINE_CHARS = 200;
/** A learner's page runs the conversation afresh for every question. */
const MOST_MESSAGES = 100_000;

/** It holds no answers or explanations: the engine makes them again, which keeps its link short. */
export interface Exercise {
  format: typeof FORMAT;
  version: number;
  title: string;
  questions: (Asked & { scenario: Scenario })[];
}

export const NEW_EXERCISE: Exercise = { format: FORMAT, version: VERSION, title: "", questions: [] };

export const isExercise = (json: unknown): boolean => Object(json).format === FORMAT;

const index = (field: string) => {
  const message = `${field} must be a whole number from 0`;
  return v.pipe(v.number(message), v.integer(message), v.minValue(0, message));
};
const askedSchema = v.object(
  {
    kind: v.picklist(KIND_NAMES, `kind must be one of ${KIND_NAMES.join(", ")}`),
    step: index("step"),
    fact: v.optional(index("fact")),
  },
  "a question needs a kind and a step",
);

export function readExercise(raw: unknown): Exercise {
  checkVersion(readObject(raw, "An exercise").version, VERSION, "exercise format");
  const given = readObject(raw, "An exercise", Object.keys(NEW_EXERCISE));
  const questions = readList(given.questions, "questions", MOST_QUESTIONS).map((item, place) => {
    const path = `questions[${place}]`;
    const { text = "", scenario } = readObject(item, path, ["kind", "step", "fact", "text", "scenario"]);
    return {
      ...readWith(askedSchema, item, path),
      text: readText(text, `${path}.text`, MOST_LINE_CHARS),
      // The step that it asks about is counted under the defaults that it was written with.
      scenario: readScenario({ version: 1, ...readObject(scenario, `${path}.scenario`) }),
    };
  });
  return { ...NEW_EXERCISE, title: readText(given.title ?? "", "title", MOST_LINE_CHARS), questions };
}

/** What a question needs of a scenario: the one policy that it is about. */
export function scenarioToAsk(scenario: Scenario, policy: number): Scenario {
  if (planTurns(scenario.conversation).length > MOST_MESSAGES)
    refuse(`A question's conversation may have at most ${formatCount(MOST_MESSAGES)} messages.`);
  return withOtherModels({ ...scenario, title: "", note: "", policies: [scenario.policies[policy]] });
}

export async function lessonOf({ title, questions }: Exercise, run: Runner): Promise<Lesson> {
  if (questions.length === 0) refuse("This exercise has no questions.");
  const steps: Lesson["steps"] = [];
  for (const question of questions) {
    const name = `Question ${steps.length + 1}`;
    await within(name, async () => {
      const scenario = scenarioToAsk(question.scenario, 0);
      // Runs under one title are drawn as before and after.
      steps.push({ ...askOrTell((await run(scenario))[0], question), scenario: { ...scenario, title: name } });
    });
  }
  return { format: LESSON_FORMAT, version: LESSON_VERSION, title: title.trim() || "An exercise", scenario: {}, steps };
}
