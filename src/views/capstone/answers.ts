import * as v from "valibot";
import { create } from "zustand";
import { CAUSE_NAMES } from "../../../sim/capstone/causes.ts";

// In storage and not in the address, so that Back cannot take an answer back and a link gives none away.
const KEY = "cutpoint-capstone";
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

function stored(): Answer[] | null {
  try {
    return v.parse(v.array(answerSchema), JSON.parse(localStorage.getItem(KEY) ?? "[]"));
  } catch {
    return null;
  }
}

export const useAnswers = create<{ answers: Answer[] }>(() => ({ answers: stored() ?? [] }));
addEventListener("storage", ({ key }) => key === KEY && useAnswers.setState({ answers: stored() ?? [] }));

function keep(answers: Answer[]): void {
  useAnswers.setState({ answers });
  try {
    localStorage.setItem(KEY, JSON.stringify(answers));
  } catch {
    // Where storage is blocked or full, the answers last as long as the tab.
  }
}

export const answerTo = (answers: Answer[], seed: string, index: number): Answer | undefined =>
  answers.find((answer) => answer.seed === seed && answer.index === index);

export function saveAnswer(answer: Answer): void {
  const { answers } = useAnswers.getState();
  const old = answerTo(answers, answer.seed, answer.index);
  keep([...answers.filter((other) => other !== old), answer].slice(-MOST_ANSWERS));
}

export const forgetSet = (seed: string): void =>
  keep(useAnswers.getState().answers.filter((answer) => answer.seed !== seed));
