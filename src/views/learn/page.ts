import { create } from "zustand";
import { findLesson } from "../../../sim/lessons/catalog.ts";
import { checkLesson } from "../../../sim/lessons/check-lesson.ts";
import type { Lesson, LessonStep, Values } from "../../../sim/lessons/lesson.ts";
import { readLesson } from "../../../sim/lessons/read-lesson.ts";
import { type Played, playStep } from "../../../sim/lessons/scene.ts";
import { unpack } from "../../../sim/scenario/packing.ts";
import { NO_LESSON, runLesson } from "../../store/lessons.ts";
import { withoutLocks } from "../../store/locks.ts";
import { show } from "../../store/scenario.ts";
import { getState, report, type State, setFields, setState, useStore } from "../../store/store.ts";
import { recordPage } from "./progress.ts";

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
  played: Played;
}

/** `picked` is the answer that is selected but not yet committed. */
export const usePage = create<{ page: Page | null; picked: number | null; hinted: boolean }>(() => ({
  page: null,
  picked: null,
  hinted: false,
}));

const isPacked = (name: string): boolean => name.includes(".");
export const isAsking = ({ step, answer }: Page): boolean => step?.predict !== undefined && answer === null;

async function lessonNamed(name: string): Promise<Lesson> {
  const { page } = usePage.getState();
  if (page?.name === name) return page.lesson;
  if (!isPacked(name)) return findLesson(name);
  const lesson = readLesson(unpack(name));
  await checkLesson(lesson, runLesson);
  return lesson;
}

async function pageOf(fields: State["fields"]): Promise<Page> {
  const lesson = await lessonNamed(fields.lesson);
  const { steps } = lesson;
  const index = Math.max(0, Math.min(steps.length, Number.parseInt(fields.page, 10) - 1 || 0));
  const step = steps.at(index);
  const given = /^\d+$/.test(fields.answer) ? Number(fields.answer) : "none";
  const answer = step?.predict && fields.answer !== undefined ? given : null;
  const shown = step ?? steps[steps.length - 1];
  // The way out keeps the learner's own settings, or else takes the solution's.
  const tried = Object.fromEntries(new URLSearchParams(fields.values));
  const values = !shown.challenge ? {} : step || fields.values ? tried : shown.challenge.solution;
  const played = await playStep(lesson, shown, { revealed: !step || answer !== null, values }, runLesson);
  return { name: fields.lesson, lesson, index, step, answer, values, played };
}

const keyOf = ({ fields }: State): string => JSON.stringify(Object.keys(NO_LESSON).map((name) => fields[name]));

/** Shows the page that the address names, now and until the returned function is called. */
export function followLesson(): () => void {
  let newest = 0;
  let showing = false;
  const sync = async () => {
    const ticket = ++newest;
    const { fields } = getState();
    if (fields.view !== "learn") return;
    if (fields.lesson === undefined) return usePage.setState({ page: null });
    try {
      const page = await pageOf(fields);
      if (ticket !== newest) return;
      const old = usePage.getState().page;
      const isSameStep = old?.name === page.name && old.index === page.index;
      const { scenario, runs, step } = page.played;
      // Moving the playhead starts its animation, which must not begin again at each move of a slider.
      const stepIn = isSameStep && old.answer === page.answer ? undefined : () => step;
      showing = true;
      show(scenario, { runs, log: null, focus: 0, fields: withoutLocks(getState().fields), undoable: false, stepIn });
      showing = false;
      setState({ step });
      usePage.setState(isSameStep ? { page } : { page, picked: null, hinted: false });
      if (!isPacked(page.name)) recordPage(page.name, page.step ? page.index : "done");
    } catch (error) {
      if (ticket !== newest) return;
      setFields(NO_LESSON);
      report(error);
    }
  };
  const stop = useStore.subscribe((state, before) => {
    if (showing) return;
    const isOtherScenario = state.scenario !== before.scenario;
    // A file that was opened over a lesson belongs in Explore.
    if (isOtherScenario && state.fields === before.fields) setFields({ ...NO_LESSON, view: null });
    else if (isOtherScenario || keyOf(state) !== keyOf(before)) sync();
  });
  sync();
  return () => {
    newest++;
    stop();
    usePage.setState({ page: null });
  };
}
