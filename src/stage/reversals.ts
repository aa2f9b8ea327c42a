import { canVary, reversalsOf, variantsOf } from "../../sim/compare/reversals.ts";
import { finishes } from "../../sim/figures/soundness.ts";
import type { Run } from "../../sim/policy/run.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { isLong } from "./runs.ts";

/** `reversalsOf` a scenario's runs, in a worker if that takes long. Rejects if it is aborted. */
export async function findReversals(scenario: Scenario, runs: readonly Run[], signal: AbortSignal): Promise<string> {
  const contenders = runs.filter(finishes);
  const { setup } = runs[0];
  const messages = setup.conversation.length * contenders.length * variantsOf(setup).length;
  if (contenders.length < 2 || !contenders.every(canVary) || !isLong(messages)) return reversalsOf(runs);
  const policies = scenario.policies.filter((_, index) => finishes(runs[index]));
  // A log's words take long to copy, and no built-in block reads them.
  const conversation = { ...setup.conversation, text: { type: "none" } } as const;
  const { inOwnWorker } = await import("../workers/start.ts");
  return inOwnWorker((jobs) => jobs.findReversals({ ...scenario, policies }, conversation), signal);
}
