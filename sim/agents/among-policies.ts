import { findPolicy } from "../catalog/policies.ts";
import { SLOT_NAMES } from "../policy/spec/registry.ts";
import { blockIn, type PolicySpec } from "../policy/spec/spec.ts";
import type { Scenario } from "../scenario/scenario.ts";
import { dialectOfFile, type Outcome, type Source, withAgentSettings } from "./settings-file.ts";

/** Whether a value that was changed from the agent's own has gone back to it. */
function losesChanges(before: PolicySpec, after: PolicySpec): boolean {
  const original = findPolicy(after.name);
  return SLOT_NAMES.some((slot) => {
    const [usual, now] = [blockIn(original, slot), blockIn(after, slot)];
    return Object.entries(blockIn(before, slot)).some(
      ([name, was]) => was !== usual[name] && now[name] === usual[name],
    );
  });
}

/** Gives settings to their agent where it is among the policies, or else puts it in place of the one in focus. */
export function withSettingsAmong(
  scenario: Scenario,
  file: object,
  focus: number,
  source: Source = {},
): Outcome & { index: number } {
  const { policies } = scenario;
  const { agent } = dialectOfFile(file, policies[focus], source.path);
  const index = [focus, ...policies.keys()].find((each) => policies[each].name === agent) ?? focus;
  const outcome = withAgentSettings(scenario, file, index, source);
  const [before, after] = [policies[index], outcome.scenario.policies[index]];
  if (before.name !== agent)
    return { ...outcome, index, notes: [`${after.title} takes the place of ${before.title}.`, ...outcome.notes] };
  const { title } = before;
  const reset = losesChanges(before, after) ? [`Your earlier changes to ${title} are replaced.`] : [];
  return {
    ...outcome,
    index,
    scenario: { ...outcome.scenario, policies: policies.with(index, { ...after, title }) },
    notes: [...reset, ...outcome.notes],
  };
}
