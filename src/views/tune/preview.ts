import type { Comparison } from "../../../sim/compare/comparison.ts";
import type { Sweep } from "../../../sim/compare/sweep/plan.ts";
import { FIGURES, type FigureName, priceNameOf } from "../../../sim/figures/figures.ts";
import { plural } from "../../../sim/format.ts";
import type { PolicySpec } from "../../../sim/policy/spec.ts";
import { MAX_POLICIES, type Scenario, withOtherModels } from "../../../sim/scenario/scenario.ts";
import { inform, report, work } from "../../app/app.ts";
import { isSame } from "../../stage/is-same.ts";
import { edit, type ShowOptions } from "../../stage/scenario.ts";
import { focusedPolicy, type State } from "../../stage/stage.ts";
import { openingStep } from "../../stage/steps.ts";
import { troubleOf } from "./sweep-view.ts";

type Shown = Pick<State, "scenario" | "focus">;

/** What was on show before each preview. Until the user changes the preview, that is still what they have now. */
const beforePreview = new WeakMap<Scenario, Shown>();

export const presentIn = (state: State): Shown =>
  beforePreview.get(state.scenario) ?? { scenario: state.scenario, focus: focusedPolicy(state) };

/** Shows some settings in Explore, on the conversation that is there, so that only they make the difference. */
export async function preview(single: Scenario, text: string): Promise<void> {
  const before = presentIn(work.getState());
  const { view: _, ...fields } = work.getState().fields;
  const options = { fields, stepIn: openingStep, notice: { tone: "info", text } } as const;
  if (await showAmongOthers(single, before, options).catch(report)) beforePreview.set(work.getState().scenario, before);
}

/** The same for one of a sweep's results, whose mean the one conversation need not match. */
export function previewResult(sweep: Sweep, scenario: Scenario, comparison: Comparison, shown?: FigureName): void {
  if (comparison.status === "error" && Number.isNaN(comparison.mean("requests"))) {
    inform(troubleOf(comparison));
    return;
  }
  const measure = shown && !Number.isNaN(comparison.mean(shown)) ? shown : priceNameOf(scenario);
  const { label, format } = FIGURES[measure];
  const over = plural(comparison.runs, sweep.logs.length > 0 ? "log" : "seed");
  const mean = `${label} for ${scenario.policies[0].title}: ${format(comparison.mean(measure))} as a mean over ${over}.`;
  const sentence =
    comparison.runs === 0
      ? "The sweep had not reached these settings."
      : `${mean} Here they run on your conversation alone.`;
  preview(scenario, `${sentence} ${troubleOf(comparison)}`.trim());
}

/** A policy takes the place of the one in focus, unless that would push a different one out of a comparison. */
function placeFor(policy: PolicySpec, policies: readonly PolicySpec[], focus: number): number {
  if (policies.length === 1 || policies[focus].name === policy.name) return focus;
  const same = policies.findIndex((other) => isSame(other, policy));
  if (same >= 0) return same;
  return policies.length < MAX_POLICIES ? policies.length : focus;
}

/** Shows a scenario of one policy, in focus, beside the others that are being compared. */
function showAmongOthers(
  single: Scenario,
  { scenario: old, focus: was }: Shown,
  options: ShowOptions,
): Promise<boolean> {
  const [policy] = single.policies;
  const focus = placeFor(policy, old.policies, was);
  const merge = (): Scenario => {
    const policies = old.policies.toSpliced(focus, 1, policy);
    const otherModels = [...single.otherModels, old.model, ...old.otherModels];
    return withOtherModels({ ...single, policies, otherModels });
  };
  return edit(work, merge, { ...options, focus });
}
