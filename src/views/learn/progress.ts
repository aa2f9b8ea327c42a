import { create } from "zustand";

const KEY = "cutpoint-progress";
const VERSION = 1;

/** By lesson name: the page to resume at, counted from 0, or "done". */
type Lessons = Record<string, number | "done">;

/** `null` until someone has opened a lesson or declined the first. */
function stored(): Lessons | null {
  try {
    const { version, lessons } = JSON.parse(localStorage.getItem(KEY) ?? "");
    const isPage = ([, page]: [string, unknown]) => page === "done" || (Number.isInteger(page) && Number(page) >= 0);
    return version === VERSION ? (Object.fromEntries(Object.entries(lessons).filter(isPage)) as Lessons) : null;
  } catch {
    return null;
  }
}

export const useProgress = create<{ lessons: Lessons | null }>(() => ({ lessons: stored() }));

export function saveProgress(lessons: Lessons): void {
  useProgress.setState({ lessons });
  try {
    localStorage.setItem(KEY, JSON.stringify({ version: VERSION, lessons }));
  } catch {
    // Where storage is blocked or full, progress lasts as long as the tab.
  }
}

export function recordPage(name: string, page: Lessons[string]): void {
  const lessons = { ...useProgress.getState().lessons, ...stored() };
  saveProgress(lessons[name] === "done" ? lessons : { ...lessons, [name]: page });
}
