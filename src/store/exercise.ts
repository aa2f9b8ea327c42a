import { type Exercise, lessonOf, NEW_EXERCISE, readExercise } from "../../sim/questions/exercise.ts";
import { pack } from "../../sim/scenario/packing.ts";
import { kept } from "./kept.ts";
import { openLesson, runLesson } from "./lessons.ts";
import { openDialog } from "./store.ts";

/** The exercise being written, and the one that it took the place of. */
export const ownExercise = kept("cutpoint-exercise", readExercise, NEW_EXERCISE);
export const earlierExercise = kept("cutpoint-earlier-exercise", readExercise, NEW_EXERCISE);

export function editExercise(exercise: Exercise): void {
  const own = ownExercise.get();
  const isSame = pack(readExercise(own)) === pack(readExercise(exercise));
  if (own.questions.length > 0 && !isSame) earlierExercise.set(own);
  ownExercise.set(exercise);
  openDialog("exercise");
}

/** Opens an exercise as a learner sees it, once the simulator has answered every question. */
export async function openExercise(json: unknown): Promise<boolean> {
  const exercise = readExercise(json);
  await lessonOf(exercise, runLesson);
  openDialog(null);
  openLesson(pack(exercise));
  return true;
}
