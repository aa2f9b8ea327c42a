import { findPolicy } from "../../sim/scenario/policies.ts";
import { type Scenario, withOtherModels } from "../../sim/scenario/scenario.ts";
import { styleOrder } from "../charts/policy-style.ts";
import { edit } from "../stage/scenario.ts";
import { newestScenario } from "../stage/stage.ts";
import { work } from "./app.ts";

export function addPolicy(name: string): void {
  const add = (old: Scenario) => ({ ...old, policies: [...old.policies, findPolicy(name)] });
  edit(work, add, { focus: newestScenario(work.getState()).policies.length });
}

/** The others keep their colours and the focus. A focus that is removed goes to its neighbour. */
export function removePolicy(index: number): Promise<boolean> {
  const {
    scenario,
    runs,
    focus,
    fields: { colors, ...fields },
  } = work.getState();
  const kept = styleOrder(colors).slice(0, runs.length).toSpliced(index, 1);
  if (kept.some((style, place) => style !== place)) fields.colors = kept.map((style) => style + 1).join("");
  return edit(work, (old) => withOtherModels({ ...old, policies: old.policies.toSpliced(index, 1) }), {
    focus: focus === index ? Math.min(index, scenario.policies.length - 2) : focus - Number(focus > index),
    fields,
  });
}
