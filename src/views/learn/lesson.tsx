import { useEffect } from "preact/hooks";
import { useStore } from "../../store/store.ts";
import { useKeys } from "../keys.ts";
import { LESSON_KEYS } from "./actions.ts";
import { LessonCard, Turner } from "./lesson-card.tsx";
import { LessonStage } from "./lesson-stage.tsx";
import { followLesson, usePage } from "./page.ts";

export function Lesson() {
  const page = usePage((state) => state.page);
  const isShown = useStore((state) => state.scenario) === page?.played.scenario;
  useEffect(followLesson, []);
  useKeys(page && LESSON_KEYS);
  if (!page) return null;
  return (
    <main class="lesson">
      <LessonCard page={page} />
      {isShown && <LessonStage page={page} />}
      <Turner page={page} />
    </main>
  );
}
