import { findPolicy } from "../../sim/scenario/policies.ts";
import { type Scenario, withOtherModels } from "../../sim/scenario/scenario.ts";
import { styleOrder } from "../charts/policy-style.ts";
import { edit, owedIn } from "../stage/scenario.ts";
import { newestScenario } from "../stage/stage.ts";
import { work } from "./app.ts";

export function addPolicy(name: string): void {
  const add = (old: Scenario) => ({ ...old, policies: [...old.policies, findPolicy(name)] });
  edit(work, add, { focus: newestScenario(work.getState()).policies.length });
}

/**
 * By title, since a removal that is still waiting may have moved it. The others keep their colours and the focus. A
 * focus that is removed goes to its neighbour.
 */
export async function removePolicy(title: string): Promise<void> {
  const state = work.getState();
  const { policies } = newestScenario(state);
  const index = policies.findIndex((policy) => policy.title === title);
  if (index < 0 || policies.length === 1) return;
  const {
    focus,
    fields: { colors, ...fields },
  } = { ...state, ...owedIn(state) };
  const count = policies.length + Number(state.runs.some((run) => run.recorded));
  const kept = styleOrder(colors).slice(0, count).toSpliced(index, 1);
  if (kept.some((style, place) => style !== place)) fields.colors = kept.map((style) => style + 1).join("");
  await edit(work, (old) => withOtherModels({ ...old, policies: old.policies.toSpliced(index, 1) }), {
    focus: focus === index ? Math.min(index, policies.length - 2) : focus - Number(focus > index),
    fields,
  });
}
