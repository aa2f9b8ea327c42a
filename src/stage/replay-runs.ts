import type { Replay } from "../../sim/logs/replay.ts";
import type { Run } from "../../sim/policy/run.ts";
import { recordedRun } from "../../sim/scenario/replay/as-recorded.ts";
import { hasRecordedRun } from "../../sim/scenario/replay/what-if.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";

export { loggedModel } from "../../sim/scenario/replay/logged-model.ts";
export { markOf, readTraceField } from "../../sim/scenario/replay/trace-link.ts";
export { replayedConversation } from "../../sim/scenario/replay/what-if.ts";

const made = new WeakMap<Replay, { model: Scenario["model"]; runs: Run[] }>();

/** The log's own run, if it has one. Of the scenario, only the model's prices can change it. */
export function recordedRuns(scenario: Scenario, replay: Replay): Run[] {
  let known = made.get(replay);
  if (known?.model !== scenario.model) {
    known = { model: scenario.model, runs: hasRecordedRun(replay) ? [recordedRun(scenario, replay)] : [] };
    made.set(replay, known);
  }
  return known.runs;
}
