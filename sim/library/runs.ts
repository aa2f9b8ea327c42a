// The library's runs, which carry the first release's names beside today's.

import type { ReleasedTotals } from "../output/released-totals.ts";
import { releasedTotals } from "../output/released-totals.ts";
import type { Scenario } from "../scenario/scenario.ts";
import type { Reach } from "../view/context.ts";
import "./released-fields.ts";
import type * as core from "../engine/run.ts";
import * as engine from "../engine/simulation.ts";
import type * as steps from "../engine/steps.ts";
import type { Totals as CoreTotals } from "../engine/totals.ts";
import { withWords } from "../policy/spec/words.ts";
import * as scenarios from "../run/run-scenario.ts";

export interface Compaction extends steps.Compaction {
  /** @deprecated The same as `firstKeptAt`. */
  cutAt: number;
  /** @deprecated The same as `midTurn`. */
  midSpan: boolean;
  /** @deprecated The summary has it. */
  reach: Reach | null;
}

export type Step = Compaction | Exclude<steps.Step, steps.Compaction>;
export type Totals = ReleasedTotals;

export interface Run extends core.Run {
  steps: Step[];
  compactions: Compaction[];
  totals: Totals & CoreTotals;
}

function released(run: core.Run): Run {
  const compactions = run.compactions as Compaction[];
  // A run that is stepped comes here again and again.
  for (let index = compactions.length - 1; index >= 0 && !("cutAt" in compactions[index]); index--) {
    const { firstKeptAt: cutAt, midTurn: midSpan, summary, fromHook } = run.compactions[index];
    Object.assign(run.compactions[index], {
      cutAt,
      midSpan,
      reach: fromHook ? null : (summary?.source?.reach ?? null),
    });
  }
  // Only the released names are listed, so that these totals still equal a report's.
  const { midTurnCuts, failedTurns } = run.totals;
  const hidden = { midTurnCuts: { value: midTurnCuts }, failedTurns: { value: failedTurns } };
  return { ...run, totals: Object.defineProperties(releasedTotals(run.totals), hidden) } as Run;
}

export function simulate(setup: core.Setup, options?: core.RunOptions): Run {
  return released(engine.simulate(withWords(setup), options));
}

export class Simulation extends engine.Simulation {
  constructor(setup: core.Setup, options?: core.RunOptions) {
    super(withWords(setup), options);
  }

  override result(): Run {
    return released(super.result());
  }
}

/** One run for each of the scenario's policies, all on the same conversation. */
export async function runScenario(scenario: Scenario, options?: scenarios.ScenarioOptions): Promise<Run[]> {
  return (await scenarios.runScenario(scenario, options)).map(released);
}
