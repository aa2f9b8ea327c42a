import "./lesson-list.css";
import { LESSONS, STARTER } from "../../../sim/lessons/catalog.ts";
import { openNewSet } from "../../store/capstone.ts";
import { openLesson } from "../../store/lessons.ts";
import { FileButton } from "../file-button.tsx";
import { openTourStop, saveLesson } from "./actions.ts";
import { saveProgress, useProgress } from "./progress.ts";
import { Stop } from "./stop.tsx";
import { useSpareFocus } from "./use-spare-focus.ts";

export function LessonList() {
  const progress = useProgress();
  const heading = useSpareFocus<HTMLHeadingElement>(progress);
  const next = LESSONS.find(({ name }) => progress[name] !== "done");
  return (
    <main class="lesson-list">
      <h1 tabIndex={-1} ref={heading}>
        How does a coding agent forget?
      </h1>
      <p>
        Each lesson takes about five minutes: you predict, the simulator answers, and then you fix something. Start from
        nothing, and finish able to say why an agent misbehaves, and to mend it.{" "}
        <button type="button" onClick={() => openTourStop(0)}>
          Take the 20-minute tour
        </button>
      </p>
      <ol>
        {LESSONS.map(({ name, title, lesson }, index) => {
          const page = progress[name];
          return (
            <Stop
              key={name}
              mark={index + 1}
              title={title}
              about={lesson.about}
              status={page === "done" ? "✓ Done" : page ? `Resume at step ${page + 1}` : name === next?.name && "Start"}
              state={page === "done" ? "done" : name === next?.name ? "next" : undefined}
              onOpen={() => openLesson(name, page === "done" ? 0 : page)}
            />
          );
        })}
        {/* The path goes on here: a Stop for Practice, */}

        <Stop
          mark="★"
          title="Capstone"
          about="Six broken set-ups. Say what is wrong with each, and mend it."
          onOpen={openNewSet}
        />
      </ol>
      <p class="teachers">
        Teaching? A lesson is one JSON file, and travels in a link.
        <FileButton label="Open your own lesson" />
        <button type="button" onClick={() => saveLesson(STARTER)}>
          Save one to start from
        </button>
        {Object.keys(progress).length > 0 && (
          <button type="button" class="quiet" onClick={() => saveProgress({})}>
            Forget my progress
          </button>
        )}
      </p>
    </main>
  );
}
