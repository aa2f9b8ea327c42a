import { findPolicy } from "../../sim/scenario/policies.ts";
import { MAX_POLICIES, type Scenario, withOtherModels } from "../../sim/scenario/scenario.ts";
import { edit } from "./scenario.ts";
import { getState } from "./store.ts";
import { newestScenario } from "./wanted.ts";

/** One for each policy, and one for a log's own run. */
const STYLES = [...Array(MAX_POLICIES + 1).keys()];

/** Which colour and dashes each run has. The address's `colors` field lists them from 1, once a removal has left a gap. */
export function styleOrder(colors = ""): number[] {
  const given = Array.from(colors, (digit) => Number(digit) - 1).filter((style) => STYLES.includes(style));
  return [...new Set([...given, ...STYLES])];
}

export function addPolicy(name: string): void {
  const add = (old: Scenario) => ({ ...old, policies: [...old.policies, findPolicy(name)] });
  edit(add, { focus: newestScenario().policies.length });
}

/** The others keep their colours and the focus. A focus that is removed goes to its neighbour. */
export function removePolicy(index: number): Promise<boolean> {
  const {
    scenario,
    runs,
    focus,
    fields: { colors, ...fields },
  } = getState();
  const kept = styleOrder(colors).slice(0, runs.length).toSpliced(index, 1);
  if (kept.some((style, place) => style !== place)) fields.colors = kept.map((style) => style + 1).join("");
  return edit((old) => withOtherModels({ ...old, policies: old.policies.toSpliced(index, 1) }), {
    focus: focus === index ? Math.min(index, scenario.policies.length - 2) : focus - Number(focus > index),
    fields,
  });
}
