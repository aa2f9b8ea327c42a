import { create } from "zustand";
import { unpack } from "../../../sim/scenario/packing.ts";
import { findLesson, TOUR } from "../../../sim/teach/lessons/catalog.ts";
import { checkLesson } from "../../../sim/teach/lessons/check-lesson.ts";
import type { Lesson, LessonStep, Values } from "../../../sim/teach/lessons/lesson.ts";
import { readLesson } from "../../../sim/teach/lessons/read-lesson.ts";
import { type Played, playStep } from "../../../sim/teach/lessons/scene.ts";
import { type Exercise, isExercise, lessonOf, readExercise } from "../../../sim/teach/questions/exercise.ts";
import { type Answer, answersOn, isPacked, isScored, keepAnswer, lessonSheet, setAnswers } from "../../app/answers.ts";
import { type AppState, report, useApp } from "../../app/app.ts";
import { activityOf, learnFields, setLearnFields, showOnStage } from "../../app/learn.ts";
import { runLesson } from "../../app/lessons.ts";
import { isSame } from "../../stage/is-same.ts";
import { type Fields, type State, withFields } from "../../stage/stage.ts";
import { indexFrom } from "../../stage/steps.ts";

export interface Page {
  /** A built-in lesson's name, or a teacher's lesson packed. */
  name: string;
  lesson: Lesson;
  /** From 0. The page after the last step is the way out. */
  index: number;
  step: LessonStep | undefined;
  /** The choice or stored position committed to; "none" if the reveal came without one, and `null` before it. */
  answer: number | "none" | null;
  values: Values;
  /** Its place among the tour's stops; -1 unless it was reached as part of the tour. */
  stop: number;
  played: Played;
}

/** `picked` is the answer that is selected but not yet committed. */
export const usePage = create<{ page: Page | null; picked: number | null; hinted: boolean }>(() => ({
  page: null,
  picked: null,
  hinted: false,
}));

/** The answer to a page of an exercise, which is final. */
export function scoredAnswer(name: string, index: number): Answer | undefined {
  const answer = answersOn(lessonSheet(name))[index];
  return isScored(answer) ? answer : undefined;
}

/** What was last answered or set on a page, as fields of its address. */
export function attemptAt(name: string, index: number): Fields {
  const { picked, values } = answersOn(lessonSheet(name))[index] ?? {};
  return withFields(
    {},
    { answer: picked === undefined ? null : String(picked ?? "none"), values: valuesField(values) },
  );
}

export const valuesField = (values: Values = {}): string | null =>
  new URLSearchParams(Object.entries(values).map(([name, value]) => [name, String(value)])).toString() || null;

function keepAttempt({ name, index, answer, values }: Page): void {
  // Whoever has been shown an exercise's answer, as by a link, can no longer give one.
  if (answer !== null && exerciseIn(name) && !scoredAnswer(name, index))
    keepAnswer(lessonSheet(name), index, { picked: null, right: false });
  const attempt = { picked: answer === "none" ? null : (answer ?? undefined), values };
  const isTouched = answer !== null || valuesField(values) || answersOn(lessonSheet(name))[index];
  if (isTouched && !scoredAnswer(name, index)) keepAnswer(lessonSheet(name), index, attempt);
}

/** Whoever opens a lesson again, such as a teacher after a rehearsal, is asked the questions that lie ahead. */
function askAgainAfter({ name, index }: Page): void {
  const answers = answersOn(lessonSheet(name));
  const asked = answers.map((answer, page) => (page <= index || isScored(answer) ? answer : { passed: answer.passed }));
  if (answers.length > index + 1) setAnswers(lessonSheet(name), asked);
}

export const isAsking = ({ step, answer }: Page): boolean => step?.predict !== undefined && answer === null;

export function exerciseIn(name: string): Exercise | null {
  const json = isPacked(name) && unpack(name);
  return isExercise(json) ? readExercise(json) : null;
}

async function lessonNamed(name: string): Promise<Lesson> {
  const { page } = usePage.getState();
  if (page?.name === name) return page.lesson;
  if (!isPacked(name)) return findLesson(name);
  const exercise = exerciseIn(name);
  if (exercise) return lessonOf(exercise, runLesson);
  const lesson = readLesson(unpack(name));
  await checkLesson(lesson, runLesson);
  return lesson;
}

async function pageOf(fields: Fields): Promise<Page> {
  const lesson = await lessonNamed(fields.lesson);
  const { steps } = lesson;
  const index = Math.min(steps.length, indexFrom(fields.page) ?? 0);
  const step = steps.at(index);
  const given = /^\d+$/.test(fields.answer) ? Number(fields.answer) : "none";
  const scored = scoredAnswer(fields.lesson, index)?.picked;
  const unscored = step?.predict && fields.answer !== undefined ? given : null;
  const answer = scored === undefined ? unscored : typeof scored === "number" ? scored : "none";
  const shown = step ?? steps[steps.length - 1];
  // The way out keeps the learner's own settings, or else takes the solution's.
  const tried = Object.fromEntries(new URLSearchParams(fields.values));
  const values = !shown.challenge ? {} : step || fields.values ? tried : shown.challenge.solution;
  const played = await playStep(lesson, shown, { revealed: !step || answer !== null, values }, runLesson);
  const stop = fields.tour ? TOUR.stops.findIndex((each) => each.name === fields.lesson && each.index === index) : -1;
  return { name: fields.lesson, lesson, index, step, answer, values, stop, played };
}

/** The step as it opened, if a reveal or a control has since changed how its conversation is handled. */
function changedFrom({ scenario, runs, before }: Played): State["previous"] {
  const isComparable =
    before?.runs.length === runs.length && isSame(before.scenario.conversation, scenario.conversation);
  return isComparable && !isSame(before.scenario, scenario) ? before : null;
}

/** The page on screen follows these fields of the address, so Back, Forward and links need nothing more. */
const NO_LESSON = { lesson: null, page: null, answer: null, values: null, tour: null };
const keyOf = ({ learn }: AppState): string => JSON.stringify(Object.keys(NO_LESSON).map((name) => learn?.[name]));

/** Shows the page that the address names, now and until the returned function is called. */
export function followLesson(): () => void {
  let newest = 0;
  const sync = async () => {
    const ticket = ++newest;
    const fields = learnFields(useApp.getState());
    if (activityOf(fields) !== "lesson") return;
    try {
      const page = await pageOf(fields);
      if (ticket !== newest) return;
      const old = usePage.getState().page;
      const isSameStep = old?.name === page.name && old.index === page.index;
      showOnStage({ ...page.played, previous: changedFrom(page.played) }, !isSameStep || old.answer !== page.answer);
      usePage.setState(isSameStep ? { page } : { page, picked: null, hinted: false });
      if (old?.name !== page.name && page.stop <= 0) askAgainAfter(page);
      if (page.step) keepAttempt(page);
    } catch (error) {
      if (ticket !== newest) return;
      setLearnFields({ ...NO_LESSON, section: "lessons" });
      report(error);
    }
  };
  const stop = useApp.subscribe((state, before) => {
    const placesPlayhead = state.learn !== before.learn && "step" in learnFields(state);
    if (placesPlayhead || keyOf(state) !== keyOf(before)) sync();
  });
  sync();
  return () => {
    newest++;
    stop();
    usePage.setState({ page: null });
  };
}
