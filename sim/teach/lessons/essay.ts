// The essay at the front of Learn: sections of prose, each around one figure.
import file from "../../../presets/essay.json" with { type: "json" };
import type { BeatName } from "../../figures/story.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { findLesson } from "./catalog.ts";
import type { Change, Choice } from "./lesson.ts";
import { scenarioWith } from "./scene.ts";

export interface EssayFigure extends Change {
  /** The lesson whose conversation it uses, in place of the usual one. */
  lesson?: string;
  /** These four are the attributes of its element. */
  show: string[];
  controls?: string[];
  at?: string;
  beat?: BeatName;
  /** With figures in braces, as in a lesson. Left out, the runs' own headline stands there. */
  caption?: string;
  /** What the words around it claim of its run, as a condition. */
  shows?: string;
}

/** Asked before a figure is shown. Its change is made to the figure, whose run without it is the one "before". */
export interface Guess extends Change {
  question: string;
  choices: Choice[];
}

export interface Section {
  /** Its value in the address's `section` field. */
  name: string;
  title: string;
  text: string;
  guess?: Guess;
  figure: EssayFigure;
  after: string;
}

export const ESSAY = file as { title: string; lead: string; sections: Section[] };

const USUAL = { policies: ["pi"], model: "claude-opus-4-5" };

/** What a section's figure opens on, or with `isBefore` the same without its guess's change. */
export function scenarioIn({ title, figure, guess }: Section, isBefore = false): Scenario {
  const scenario = figure.lesson ? findLesson(figure.lesson).scenario : USUAL;
  return scenarioWith({ title, scenario }, [figure, (!isBefore && guess) || {}]);
}
