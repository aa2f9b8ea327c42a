import type { Model } from "../engine/provider/model.ts";
import { type Prices, priceListOf, scaled } from "../engine/provider/prices.ts";
import type { PricedCall } from "../engine/provider/provider.ts";
import type { Request } from "../engine/steps.ts";
import { onceEach } from "../memo.ts";
import type { Run } from "../policy/run.ts";
import { unitOf } from "./headline.ts";

export const COST_LABELS = {
  cacheRead: "Cache reads",
  cacheWrite: "Cache writes",
  input: "Uncached input",
  output: "Output",
  summary: "Summary calls",
};
export type CostPart = keyof typeof COST_LABELS;
export const COST_PARTS = Object.keys(COST_LABELS) as CostPart[];

const secondsOf = ({ prefillRate }: Model): number => (prefillRate > 0 ? 1 / prefillRate : 0);

/** What a token costs in a unit, given its price in dollars. */
export function pricesIn(unit: ReturnType<typeof unitOf>, model: Model, dollars: Prices): Prices {
  if (unit === "dollars") return dollars;
  if (unit === "tokens") return { cacheRead: 1, cacheWrite: 1, input: 1, output: 0 };
  return { cacheRead: 0, cacheWrite: secondsOf(model), input: secondsOf(model), output: 0 };
}

/** What a run's steps cost, in its own unit. */
export function tariffOf(run: Run) {
  const { setup } = run;
  const unit = unitOf(run);
  const pricesOf = (request: Request): Prices => {
    const list = priceListOf(request.model, setup.cache.retention);
    const prices = list.at(request.promptTokens);
    // A replayed request costs what its log says, which may not be the plain price.
    const paid = setup.conversation.recording ? scaled(prices, request.cost / (list.cost(request) || 1)) : prices;
    return pricesIn(unit, request.model, paid);
  };
  const priceOfCall = (call: PricedCall): number =>
    unit === "seconds" ? call.input * secondsOf(setup.findModel(call.model)) : unit === "tokens" ? 0 : call.cost;
  return { pricesOf, priceOfCall };
}

/** What a run has cost once each step is done, by part. */
export function runningCostOf(run: Run): Record<CostPart, Float64Array> {
  const { steps } = run;
  const { pricesOf, priceOfCall } = tariffOf(run);
  const entries = COST_PARTS.map((part) => [part, new Float64Array(steps.length)]);
  const running: Record<CostPart, Float64Array> = Object.fromEntries(entries);
  steps.forEach((step, index) => {
    for (const part of COST_PARTS) running[part][index] = running[part][index - 1] ?? 0;
    if (step.type === "request") {
      const prices = pricesOf(step);
      for (const part of COST_PARTS) if (part !== "summary") running[part][index] += step[part] * prices[part];
    } else if (step.type !== "event") {
      for (const call of step.calls) running.summary[index] += priceOfCall(call);
    }
  });
  return running;
}

const runningCost = onceEach(runningCostOf);

/** What a run has cost once a step is done, in the order of `COST_PARTS`. The last step is -1. */
export const costPartsAt = (run: Run, step: number): number[] =>
  COST_PARTS.map((part) => runningCost(run)[part].at(step) ?? 0);
