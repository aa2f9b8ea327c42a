import type { Model } from "../../sim/engine/provider/model.ts";
import { readTrace, type TraceMessage } from "../../sim/logs/trace.ts";
import type { Run } from "../../sim/policy/run.ts";
import { simulate } from "../../sim/policy/run.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { setupOf } from "../../sim/scenario/setup.ts";
import type { Assumptions } from "./assumptions.ts";
import type { Strategy } from "./rows.ts";
import { resultSizes, type Workload } from "./workload.ts";

export type Prices = Pick<Model, "input" | "cacheRead" | "output" | "tierAbove" | "tierInput" | "tierOutput">;

// The published set-up: once 31 steps are unsummarized, the oldest 21 are folded.
const FOLDED_STEPS = 21;
const KEPT_STEPS = 10;
const SUMMARY_PROMPT_TOKENS = 300;
// A real run that overflowed ended there, which its number of steps already says.
const NO_LIMIT = 100_000_000;

function policyOf(strategy: Strategy, { summaryTokens, keepsSummaries }: Assumptions): object {
  if (strategy === "none") return { extends: "none", cap: "none" };
  if (strategy === "masking") return { extends: "observation-masking", cap: "none" };
  return {
    extends: "none",
    cap: "none",
    retain: { head: 1 },
    cut: { type: "last-messages", messages: 2 * KEPT_STEPS },
    summarizer: {
      type: "serialized",
      size: summaryTokens,
      resultChars: 0,
      // `hierarchical` shows the writer no summary, where the real one reads the last (at first, the task).
      instructions: SUMMARY_PROMPT_TOKENS + (keepsSummaries ? summaryTokens : 0),
    },
    layout: { role: "assistant" },
    strategy: keepsSummaries ? { type: "hierarchical", pile: 1000 } : "none",
  };
}

function messagesOf(workload: Workload, strategy: Strategy): TraceMessage[] {
  const sized = (tokens: number) => ({ tokens: Math.round(tokens), chars: 4 * Math.round(tokens) });
  const answer = { role: "assistant", ...sized(workload.answer), outputTokens: Math.round(workload.output) } as const;
  // The `count` trigger would count the kept summaries too, so the schedule goes in the trace.
  const folds = (done: number) =>
    strategy === "summary" && done > KEPT_STEPS && (done - KEPT_STEPS) % FOLDED_STEPS === 0;
  const steps = resultSizes(workload).flatMap((tokens, index): TraceMessage[] => [
    { ...answer, compactAfter: folds(index + 1) },
    { role: "toolResult", ...sized(tokens) },
  ]);
  return [{ role: "user", ...sized(workload.head) }, ...steps, answer];
}

/** Runs workloads under one of the experiment's strategies. Steps that really happened have their `rereads` in them. */
export function replayer(
  strategy: Strategy,
  prices: Partial<Prices>,
  assumed: Assumptions,
  rereads = false,
): (work: Workload) => Run {
  const scenario = readScenario({
    policies: [policyOf(strategy, assumed)],
    model: { name: "fitted", window: NO_LIMIT, cache: "block", minimum: 0, cachesOutput: true, ...prices },
    assume: { rereads },
  });
  return (workload) => {
    const messages = messagesOf(workload, strategy);
    const trace = readTrace({ format: "cutpoint-trace", version: 1, system: { chars: 0, tokens: 0 }, messages });
    const run = simulate(setupOf(scenario, scenario.policies[0], trace));
    if (run.error || run.totals.failedSpans > 0) throw new Error(run.error ?? "A replay failed its turn.");
    return run;
  };
}
