import { useEffect, useRef } from "preact/hooks";
import { LESSONS, TOUR } from "../../../sim/lessons/catalog.ts";
import { isSolved } from "../../../sim/lessons/scene.ts";
import { openActivity, openInExplore } from "../../store/stage.ts";
import { goBack, goForward, lessonBeside, openTourStop, saveLesson, skipPage, turnTo } from "./actions.ts";
import { ChallengeBox } from "./challenge.tsx";
import { isAsking, type Page, usePage } from "./page.ts";
import { Question, Verdict } from "./prediction.tsx";
import { Phrase, Prose } from "./prose.tsx";
import { StepButton } from "./step-button.tsx";

const titleOf = ({ lesson, stop }: Page, index: number): string =>
  lesson.steps.at(index)?.title ?? (stop < 0 ? "What to remember" : TOUR.stops[stop].title);

/** The segments are the lesson's pages, or on the tour its stops. */
function Trail({ page }: { page: Page }) {
  const { name, lesson, index, stop } = page;
  const number = LESSONS.findIndex((entry) => entry.name === name) + 1;
  const onTour = stop >= 0;
  const here = onTour ? stop : index;
  const titles = onTour
    ? TOUR.stops.map(({ title }) => title)
    : Array.from({ length: lesson.steps.length + 1 }, (_, place) => titleOf(page, place));
  return (
    <nav class="trail" aria-label="Lesson">
      <button type="button" class="quiet" onClick={() => openActivity()}>
        Lessons
      </button>
      <span class="lesson-name">
        / {onTour ? "Tour: " : number > 0 && `${number}. `}
        {lesson.title}
      </span>
      <span class="pips">
        {titles.map((title, place) => (
          <button
            key={`${place}${title}`}
            type="button"
            title={title}
            aria-label={`Step ${place + 1}: ${title}`}
            aria-current={place === here ? "step" : undefined}
            class={place <= here ? "pip passed" : "pip"}
            onClick={() => (onTour ? openTourStop(place) : turnTo(name, place))}
          />
        ))}
      </span>
    </nav>
  );
}

function WayOut({ page: { lesson, stop, played } }: { page: Page }) {
  return (
    <>
      <ul class="takeaways">
        {(stop < 0 ? lesson : TOUR).takeaways?.map((takeaway) => (
          <li key={takeaway}>
            <Phrase text={takeaway} outcome={played} />
          </li>
        ))}
      </ul>
      <button type="button" onClick={openInExplore}>
        Open this scenario in Explore
      </button>
      {stop < 0 && (
        <button type="button" class="quiet" onClick={() => saveLesson(lesson)}>
          Save this lesson, to write your own
        </button>
      )}
    </>
  );
}

function Forward({ page }: { page: Page }) {
  const picked = usePage((state) => state.picked);
  const challenge = page.step?.challenge;
  const asks = isAsking(page);
  const isOpen = challenge !== undefined && !isSolved(challenge, page.played);
  const last = page.stop < 0 && lessonBeside(page, 1) ? "Next lesson" : "All lessons";
  return (
    <StepButton
      class={isOpen ? undefined : "primary"}
      disabled={asks && picked === null}
      onClick={asks ? goForward : () => skipPage(page)}
    >
      {asks ? "Lock it in" : isOpen ? "Skip" : page.step ? "Next" : last}
    </StepButton>
  );
}

/** A page's words, and whatever it asks of the learner. */
export function LessonCard({ page }: { page: Page }) {
  const { name, index, step, answer, played } = page;
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    heading.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [name, index, answer]);
  const kind = step?.challenge ? "Challenge" : isAsking(page) ? "Predict" : null;
  return (
    <div class="lesson-card">
      <Trail page={page} />
      <div class="lesson-words" key={`${index} ${answer}`}>
        <h1 tabIndex={-1} ref={heading}>
          {titleOf(page, index)} {kind && <span class="kind">{kind}</span>}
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
