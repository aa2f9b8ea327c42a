import "./learn.css";
import { useEffect } from "preact/hooks";
import { useStore } from "../../store/store.ts";
import { goBack, goForward } from "./actions.ts";
import { LessonCard, Turner } from "./lesson-card.tsx";
import { LessonList } from "./lesson-list.tsx";
import { LessonStage } from "./lesson-stage.tsx";
import { followLesson, usePage } from "./page.ts";

/** What a clicker sends, by `KeyboardEvent.key`. */
export const LESSON_KEYS: Record<string, { does: string; act(): void }> = {
  PageDown: { does: "Reveal, or go on", act: goForward },
  PageUp: { does: "Go back", act: goBack },
};

function onKey(event: KeyboardEvent): void {
  const binding = LESSON_KEYS[event.key];
  const isReading = event.target instanceof Element && event.target.closest("dialog, textarea");
  if (!binding || !usePage.getState().page || event.defaultPrevented || event.ctrlKey || isReading) return;
  event.preventDefault();
  binding.act();
}

export function Learn() {
  const page = usePage((state) => state.page);
  const wantsLesson = useStore((state) => state.fields.lesson !== undefined);
  const isShown = useStore((state) => state.scenario) === page?.played.scenario;
  useEffect(followLesson, []);
  useEffect(() => {
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, []);
  if (!wantsLesson) return <LessonList />;
  if (!page) return null;
  return (
    <main class="lesson">
      <LessonCard page={page} />
      {isShown && <LessonStage page={page} />}
      <Turner page={page} />
    </main>
  );
}
