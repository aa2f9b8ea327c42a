import type { ComponentChildren } from "preact";
import { LESSONS, TOUR } from "../../../sim/teach/lessons/catalog.ts";
import { isSolved } from "../../../sim/teach/lessons/scene.ts";
import { KINDS } from "../../../sim/teach/questions/ask.ts";
import { answersOn, isScored, lessonSheet } from "../../app/answers.ts";
import { editExercise } from "../../app/exercise.ts";
import { openInExplore } from "../../app/learn.ts";
import { useShown } from "../../stage/stage.ts";
import { goForward, lessonBeside, openTourStop, saveLesson, skipPage, startAgain, turnTo } from "./actions.ts";
import { ChallengeBox } from "./challenge.tsx";
import { Heading, Trail } from "./frame.tsx";
import { LessonStage } from "./lesson-stage.tsx";
import { exerciseIn, isAsking, type Page, scoredAnswer, usePage } from "./page.ts";
import { Answer, Question } from "./prediction.tsx";
import { Phrase, Prose } from "./prose.tsx";
import { StepButton } from "./step-button.tsx";

const answersTo = (name: string) => answersOn(lessonSheet(name)).filter(isScored);

function titleOf({ name, lesson: { steps, takeaways }, stop }: Page, index: number): string {
  if (index < steps.length) return steps[index].title;
  if (stop >= 0) return TOUR.stops[stop].title;
  const answers = answersTo(name);
  if (answers.length > 0)
    return `${answers.filter(({ right }) => right).length} of ${steps.filter(({ predict }) => predict).length} right`;
  return takeaways?.length ? "What to remember" : "The end";
}

function markOf(name: string, index: number): string {
  const answer = scoredAnswer(name, index);
  return answer && answer.picked !== null ? (answer.right ? "✓ Right" : "✗ Wrong") : "Not answered";
}

/** The segments are the lesson's pages, or on the tour its stops. */
export function LessonTrail({ page }: { page: Page }) {
  const { name, lesson, index, stop } = page;
  const number = LESSONS.findIndex((entry) => entry.name === name) + 1;
  const onTour = stop >= 0;
  const here = onTour ? stop : index;
  const titles = onTour
    ? TOUR.stops.map(({ title }) => title)
    : Array.from({ length: lesson.steps.length + 1 }, (_, place) => titleOf(page, place));
  return (
    <Trail label="Lesson" name={(onTour ? "Tour: " : number > 0 ? `${number}. ` : "") + lesson.title}>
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
    </Trail>
  );
}

function WayOut({ page: { name, lesson, stop, played } }: { page: Page }) {
  const exercise = exerciseIn(name);
  return (
    <>
      <ul class="takeaways">
        {(stop < 0 ? lesson : TOUR).takeaways?.map((takeaway) => (
          <li key={takeaway}>
            <Phrase text={takeaway} outcome={played} />
          </li>
        ))}
        {exercise &&
          lesson.steps.map(({ title }, index) => (
            <li key={index}>
              {title} <b>{markOf(name, index)}</b>
            </li>
          ))}
      </ul>
      {answersTo(name).length > 0 && (
        <button type="button" onClick={() => startAgain(name)}>
          Forget my answers and start again
        </button>
      )}
      <button type="button" onClick={openInExplore}>
        Open this scenario in Explore
      </button>
      {stop < 0 && (
        <button type="button" class="quiet" onClick={() => (exercise ? editExercise(exercise) : saveLesson(lesson))}>
          {exercise ? "Edit this exercise" : "Save this lesson, to write your own"}
        </button>
      )}
    </>
  );
}

export function Forward({ page }: { page: Page }) {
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

interface Props {
  page: Page;
  trail: ComponentChildren;
  /** The button that goes on. */
  forward: ComponentChildren;
  onBack(): void;
}

/** A page's words and whatever it asks of the learner, beside its picture. */
export function LessonCard({ page, trail, forward, onBack }: Props) {
  const { name, index, step, answer, played } = page;
  const isShown = useShown((state) => state.scenario) === played.scenario;
  // A question that the engine wrote lists all its figures, which takes more room than a lesson's words.
  const isMade = step !== undefined && Object.values(KINDS).some(({ title }) => title === step.title);
  const kind = step?.challenge ? "Challenge" : isAsking(page) ? "Predict" : null;
  return (
    <main class={isMade ? "lesson worked" : "lesson"}>
      <div class="lesson-card">
        {trail}
        <div class="lesson-words" key={`${name} ${index} ${answer}`}>
          <Heading>
            {titleOf(page, index)} {kind && <span class="kind">{kind}</span>}
          </Heading>
          {step?.predict && answer !== null && <Answer page={page} predict={step.predict} />}
          {step ? <Prose text={played.text} outcome={played} /> : <WayOut page={page} />}
          {step?.predict && answer === null && <Question page={page} predict={step.predict} />}
          {step?.challenge && <ChallengeBox page={page} challenge={step.challenge} />}
        </div>
      </div>
      {isShown && <LessonStage page={page} />}
      <div class="turner">
        <button type="button" onClick={onBack}>
          Back
        </button>
        {forward}
      </div>
    </main>
  );
}
