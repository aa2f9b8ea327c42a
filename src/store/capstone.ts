import { range } from "d3";
import * as v from "valibot";
import { CAUSE_NAMES } from "../../sim/teach/capstone/causes.ts";
import { SET_SIZE } from "../../sim/teach/capstone/problem.ts";
import { newSeed, openActivity } from "./activity.ts";
import { kept } from "./kept.ts";

const MOST_ANSWERS = 120;

const answerSchema = v.object({
  seed: v.string(),
  index: v.number(),
  /** The first cause named, and whether the first mend submitted was accepted. These two are scored. */
  named: v.picklist(CAUSE_NAMES),
  mended: v.optional(v.boolean()),
  values: v.record(v.string(), v.union([v.string(), v.number(), v.boolean()])),
});
export type Answer = v.InferOutput<typeof answerSchema>;

/** The newest is last. They stay out of the address, so that Back cannot take one back and a link gives none away. */
export const capstoneAnswers = kept("cutpoint-capstone", (json) => v.parse(v.array(answerSchema), json), []);

export const answerTo = (answers: Answer[], seed: string, index: number): Answer | undefined =>
  answers.find((answer) => answer.seed === seed && answer.index === index);

export function saveAnswer(answer: Answer): void {
  const answers = capstoneAnswers.get();
  const old = answerTo(answers, answer.seed, answer.index);
  capstoneAnswers.set([...answers.filter((other) => other !== old), answer].slice(-MOST_ANSWERS));
}

export const forgetSet = (seed: string): void =>
  capstoneAnswers.set(capstoneAnswers.get().filter((answer) => answer.seed !== seed));

/** The first problem with no mend submitted, in the set last worked on. */
export function problemDue(answers: Answer[]): { seed: string; index: number } | null {
  const seed = answers.at(-1)?.seed;
  if (seed === undefined) return null;
  const index = range(SET_SIZE).find((each) => answerTo(answers, seed, each)?.mended === undefined);
  return index === undefined ? null : { seed, index };
}

/** The index after the last problem is the score's. */
export const openProblem = (capstone = newSeed(), index = 0): void => openActivity({ capstone }, index);
