// What a learner has answered, anywhere in Learn. It stays out of the address, so that Back cannot take an answer back
// and a link gives none away.
import * as v from "valibot";
import { Hash } from "../../sim/hash.ts";
import { EARLIER_KEYS, earlierSheets } from "./earlier-answers.ts";
import { kept } from "./kept.ts";

/** Of each activity. */
const MOST_SHEETS = 400;

const whole = (least: number, most: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));

const answerSchema = v.object({
  /** A choice's number, a stored position or a cause; `null` if the answer was revealed without one. */
  picked: v.optional(v.nullable(v.union([v.number(), v.string()]))),
  /** Only an answer that is scored has this, and is then final. */
  right: v.optional(v.boolean()),
  /** What the controls were set to, and whether the first settings submitted were accepted. */
  values: v.optional(v.record(v.string(), v.union([v.string(), v.number(), v.boolean()]))),
  mended: v.optional(v.boolean()),
  /** Which problem of a practice set it was, which need not follow from the answers before it. */
  standing: v.optional(v.object({ level: whole(1, 4), count: whole(0, 1e9) })),
  /** The learner has gone on from this page. */
  passed: v.optional(v.boolean()),
});
const sheetSchema = v.object({
  activity: v.picklist(["essay", "lesson", "practice", "capstone"]),
  /** A built-in lesson's name, the hash of a packed lesson or exercise, or the name of a set. */
  name: v.string(),
  /** By page. One that has not been touched is empty. */
  answers: v.array(answerSchema),
});

export type Answer = v.InferOutput<typeof answerSchema>;
export type Sheet = v.InferOutput<typeof sheetSchema>;
export type SheetName = Omit<Sheet, "answers">;

/** The one last written on comes first. */
export const sheets = kept("cutpoint-answers", (json) => v.parse(v.array(sheetSchema), json), []);

export const isPacked = (lesson: string): boolean => lesson.includes(".");
export const lessonSheet = (lesson: string): SheetName => ({
  activity: "lesson",
  name: isPacked(lesson) ? new Hash().text(lesson).hex : lesson,
});

const isNamed = (wanted: SheetName) => (sheet: Sheet) =>
  sheet.activity === wanted.activity && sheet.name === wanted.name;

const NONE: Answer[] = [];
export const answersOn = (name: SheetName, all = sheets.get()): Answer[] => all.find(isNamed(name))?.answers ?? NONE;
export const useAnswers = (name: SheetName): Answer[] => answersOn(name, sheets.use());

/** With none, the sheet is forgotten. */
export function setAnswers(name: SheetName, answers: Answer[]): void {
  const others = sheets.get().filter((sheet) => !isNamed(name)(sheet));
  const tooOld = others.filter(({ activity }) => activity === name.activity).slice(MOST_SHEETS - 1);
  const own = answers.length > 0 ? [{ ...name, answers }] : [];
  sheets.set([...own, ...others.filter((sheet) => !tooOld.includes(sheet))]);
}

/** Adds to what is known of one page. */
export function keepAnswer(name: SheetName, page: number, answer: Answer): void {
  const old = answersOn(name);
  const all = Array.from({ length: Math.max(old.length, page + 1) }, (_, index) => old[index] ?? {});
  setAnswers(name, all.with(page, { ...all[page], ...answer }));
}

export const isScored = (answer: Answer | undefined): boolean => answer?.right !== undefined;

/** Of the scored answers that were really given; "" if there are none. */
export function scoreOf(answers: readonly Answer[]): string {
  const given = answers.filter((answer) => isScored(answer) && answer.picked !== null);
  return given.length > 0 ? `${given.filter(({ right }) => right).length} of ${given.length} right` : "";
}

const earlier = earlierSheets().filter((sheet) => v.is(sheetSchema, sheet) && !sheets.get().some(isNamed(sheet)));
if (earlier.length > 0 && sheets.set([...sheets.get(), ...earlier]))
  for (const key of EARLIER_KEYS) localStorage.removeItem(key);
