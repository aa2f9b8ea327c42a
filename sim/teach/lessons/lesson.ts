import type { ParamValue } from "../../settings/param.ts";

export const LESSON_FORMAT = "cutpoint-lesson";
export const LESSON_VERSION = 2;

/** These show the whole run, and so what is going to happen. */
export const CHART_PARTS = ["context", "cache", "splits", "cost", "survival"] as const;
export const PARTS = [
  ...CHART_PARTS,
  "messages",
  "facts",
  "handoff",
  "questions",
  "code",
  "walk",
  "playback",
  "explanation",
  "strips",
] as const;
export type Part = (typeof PARTS)[number];

/** The last three are in the strips. The line that shows what is "cached" appears only when it is lit. */
export const LIGHTS = [...PARTS, "stored", "sent", "cached"] as const;
export type Light = (typeof LIGHTS)[number];

/** A departure from the lesson's scenario. */
export interface Change {
  /** Fields of a scenario, as people write it. */
  scenario?: Record<string, unknown>;
  /** Settings by the names that `--set` takes. */
  set?: Record<string, ParamValue>;
}

/** One screen: words, and the picture beside them. */
export interface Scene extends Change {
  text: string;
  /** Where the playhead stands, such as "compaction 1". */
  at?: string;
  show?: Part[];
  light?: Light;
}

export interface Choice {
  text: string;
  right?: boolean;
  /** The condition on the revealed run under which this choice is true. */
  when?: string;
  /** Said to whoever picks it. */
  why?: string;
}

export interface Prediction {
  question: string;
  /** Left out, the learner places the cut of the compaction at the playhead. */
  choices?: Choice[];
  /** Only the engine's own questions have these: what is said of a cut at each position, and an unmarked walk. */
  whys?: Record<number, string>;
  hidesCut?: boolean;
  reveal: Scene;
}

/** A control that picks one of several changes. It starts on the first. */
export interface Switch {
  label: string;
  options: (Change & { text: string })[];
}

/** What the learner has set: a setting's value by its name, or a switch's option by its label. */
export type Values = Record<string, ParamValue>;

export interface Challenge {
  controls: (string | Switch)[];
  goals: { text: string; when: string }[];
  hint: string;
  solution: Values;
  /** Said once every goal is met. */
  solved: string;
}

export interface LessonStep extends Scene {
  title: string;
  /** For the person at the front. */
  notes?: string;
  predict?: Prediction;
  challenge?: Challenge;
}

/** The same shape as its file, so that saving one is writing it out. */
export interface Lesson {
  format: typeof LESSON_FORMAT;
  version: number;
  title: string;
  about?: string;
  /** What to remember, shown on the last page. */
  takeaways?: string[];
  scenario: Record<string, unknown>;
  steps: LessonStep[];
}

/** Also true of one that lacks its format, so that the message about it is a lesson's. */
export function isLesson(json: unknown): boolean {
  if (typeof json !== "object" || json === null) return false;
  return "format" in json ? json.format === LESSON_FORMAT : "steps" in json;
}
