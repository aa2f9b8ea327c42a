import "./lesson-list.css";
import { useRef, useState } from "preact/hooks";
import { LESSONS, STARTER } from "../../../sim/teach/lessons/catalog.ts";
import { answersOn, lessonSheet, type Sheet, scoreOf, sheets } from "../../app/answers.ts";
import { openDialog } from "../../app/app.ts";
import { openLesson } from "../../app/lessons.ts";
import { openPractice, openProblem, problemDue, stepDue } from "../../app/progress.ts";
import { FileButton } from "../file-button.tsx";
import { openTourStop, saveLesson } from "./actions.ts";
import { Stop } from "./stop.tsx";

export function LessonList() {
  const all = sheets.use();
  const progress = Object.fromEntries(
    LESSONS.map(({ name, lesson }) => [name, stepDue(answersOn(lessonSheet(name), all), lesson.steps.length)]),
  );
  const [practice, capstone] = ["practice", "capstone"].map((name) => all.find(({ activity }) => activity === name));
  const due = capstone && problemDue(capstone.answers);
  const next = LESSONS.find(({ name }) => progress[name] !== "done");
  const heading = useRef<HTMLHeadingElement>(null);
  const [forgotten, setForgotten] = useState<Sheet[] | null>(null);
  const forget = () => {
    setForgotten(all);
    sheets.set([]);
    heading.current?.focus();
  };
  return (
    <section class="lesson-list" data-section="lessons">
      <h2 tabIndex={-1} ref={heading}>
        Lessons and practice
      </h2>
      {forgotten && all.length === 0 && (
        <p role="status">
          Your progress is forgotten.{" "}
          <button type="button" onClick={() => sheets.set(forgotten)}>
            Undo
          </button>
        </p>
      )}
      <p>
        Each lesson takes about five minutes: you predict, the simulator answers, and then you fix something. You finish
        able to say why an agent misbehaves, and to mend it.{" "}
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
        <Stop
          mark="∞"
          title="Practice"
          about="Problems without end, which get harder as you get them right."
          status={practice && scoreOf(practice.answers)}
          onOpen={() => openPractice(practice?.name)}
        />

        <Stop
          mark="★"
          title="Capstone"
          about="Six broken set-ups. Say what is wrong with each, and mend it."
          status={due === undefined ? capstone && "Start a new set" : `Resume at problem ${due + 1}`}
          onOpen={() => openProblem(due === undefined ? undefined : capstone?.name, due)}
        />
      </ol>
      <p class="teachers row">
        Teaching? Turn any step into a question, or write a lesson as a file.
        <button type="button" onClick={() => openDialog("exercise")}>
          Make an exercise
        </button>
        <FileButton label="Open your own lesson" />
        <button type="button" onClick={() => saveLesson(STARTER)}>
          Save one to start from
        </button>
        {all.length > 0 && (
          <button type="button" class="quiet" onClick={forget}>
            Forget my progress
          </button>
        )}
      </p>
    </section>
  );
}
