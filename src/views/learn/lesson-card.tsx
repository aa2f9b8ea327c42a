import type { ComponentChildren } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { LESSONS } from "../../../sim/lessons/catalog.ts";
import { isSolved } from "../../../sim/lessons/scene.ts";
import { editExercise } from "../../store/exercise.ts";
import { openLesson } from "../../store/lessons.ts";
import { openActivity, openInExplore } from "../../store/stage.ts";
import { goBack, goForward, lessonBeside, saveLesson, skipPage } from "./actions.ts";
import { ChallengeBox } from "./challenge.tsx";
import { exerciseIn, isAsking, type Page, usePage } from "./page.ts";
import { Question, Verdict } from "./prediction.tsx";
import { Prose } from "./prose.tsx";

function Trail({ page: { name, lesson, index } }: { page: Page }) {
  const number = LESSONS.findIndex((entry) => entry.name === name) + 1;
  return (
    <nav class="trail" aria-label="Lesson">
      <button type="button" class="quiet" onClick={() => openActivity()}>
        Lessons
      </button>
      <span class="lesson-name">
        / {number > 0 && `${number}. `}
        {lesson.title}
      </span>
      <span class="pips">
        {[...lesson.steps.map(({ title }) => title), "What to remember"].map((title, place) => (
          <button
            key={`${place}${title}`}
            type="button"
            title={title}
            aria-label={`Step ${place + 1}: ${title}`}
            aria-current={place === index ? "step" : undefined}
            class={place <= index ? "pip passed" : "pip"}
            onClick={() => openLesson(name, place)}
          />
        ))}
      </span>
    </nav>
  );
}

function WayOut({ page: { name, lesson } }: { page: Page }) {
  const exercise = exerciseIn(name);
  return (
    <>
      <ul class="takeaways">
        {lesson.takeaways?.map((takeaway) => (
          <li key={takeaway}>{takeaway}</li>
        ))}
      </ul>
      <button type="button" onClick={openInExplore}>
        Open this scenario in Explore
      </button>
      <button type="button" class="quiet" onClick={() => (exercise ? editExercise(exercise) : saveLesson(lesson))}>
        {exercise ? "Edit this exercise" : "Save this lesson, to write your own"}
      </button>
    </>
  );
}

function Forward({ page }: { page: Page }) {
  const picked = usePage((state) => state.picked);
  const challenge = page.step?.challenge;
  const asks = isAsking(page);
  const isOpen = challenge !== undefined && !isSolved(challenge, page.played);
  const last = lessonBeside(page, 1) ? "Next lesson" : "All lessons";
  return (
    <button
      type="button"
      class={isOpen ? undefined : "primary"}
      disabled={asks && picked === null}
      onClick={asks ? goForward : () => skipPage(page)}
    >
      {asks ? "Lock it in" : isOpen ? "Skip" : page.step ? "Next" : last}
    </button>
  );
}

/** A page's words, and whatever it asks of the learner. */
export function LessonCard({ page, trail = <Trail page={page} /> }: { page: Page; trail?: ComponentChildren }) {
  const { name, index, step, answer, played } = page;
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [name, index, answer]);
  const kind = step?.challenge ? "Challenge" : isAsking(page) ? "Predict" : null;
  return (
    <div class="lesson-card">
      {trail}
      <div class="lesson-words" key={`${index} ${answer}`}>
        <h1 tabIndex={-1} ref={heading}>
          {step?.title ?? "What to remember"} {kind && <span class="kind">{kind}</span>}
        </h1>
        {step?.predict && answer !== null && <Verdict page={page} predict={step.predict} />}
        {step ? <Prose text={played.text} outcome={played} /> : <WayOut page={page} />}
        {step?.predict && answer === null && <Question page={page} predict={step.predict} />}
        {step?.challenge && <ChallengeBox page={page} challenge={step.challenge} />}
      </div>
    </div>
  );
}

export function Turner({ page }: { page: Page }) {
  return (
    <div class="turner">
      <button type="button" onClick={goBack}>
        Back
      </button>
      <Forward page={page} />
    </div>
  );
}
