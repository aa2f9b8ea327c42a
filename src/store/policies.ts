import { findPolicy } from "../../sim/catalog/policies.ts";
import type { PolicySpec } from "../../sim/policy/spec/spec.ts";
import { MAX_POLICIES, type Scenario, withOtherModels } from "../../sim/scenario/scenario.ts";
import { edit, type ShowOptions } from "./scenario.ts";
import { focusedPolicy, getState } from "./store.ts";

function withOwnTitle(policy: PolicySpec, others: readonly PolicySpec[]): PolicySpec {
  let { title } = policy;
  for (let copy = 2; others.some((other) => other.title === title); copy++) title = `${policy.title} ${copy}`;
  return { ...policy, title };
}

export function addPolicy(name: string): void {
  const { policies } = getState().scenario;
  const policy = withOwnTitle(findPolicy(name), policies);
  edit((scenario) => ({ ...scenario, policies: [...policies, policy] }), { focus: policies.length });
}

/** A policy takes the place of the one in focus, unless that would push a different one out of a comparison. */
function placeFor(policy: PolicySpec, policies: readonly PolicySpec[], focus: number): number {
  if (policies.length === 1 || policies[focus].name === policy.name) return focus;
  const same = policies.findIndex((other) => JSON.stringify(other) === JSON.stringify(policy));
  if (same >= 0) return same;
  return policies.length < MAX_POLICIES ? policies.length : focus;
}

/** Shows a scenario of one policy, in focus, beside the others that are being compared. */
export function showAmongOthers(single: Scenario, options?: ShowOptions): Promise<boolean> {
  const [policy] = single.policies;
  const focus = placeFor(policy, getState().scenario.policies, focusedPolicy(getState()));
  const merge = ({ policies, model, otherModels }: Scenario): Scenario =>
    withOtherModels({
      ...single,
      policies: policies.toSpliced(focus, 1, withOwnTitle(policy, policies.toSpliced(focus, 1))),
      otherModels: [...single.otherModels, model, ...otherModels],
    });
  return edit(merge, { ...options, focus });
}

export function removePolicy(index: number): void {
  edit((scenario) => withOtherModels({ ...scenario, policies: scenario.policies.toSpliced(index, 1) }), { focus: 0 });
}
