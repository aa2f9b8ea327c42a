import { InputError } from "../../input-error.ts";
import { quote, unknownName } from "../../settings/names.ts";
import { checkVersion, readList, readObject, readText } from "../../settings/read-values.ts";
import { LESSON_FORMAT, LESSON_VERSION, type Lesson, LIGHTS, PARTS } from "./lesson.ts";
import { checkPlace } from "./place.ts";

const MAX_STEPS = 30;

/** Throws if a field is not as it should be. */
type Check = (raw: unknown, path: string) => unknown;

const text =
  (most: number): Check =>
  (raw, path) => {
    if (readText(raw, path, most).trim() === "") throw new InputError(`${path} is empty.`);
  };
const [line, paragraphs] = [text(300), text(3000)];

const oneOf =
  (names: readonly string[]): Check =>
  (raw, path) => {
    const name = readText(raw, path, 100);
    if (!names.includes(name)) throw unknownName("part", name, names, path);
  };

const list =
  (item: Check, least: number, most: number): Check =>
  (raw, path) => {
    const items = readList(raw, path, most);
    if (items.length < least) throw new InputError(`${path} needs at least ${least}.`);
    for (const [index, each] of items.entries()) item(each, `${path}[${index}]`);
  };

const flag: Check = (raw, path) => {
  if (typeof raw !== "boolean") throw new InputError(`${path} must be true or false, not ${quote(raw)}.`);
};

const object =
  (required: Record<string, Check>, optional: Record<string, Check>, separator = "."): Check =>
  (raw, path) => {
    const checks = { ...required, ...optional };
    const given = readObject(raw, path, Object.keys(checks));
    for (const [name, check] of Object.entries(checks)) {
      if (given[name] !== undefined) check(given[name], `${path}${separator}${name}`);
      else if (name in required) throw new InputError(`${path} needs "${name}".`);
    }
  };

const change = { scenario: readObject, set: readObject };
const scene = { ...change, at: checkPlace, show: list(oneOf(PARTS), 0, PARTS.length), light: oneOf(LIGHTS) };
const choice = object({ text: line }, { right: flag, when: line, why: paragraphs });
const aSwitch = object({ label: line, options: list(object({ text: line }, change), 2, 8) }, {});
const control: Check = (raw, path) => (typeof raw === "string" ? line : aSwitch)(raw, path);

const step = object(
  { title: line, text: paragraphs },
  {
    ...scene,
    notes: paragraphs,
    predict: object({ question: line, reveal: object({ text: paragraphs }, scene) }, { choices: list(choice, 2, 6) }),
    challenge: object(
      {
        controls: list(control, 1, 6),
        goals: list(object({ text: line, when: line }, {}), 1, 6),
        hint: paragraphs,
        solution: readObject,
        solved: paragraphs,
      },
      {},
    ),
  },
  ", ",
);

const steps: Check = (raw) => {
  const items = readList(raw, "steps", MAX_STEPS);
  if (items.length === 0) throw new InputError("A lesson needs at least one step.");
  for (const [index, item] of items.entries()) step(item, `Step ${index + 1}`);
};

const lesson = object(
  { format: line, title: text(200), scenario: readObject, steps },
  { version: () => {}, about: line, takeaways: list(line, 0, 6) },
  ", ",
);

/** Checks a lesson's shape. `checkLesson` goes on to check it against the simulator. */
export function readLesson(raw: unknown): Lesson {
  const { format, version } = readObject(raw, "A lesson");
  if (format !== LESSON_FORMAT) throw new InputError(`This is not a lesson: it needs "format": "${LESSON_FORMAT}".`);
  checkVersion(version, LESSON_VERSION, "lesson format");
  lesson(raw, "The lesson");
  const read = raw as Lesson;
  // Its figures and answers were written for the defaults of its day.
  const scenario = (version ?? 1) === 1 ? { version: 1, ...read.scenario } : read.scenario;
  return { ...read, scenario, version: LESSON_VERSION };
}
