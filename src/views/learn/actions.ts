import { LESSONS, TOUR } from "../../../sim/teach/lessons/catalog.ts";
import type { Lesson, Values } from "../../../sim/teach/lessons/lesson.ts";
import { isSolved } from "../../../sim/teach/lessons/scene.ts";
import { keepAnswer, lessonSheet, setAnswers } from "../../app/answers.ts";
import { useApp } from "../../app/app.ts";
import { learnFields, openActivity, setLearnFields } from "../../app/learn.ts";
import { openLesson } from "../../app/lessons.ts";
import { saveJson } from "../../app/save.ts";
import type { Keys } from "../keys.ts";
import { attemptAt, exerciseIn, isAsking, type Page, scoredAnswer, usePage, valuesField } from "./page.ts";
import { judge } from "./prediction.tsx";

/** How far a browser's own Page Down scrolls. */
export const PAGE_SHARE = 0.85;

/** Opens a page as the learner left it. */
export const turnTo = (name: string, index: number): void => openLesson(name, index, attemptAt(name, index));

/** Past either end, the tour is over. */
export function openTourStop(place: number): void {
  const stop = TOUR.stops[place];
  if (stop) openLesson(stop.name, stop.index, { ...attemptAt(stop.name, stop.index), tour: "1" });
  else openActivity();
}

export const saveLesson = (lesson: Lesson): void => saveJson("cutpoint-lesson.json", lesson);

/** Names the page too: the address may already hold another, whose code is still loading. */
function setOn({ name, index }: Page, changes: Record<string, string | null>, undoable = false): void {
  setLearnFields({ lesson: name, page: index > 0 ? String(index + 1) : null, ...changes }, undoable);
}

export const setValues = (page: Page, values: Values): void => setOn(page, { values: valuesField(values) });

export function lessonBeside({ name }: Page, direction: 1 | -1): (typeof LESSONS)[number] | undefined {
  const index = LESSONS.findIndex((entry) => entry.name === name);
  return index < 0 ? undefined : LESSONS[index + direction];
}

/** Leaves this page, whatever is left undone on it. */
export function skipPage(page: Page): void {
  const { name, index, step, stop, lesson } = page;
  const { values } = learnFields(useApp.getState());
  const next = lessonBeside(page, 1);
  if (step) keepAnswer(lessonSheet(name), index, { passed: true });
  if (stop >= 0) openTourStop(stop + 1);
  else if (index === lesson.steps.length - 1) openLesson(name, index + 1, values ? { values } : {});
  else if (step) turnTo(name, index + 1);
  else if (next) openLesson(next.name);
  else openActivity();
}

function reveal(page: Page, picked: number | null): void {
  const { name, index } = page;
  if (exerciseIn(name)) keepAnswer(lessonSheet(name), index, { picked, right: judge(page, picked)?.right ?? false });
  setOn(page, { answer: String(picked ?? "none") }, true);
}

export function startAgain(name: string): void {
  setAnswers(lessonSheet(name), []);
  openLesson(name);
}

/** A clicker's "next": reveals an answer, then a hint, then a solution, and otherwise turns the page. */
export function goForward(): void {
  const { page, picked, hinted } = usePage.getState();
  const challenge = page?.step?.challenge;
  if (!page) openLesson(LESSONS[0].name);
  else if (isAsking(page)) reveal(page, picked);
  else if (!challenge || isSolved(challenge, page.played)) skipPage(page);
  else if (hinted) setValues(page, challenge.solution);
  else usePage.setState({ hinted: true });
}

/** A clicker's "previous": from a reveal to its question, unless that is scored, and otherwise to the page before. */
export function goBack(): void {
  const { page } = usePage.getState();
  if (!page) return;
  const before = lessonBeside(page, -1);
  if (page.answer !== null && !scoredAnswer(page.name, page.index)) setOn(page, { answer: null }, true);
  else if (page.stop >= 0) openTourStop(page.stop - 1);
  else if (page.index > 0) turnTo(page.name, page.index - 1);
  else if (before) openLesson(before.name, before.lesson.steps.length);
  else openActivity();
}

/** What a clicker sends. */
export const clicker = (forward: () => void, back: () => void): Keys => ({
  PageDown: { does: "Reveal, or go on", act: forward },
  PageUp: { does: "Go back", act: back },
});

/** In an exercise the key answers for nobody: it shows the answer only to a room, and the page is then not scored. */
function pressForward(): void {
  const { page } = usePage.getState();
  if (!page || !isAsking(page) || !exerciseIn(page.name)) goForward();
  else if (useApp.getState().isPresenting) reveal(page, null);
  else scrollBy(0, PAGE_SHARE * innerHeight);
}

export const LESSON_KEYS = clicker(pressForward, goBack);
