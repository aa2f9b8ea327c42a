import type { Run } from "../../policy/run.ts";
import { simulate } from "../../policy/run.ts";
import { randomStream } from "../../random.ts";
import { setupOf } from "../../scenario/setup.ts";
import { conversationOf } from "../../scenario/tools.ts";
import { type Change, LESSON_FORMAT, LESSON_VERSION, type Lesson } from "../lessons/lesson.ts";
import { scenarioWith } from "../lessons/scene.ts";
import { ask, KIND_NAMES, type Kind } from "./ask.ts";
import { draftOf } from "./drafts.ts";

export const TOP_LEVEL = 4;
const RIGHT_A_LEVEL = 5;
const MOST_DRAFTS = 500;

/** By level, the choices that are right equally often. A cut has too many places for one guess to win. */
// biome-ignore format: a table
const ANSWERS: Record<Kind, number[][]> = {
  trigger: [[0, 1], [0, 1], [0, 1, 2], [0, 1, 2]],
  cut: [[], [], [], []],
  split: [[0, 1], [0, 1], [0, 1], [0, 1]],
  cache: [[1, 3], [0, 1, 3], [0, 1, 3], [0, 1, 3]],
  fact: [[0, 1], [0, 1, 2], [0, 1, 2], [0, 1, 2]],
};

/** Under the defaults of version 1, no request is inserted between those that a problem shows. */
const PRACTICE: Lesson = {
  format: LESSON_FORMAT,
  version: LESSON_VERSION,
  title: "Practice",
  scenario: { version: 1 },
  steps: [],
};

export interface Standing {
  level: number;
  /** How many problems of this level came before. */
  count: number;
}

/** Where someone stands after these answers, each right or wrong. `joined` has the standing of those that a link set. */
export function standingAfter(marks: readonly boolean[], joined: readonly (Standing | undefined)[] = []): Standing {
  let [level, count, right] = [1, 0, 0];
  for (const [index, mark] of marks.entries()) {
    const own = joined[index];
    if (own && own.level !== level) right = 0;
    [level, count] = [own?.level ?? level, (own?.count ?? count) + 1];
    if (mark && ++right === RIGHT_A_LEVEL && level < TOP_LEVEL) [level, count, right] = [level + 1, 0, 0];
  }
  return { level, count };
}

function runOf(change: Change): Run {
  const scenario = scenarioWith(PRACTICE, [change]);
  return simulate(setupOf(scenario, scenario.policies[0], conversationOf(scenario)));
}

/** A lesson of one step. Everyone with the same seed meets the same problems at each level, the five kinds in turn. */
export function problemOf(seed: string, { level, count }: Standing): Lesson {
  const kind = KIND_NAMES[count % KIND_NAMES.length];
  const title = `Practice ${seed.slice(0, 20)}: level ${level}, problem ${count + 1}`;
  const random = randomStream(seed, `practice ${level} ${count}`);
  // The answer is drawn first, and conversations until one has it.
  const answers = ANSWERS[kind][level - 1];
  const wanted = answers.at(Math.floor(random() * answers.length));
  for (let tries = 0; tries < MOST_DRAFTS; tries++) {
    const { stepIn, ...change } = draftOf(kind, level, random, runOf);
    const run = runOf(change);
    const index = stepIn(run);
    const grows = run.compactions.some(({ promptBefore, promptAfter }) => promptAfter >= promptBefore);
    if (index < 0 || grows || run.steps.some(({ type }) => type === "skip")) continue;
    const step = ask(run, { kind, step: index });
    if (wanted === undefined || step.predict?.choices?.[wanted].right)
      return { ...PRACTICE, title, steps: [{ ...step, ...change }] };
  }
  throw new Error(`No "${kind}" problem was found for level ${level}.`);
}
