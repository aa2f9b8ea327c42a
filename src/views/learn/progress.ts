import { create } from "zustand";

const KEY = "cutpoint-progress";
const VERSION = 1;

/** By lesson name: the first step that has not been passed, counted from 0, or "done". */
type Progress = Record<string, number | "done">;

function stored(): Progress {
  try {
    const { version, lessons } = JSON.parse(localStorage.getItem(KEY) ?? "");
    const isPage = ([, page]: [string, unknown]) => page === "done" || (Number.isInteger(page) && Number(page) >= 0);
    return version === VERSION ? (Object.fromEntries(Object.entries(lessons).filter(isPage)) as Progress) : {};
  } catch {
    return {};
  }
}

export const useProgress = create<Progress>(stored);

export function saveProgress(lessons: Progress): void {
  useProgress.setState(lessons, true);
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, lessons }));
  } catch {
    // Where storage is blocked or full, progress lasts as long as the tab.
  }
}

/** Only passing the step that is due counts, so looking ahead or back changes nothing. */
export function passStep(name: string, index: number, steps: number): void {
  const lessons = { ...useProgress.getState(), ...stored() };
  if ((lessons[name] ?? 0) === index) saveProgress({ ...lessons, [name]: index + 1 < steps ? index + 1 : "done" });
}
