import { pack } from "../../sim/scenario/packing.ts";
import { type Exercise, lessonOf, NEW_EXERCISE, readExercise } from "../../sim/teach/questions/exercise.ts";
import { openDialog } from "./app.ts";
import { kept } from "./kept.ts";
import { openLesson, runLesson } from "./lessons.ts";

const MOST_EARLIER = 20;

/** The exercise being written, and those that were set aside for another, newest first. */
export const ownExercise = kept("cutpoint-exercise", readExercise, NEW_EXERCISE);
export const earlierExercises = kept("cutpoint-earlier-exercise", (json) => [json].flat().map(readExercise), []);

export function editExercise(exercise: Exercise): void {
  const all = [exercise, ownExercise.get(), ...earlierExercises.get()];
  const [, ...others] = new Map(all.map((each) => [pack(readExercise(each)), each])).values();
  earlierExercises.set(others.filter(({ questions }) => questions.length > 0).slice(0, MOST_EARLIER));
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
