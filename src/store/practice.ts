import * as v from "valibot";
import { newSeed, openActivity } from "./activity.ts";
import { kept } from "./kept.ts";

const MOST_SETS = 20;

const answerSchema = v.object({ picked: v.nullable(v.number()), right: v.boolean() });
const setsSchema = v.array(v.object({ seed: v.string(), answers: v.array(answerSchema) }));
export type Answer = v.InferOutput<typeof answerSchema>;

/** The last one answered comes first. Answers stay out of the address, so that Back cannot undo one or a link carry it. */
export const practiceSets = kept("cutpoint-practice", (json) => v.parse(setsSchema, json), []);

export function saveAnswers(seed: string, answers: Answer[]): void {
  const others = practiceSets.get().filter((set) => set.seed !== seed);
  practiceSets.set([{ seed, answers }, ...others].slice(0, MOST_SETS));
}

export const openPractice = (seed = newSeed()): void => openActivity({ practice: seed });

/** A problem that was revealed without an answer does not count. "" if none counts. */
export function scoreOf(answers: readonly Answer[]): string {
  const given = answers.filter(({ picked }) => picked !== null);
  return given.length > 0 ? `${given.filter(({ right }) => right).length} of ${given.length} right` : "";
}
