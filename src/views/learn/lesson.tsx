import { useEffect } from "preact/hooks";
import { useKeys } from "../keys.ts";
import { goBack, LESSON_KEYS } from "./actions.ts";
import { Forward, LessonCard, LessonTrail } from "./lesson-card.tsx";
import { followLesson, usePage } from "./page.ts";

export function Lesson() {
  const page = usePage((state) => state.page);

  useEffect(followLesson, []);
  useKeys(page && LESSON_KEYS);
  if (!page) return null;
  return (
    <LessonCard page={page} trail={<LessonTrail page={page} />} forward={<Forward page={page} />} onBack={goBack} />
  );
}
