import { settingsNamed, shapesPolicy } from "../../../sim/compare/sweep/plan.ts";
import { SLOT_NAMES } from "../../../sim/policy/spec.ts";
import { fitted } from "../../../sim/scenario/fitted.ts";
import { SLOTS } from "../../../sim/scenario/policies.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import { SHORT_NAMES } from "../../../sim/scenario/settings.ts";
import type { Param } from "../../../sim/settings/param.ts";
import { type Variable, valuesFor } from "./variables.ts";

export type Varied = [name: string, values: string];

const AUTO = "auto";

/**
 * What the address's `vary` and `vary2` ask for. Each holds only what was chosen, so that the rest follows the model and
 * the policy: "name=values", a name alone, or "auto". One field alone is a sweep of one setting.
 */
export function askedIn(fields: (string | undefined)[]): string[] {
  const asked = fields.flatMap((field) => field || []);
  return asked.length > 0 ? asked : [AUTO, AUTO];
}

/** A setting that some block declares, whether or not the policy in hand uses that block. */
export function declared(name: string): Param | undefined {
  const path = (Object.hasOwn(SHORT_NAMES, name) ? SHORT_NAMES[name][0] : name).replace(/^policy\./, "");
  return SLOT_NAMES.flatMap((slot) =>
    SLOTS[slot].blocks.flatMap(({ params }) =>
      Object.entries<Param>(params).filter(([key]) => `${slot}.${key}` === path),
    ),
  )[0]?.[1];
}

const slotOf = ({ name }: Variable): string => name.split(".")[0];

/** An agent's own settings if it has any, since those are what its users can set. Else each block's first basic one. */
function usualNames(variables: Variable[]): string[] {
  const numbers = variables.filter((each) => each.param.kind === "number" && slotOf(each) in SLOTS);
  const own = numbers.filter((each) => slotOf(each) === "agent");
  const firsts = numbers
    .filter((each) => each.param.basic && slotOf(each) !== "secondTrigger")
    .filter((each, index, basic) => index === 0 || slotOf(basic[index - 1]) !== slotOf(each));
  return (own.length > 0 ? own : firsts).map(({ name }) => name);
}

/** The settings to vary, and the labels of those asked for that the policy lacks. The usual ones take their place. */
export function variedIn(
  asked: string[],
  scenario: Scenario,
  variables: Variable[],
): { vary: Varied[]; lacked: string[] } {
  const pathOf = (name: string): string | undefined => settingsNamed(scenario, name)[0]?.path;
  const pairs = asked.map((field): Varied => {
    const [name, ...values] = field.split("=");
    return [name, values.join("=")];
  });
  const policyVaries = pairs.some(([name]) => shapesPolicy(name));
  const lacks = pairs.map(([name]) => (policyVaries || pathOf(name) ? undefined : declared(name)));
  const isOpen = pairs.map(([name], axis) => name === AUTO || lacks[axis] !== undefined);
  const taken = pairs.map(([name]) => pathOf(name));
  const [first, second] = usualNames(variables);
  const choices = [[first, second, "window", "model"], second ? [second, first] : []];
  const valuesOf = (name: string): string => {
    const param = variables.find((each) => each.name === name)?.param ?? declared(name);
    return param ? valuesFor(name, param, fitted(scenario.policies[0], scenario.model).model.window) : "";
  };
  const vary = pairs.flatMap(([given, values], axis): Varied[] => {
    if (!isOpen[axis]) return [[given, values || valuesOf(given)]];
    const name = choices[axis].find((each) => each && !taken.includes(pathOf(each)));
    if (!name) return [];
    taken.push(pathOf(name));
    return [[name, valuesOf(name)]];
  });
  return { vary, lacked: lacks.flatMap((param) => param?.label ?? []) };
}
