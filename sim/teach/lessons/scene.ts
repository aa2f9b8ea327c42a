import type { Run } from "../../policy/run.ts";
import { readScenario, type Scenario } from "../../scenario/scenario.ts";
import { withSetting } from "../../scenario/settings.ts";
import { unknownName } from "../../settings/names.ts";
import { readObject } from "../../settings/read-values.ts";
import { isTrue } from "./expression.ts";
import type { Outcome } from "./figures.ts";
import type { Challenge, Change, Lesson, LessonStep, Light, Part, Switch, Values } from "./lesson.ts";
import { stepAtPlace } from "./place.ts";

/** How far the learner has got within a step. */
export interface Attempt {
  revealed?: boolean;
  values?: Values;
}

/** Runs each of a scenario's policies. */
export type Runner = (scenario: Scenario) => Promise<Run[]>;

export interface Played extends Outcome {
  text: string;
  at: string;
  show: Part[];
  light?: Light;
}

export const controlName = (control: string | Switch): string =>
  typeof control === "string" ? control : control.label;

function changesOf({ controls }: Challenge, values: Values): Change[] {
  return controls.map((control) => {
    const name = controlName(control);
    const value = Object.hasOwn(values, name) ? values[name] : undefined;
    if (typeof control === "string") return value === undefined ? {} : { set: { [name]: value } };
    const texts = control.options.map(({ text }) => text);
    const option = control.options[value === undefined ? 0 : texts.indexOf(String(value))];
    if (!option) throw unknownName("option", String(value), texts, name);
    return option;
  });
}

/** Later changes win. A `conversation` is changed field by field, and every other field is replaced whole. */
export function scenarioWith(lesson: Pick<Lesson, "title" | "scenario">, changes: readonly Change[]): Scenario {
  const written: Record<string, unknown> = { title: lesson.title };
  for (const { scenario = {} } of [lesson, ...changes]) {
    const [old, added] = [written, scenario].map(({ conversation }) => readObject(conversation ?? {}, "conversation"));
    Object.assign(written, scenario, { conversation: { ...old, ...added } });
  }
  return changes
    .flatMap(({ set = {} }) => Object.entries(set))
    .reduce((scenario, [name, value]) => withSetting(scenario, name, value), readScenario(written));
}

/** Runs what a step shows. A reveal keeps whatever it does not change. */
export async function playStep(lesson: Lesson, step: LessonStep, attempt: Attempt, run: Runner): Promise<Played> {
  const { revealed = false, values = {} } = attempt;
  const reveal = revealed ? step.predict?.reveal : undefined;
  const scenario = scenarioWith(lesson, [
    step,
    reveal ?? {},
    ...(step.challenge ? changesOf(step.challenge, values) : []),
  ]);
  const before = reveal || Object.keys(values).length > 0 ? await playStep(lesson, step, {}, run) : undefined;
  const runs = await run(scenario);
  const at = reveal?.at ?? step.at ?? "end";
  return {
    scenario,
    runs,
    before,
    at,
    // A learner's change may do away with the compaction that the step looks at.
    step: stepAtPlace(runs[0], at) ?? Math.max(0, runs[0].steps.length - 1),
    text: (reveal ?? step).text,
    show: reveal?.show ?? step.show ?? (placesCut(step) ? ["walk"] : ["strips"]),
    light: (reveal ?? step).light,
  };
}

export const placesCut = ({ predict }: LessonStep): boolean => predict !== undefined && !predict.choices;

export function isSolved({ goals }: Challenge, outcome: Outcome): boolean {
  return goals.every(({ when }) => isTrue(when, outcome));
}
