import "./lesson-list.css";
import { LESSONS, STARTER } from "../../../sim/teach/lessons/catalog.ts";
import { capstoneAnswers, openProblem, problemDue } from "../../store/capstone.ts";
import { exerciseAnswers } from "../../store/exercise-answers.ts";
import { openLesson } from "../../store/lessons.ts";
import { openPractice, practiceSets, scoreOf } from "../../store/practice.ts";
import { openDialog } from "../../store/store.ts";
import { FileButton } from "../file-button.tsx";
import { openTourStop, saveLesson } from "./actions.ts";
import { lessonProgress, NO_PROGRESS } from "./progress.ts";
import { Stop } from "./stop.tsx";
import { useSpareFocus } from "./use-spare-focus.ts";

function forgetProgress(): void {
  lessonProgress.set(NO_PROGRESS);
  capstoneAnswers.set([]);
  practiceSets.set([]);
  exerciseAnswers.set([]);
}

export function LessonList() {
  const progress = lessonProgress.use().lessons;
  const answers = capstoneAnswers.use();
  const due = problemDue(answers);
  const heading = useSpareFocus<HTMLHeadingElement>(progress);
  const practice = practiceSets.use().at(0);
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
        <Stop
          mark="∞"
          title="Practice"
          about="Problems without end, which get harder as you get them right."
          status={practice && scoreOf(practice.answers)}
          onOpen={() => openPractice(practice?.seed)}
        />

        <Stop
          mark="★"
          title="Capstone"
          about="Six broken set-ups. Say what is wrong with each, and mend it."
          status={due ? `Resume at problem ${due.index + 1}` : answers.length > 0 && "Start a new set"}
          onOpen={() => openProblem(due?.seed, due?.index)}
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
        {(Object.keys(progress).length > 0 || practice || answers.length > 0) && (
          <button type="button" class="quiet" onClick={forgetProgress}>
            Forget my progress
          </button>
        )}
      </p>
    </main>
  );
}
