import "../learn/learn.css";
import type { ComponentType } from "preact";
import { type Activity, activityOf } from "../../store/stage.ts";
import { useStore } from "../../store/store.ts";
import { lazy } from "../lazy.tsx";
import { Lesson } from "../learn/lesson.tsx";
import { LessonList } from "../learn/lesson-list.tsx";
import { Practice } from "../practice/practice.tsx";

/** Each reads its own fields of the address, and draws through `showOnStage`. */
const PAGES: Record<Activity, ComponentType> = {
  lesson: Lesson,
  practice: Practice,
  capstone: lazy(async () => (await import("../capstone/capstone.tsx")).Capstone),
};

export function Learn() {
  const activity = useStore(({ fields }) => activityOf(fields));
  const Page = (activity && PAGES[activity]) ?? LessonList;
  return <Page />;
}
