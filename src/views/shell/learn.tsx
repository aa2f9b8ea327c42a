import "../learn/learn.css";
import type { ComponentType } from "preact";
import { useApp } from "../../app/app.ts";
import { type Activity, activityOf } from "../../app/learn.ts";
import { lazy } from "../lazy.tsx";
import { Essay } from "../learn/essay.tsx";
import { Lesson } from "../learn/lesson.tsx";
import { Practice } from "../practice/practice.tsx";

/** Each reads its own fields of the address, and draws through `showOnStage`. */
const PAGES: Record<Activity, ComponentType> = {
  lesson: Lesson,
  practice: Practice,
  capstone: lazy(async () => (await import("../capstone/capstone.tsx")).Capstone),
};

export function Learn() {
  const activity = useApp(({ learn }) => activityOf(learn));
  const Page = (activity && PAGES[activity]) ?? Essay;
  return <Page />;
}
