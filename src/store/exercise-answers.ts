import * as v from "valibot";
import { Hash } from "../../sim/hash.ts";
import { kept } from "./kept.ts";

const MOST_ANSWERS = 400;

const answerSchema = v.object({ exercise: v.string(), index: v.number(), picked: v.number(), right: v.boolean() });
type Answer = Omit<v.InferOutput<typeof answerSchema>, "exercise">;

/** The newest is last. An exercise is known by the hash of its packed form. */
export const exerciseAnswers = kept("cutpoint-exercise-answers", (json) => v.parse(v.array(answerSchema), json), []);

const idOf = (packed: string): string => new Hash().text(packed).hex;

export function answersTo(packed: string) {
  const id = idOf(packed);
  return exerciseAnswers.get().filter(({ exercise }) => exercise === id);
}

export const keptAnswer = (packed: string, index: number): Answer | undefined =>
  answersTo(packed).find((answer) => answer.index === index);

export function keepAnswer(packed: string, answer: Answer): void {
  if (!keptAnswer(packed, answer.index))
    exerciseAnswers.set([...exerciseAnswers.get(), { exercise: idOf(packed), ...answer }].slice(-MOST_ANSWERS));
}

export function forgetAnswers(packed: string): void {
  const own = answersTo(packed);
  exerciseAnswers.set(exerciseAnswers.get().filter((answer) => !own.includes(answer)));
}
