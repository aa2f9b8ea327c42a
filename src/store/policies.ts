import type { PolicySpec } from "../../sim/policy/spec.ts";
import { findPolicy } from "../../sim/scenario/policies.ts";
import { MAX_POLICIES, type Scenario, withOtherModels } from "../../sim/scenario/scenario.ts";
import { isSame } from "./is-same.ts";
import { edit, type ShowOptions } from "./scenario.ts";
import { focusedPolicy, getState } from "./store.ts";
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

/** A policy takes the place of the one in focus, unless that would push a different one out of a comparison. */
function placeFor(policy: PolicySpec, policies: readonly PolicySpec[], focus: number): number {
  if (policies.length === 1 || policies[focus].name === policy.name) return focus;
  const same = policies.findIndex((other) => isSame(other, policy));
  if (same >= 0) return same;
  return policies.length < MAX_POLICIES ? policies.length : focus;
}

/** Shows a scenario of one policy, in focus, beside the others that are being compared. */
export function showAmongOthers(single: Scenario, options?: ShowOptions): Promise<boolean> {
  const [policy] = single.policies;
  const focus = placeFor(policy, getState().scenario.policies, focusedPolicy(getState()));
  const merge = (old: Scenario): Scenario => {
    const policies = old.policies.toSpliced(focus, 1, policy);
    const otherModels = [...single.otherModels, old.model, ...old.otherModels];
    return withOtherModels({ ...single, policies, otherModels });
  };
  return edit(merge, { ...options, focus });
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
