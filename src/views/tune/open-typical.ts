import type { MeasureName } from "../../../sim/compare/sweep/measures.ts";
import type { Sweep } from "../../../sim/compare/sweep/plan.ts";
import type { Tally } from "../../../sim/compare/sweep/tally.ts";
import { typicalOf } from "../../../sim/compare/sweep/typical.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import { isFixed } from "../../store/locks.ts";
import { showAmongOthers } from "../../store/policies.ts";
import { openingStep } from "../../store/steps.ts";
import { getState, inform, report } from "../../store/store.ts";
import { sweepOpeners } from "./jobs.ts";
import { troubleOf } from "./sweep-view.ts";

/** Opens one of a sweep's scenarios in Explore on a typical conversation, and says how that relates to the mean. */
export async function openTypical(
  sweep: Sweep,
  scenario: Scenario,
  tally: Tally,
  measure?: MeasureName,
): Promise<void> {
  if (tally.status === "error" && Number.isNaN(tally.mean("requests"))) return inform(troubleOf(tally));
  const before = getState();
  const trouble = troubleOf(tally);
  try {
    const keepsSeed = isFixed(before.fields, "conversation.seed");
    const typical = await typicalOf(sweep, scenario, tally, { measure, keepsSeed, open: sweepOpeners()[0] });
    // Whatever was done meanwhile is the newer wish.
    if (getState().revision !== before.revision) return;
    const { rereads } = scenario.assume;
    const assumed =
      rereads === before.scenario.assume.rereads ? "" : `Re-reading is ${rereads ? "" : "not "}charged, as in Tune.`;
    // Beside the bill, a simulated cache would pass the simulator's error off as a saving.
    const { loggedResets } = before.scenario.assume;
    const cache =
      loggedResets === scenario.assume.loggedResets ? "" : "Tune simulated the cache; here it follows the log.";
    const shown = { ...typical.scenario, assume: { ...typical.scenario.assume, loggedResets } };
    const text = [typical.sentence, trouble, assumed, cache].filter(Boolean).join(" ");
    const { view: _, ...fields } = getState().fields;
    await showAmongOthers(shown, { fields, stepIn: openingStep, notice: { tone: "info", text } });
  } catch (error) {
    report(error);
  }
}
