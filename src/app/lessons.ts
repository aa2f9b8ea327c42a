import { pack } from "../../sim/scenario/packing.ts";
import { checkLesson } from "../../sim/teach/lessons/check-lesson.ts";
import { readLesson } from "../../sim/teach/lessons/read-lesson.ts";
import type { Runner } from "../../sim/teach/lessons/scene.ts";
import { prepareToRun, runsOf } from "../stage/runs.ts";
import { openActivity } from "./learn.ts";

export const runLesson: Runner = async (scenario) => {
  await prepareToRun(scenario);
  return runsOf(scenario, undefined);
};

export function openLesson(lesson: string, index = 0, fields: Record<string, string> = {}): void {
  openActivity({ lesson, ...fields }, index);
}

/** Opens a teacher's lesson, once the simulator has confirmed it. From then on the address holds all of it. */
export async function openOwnLesson(json: unknown): Promise<boolean> {
  const lesson = readLesson(json);
  await checkLesson(lesson, runLesson);
  openLesson(pack(lesson));
  return true;
}
