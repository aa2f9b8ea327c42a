import type { Comparison } from "../../../sim/compare/comparison.ts";
import type { Sweep } from "../../../sim/compare/sweep/plan.ts";
import { typicalOf } from "../../../sim/compare/sweep/typical.ts";
import type { FigureName } from "../../../sim/figures/figures.ts";
import type { PolicySpec } from "../../../sim/policy/spec.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import { MAX_POLICIES, withOtherModels } from "../../../sim/scenario/scenario.ts";
import { inform, report, work } from "../../app/app.ts";
import { isSame } from "../../stage/is-same.ts";
import { isFixed } from "../../stage/locks.ts";
import { edit, type ShowOptions } from "../../stage/scenario.ts";
import { focusedPolicy } from "../../stage/stage.ts";
import { openingStep } from "../../stage/steps.ts";
import { sweepOpeners } from "./jobs.ts";
import { troubleOf } from "./sweep-view.ts";

/** Opens one of a sweep's scenarios in Explore on a typical conversation, and says how that relates to the mean. */
export async function openTypical(
  sweep: Sweep,
  scenario: Scenario,
  comparison: Comparison,
  measure?: FigureName,
): Promise<void> {
  if (comparison.status === "error" && Number.isNaN(comparison.mean("requests"))) return inform(troubleOf(comparison));
  const before = work.getState();
  const trouble = troubleOf(comparison);
  try {
    const keepsSeed = isFixed(before.fields, "conversation.seed");
    const typical = await typicalOf(sweep, scenario, comparison, { measure, keepsSeed, open: sweepOpeners()[0] });
    // Whatever was done meanwhile is the newer wish.
    if (work.getState().revision !== before.revision) return;
    const { rereads } = scenario.assume;
    const assumed =
      rereads === before.scenario.assume.rereads ? "" : `Re-reading is ${rereads ? "" : "not "}charged, as in Tune.`;
    // Beside the bill, a simulated cache would pass the simulator's error off as a saving.
    const { loggedResets } = before.scenario.assume;
    const cache =
      loggedResets === scenario.assume.loggedResets ? "" : "Tune simulated the cache; here it follows the log.";
    const shown = { ...typical.scenario, assume: { ...typical.scenario.assume, loggedResets } };
    const text = [typical.sentence, trouble, assumed, cache].filter(Boolean).join(" ");
    const { view: _, ...fields } = work.getState().fields;
    await showAmongOthers(shown, { fields, stepIn: openingStep, notice: { tone: "info", text } });
  } catch (error) {
    report(error);
  }
}

/** A policy takes the place of the one in focus, unless that would push a different one out of a comparison. */
function placeFor(policy: PolicySpec, policies: readonly PolicySpec[], focus: number): number {
  if (policies.length === 1 || policies[focus].name === policy.name) return focus;
  const same = policies.findIndex((other) => isSame(other, policy));
  if (same >= 0) return same;
  return policies.length < MAX_POLICIES ? policies.length : focus;
}

/** Shows a scenario of one policy, in focus, beside the others that are being compared. */
function showAmongOthers(single: Scenario, options?: ShowOptions): Promise<boolean> {
  const [policy] = single.policies;
  const focus = placeFor(policy, work.getState().scenario.policies, focusedPolicy(work.getState()));
  const merge = (old: Scenario): Scenario => {
    const policies = old.policies.toSpliced(focus, 1, policy);
    const otherModels = [...single.otherModels, old.model, ...old.otherModels];
    return withOtherModels({ ...single, policies, otherModels });
  };
  return edit(work, merge, { ...options, focus });
}
