import { kept } from "../../store/kept.ts";

/** By lesson name: the first step that has not been passed, counted from 0, or "done". */
type Lessons = Record<string, number | "done">;

export const NO_PROGRESS = { version: 1, lessons: {} as Lessons };

function readProgress(json: unknown): typeof NO_PROGRESS {
  const { version, lessons } = json as typeof NO_PROGRESS;
  const pages = Object.entries(lessons).filter(([, page]) => page === "done" || (Number.isInteger(page) && page >= 0));
  return version === NO_PROGRESS.version ? { version, lessons: Object.fromEntries(pages) } : NO_PROGRESS;
}

export const lessonProgress = kept("cutpoint-progress", readProgress, NO_PROGRESS);

/** Only passing the step that is due counts, so looking ahead or back changes nothing. */
export function passStep(name: string, index: number, steps: number): void {
  const { version, lessons } = lessonProgress.get();
  if ((lessons[name] ?? 0) === index)
    lessonProgress.set({ version, lessons: { ...lessons, [name]: index + 1 < steps ? index + 1 : "done" } });
}
