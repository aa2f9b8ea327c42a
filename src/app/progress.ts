// How far a learner has got in each activity, read from their answers.
import { range } from "d3";
import { SET_SIZE } from "../../sim/teach/capstone/problem.ts";
import type { Answer } from "./answers.ts";
import { newSeed, openActivity } from "./learn.ts";

/** The first step not yet passed from where the learner joined, which in a class need not be the start; 0 if none is. */
export function stepDue(answers: readonly Answer[], steps: number): number | "done" {
  const joined = answers.findIndex(({ passed }) => passed);
  // Looking at the last page alone is not taking the lesson.
  if (joined < 0 || (joined > 0 && joined === steps - 1)) return 0;
  return range(joined, steps).find((step) => !answers[step]?.passed) ?? "done";
}

/** The first problem of a capstone set with no mend submitted. */
export const problemDue = (answers: readonly Answer[]): number | undefined =>
  range(SET_SIZE).find((problem) => answers[problem]?.mended === undefined);

export const openPractice = (practice = newSeed()): void => openActivity({ practice });

/** The index after the last problem is the score's. */
export const openProblem = (capstone = newSeed(), index = 0): void => openActivity({ capstone }, index);
