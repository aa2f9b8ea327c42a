import type { PlannedCall, Preparation, SummaryPlan } from "../policy/interfaces.ts";
import type { Model } from "../provider/model.ts";
import { PriceList } from "../provider/prices.ts";
import { inputLimit } from "../provider/provider.ts";
import { TOKENS } from "./measures.ts";
import type { SummaryCall } from "./run.ts";
import type { RunState } from "./state.ts";

export type Overflow = { tokens: number; limit: number };

export function summaryModel(state: RunState, name = state.policy.summarizer.model): Model {
  const { model } = state.provider;
  return name === "" || name === model.name ? model : state.setup.findModel(name);
}

/** The summarizer's plan, made to fit a fixed summary size or the model's limit. `null` means no summary. */
export function planSummary(state: RunState, preparation: Preparation): SummaryPlan | Overflow | null {
  const plan = state.policy.summarizer.plan(preparation);
  if (!plan) return null;
  const fixed = state.setup.assume.summaryTokens;
  if (fixed > 0) return withFixedSize(plan, fixed);

  const limit = inputLimit(summaryModel(state));
  let largest = 0;
  for (const call of plan.calls) largest = Math.max(largest, call.input);
  if (largest <= limit) return plan;

  const remedy = state.policy.guard.onSummaryOverflow;
  if (remedy === "drop") return null;
  // Each chunk carries the summary so far. With little room left beside it, chunking would hardly advance.
  if (remedy === "chunks" && limit >= 2 * plan.tokens)
    return { ...plan, calls: plan.calls.flatMap((call) => inChunks(call, limit)) };
  if (remedy === "drop-oldest" && limit > 0) {
    const { live, from, cut } = preparation;
    const shownFrom = live.fitBack(TOKENS, Math.max(0, live.sum(TOKENS, from, cut) - (largest - limit)), cut);
    const calls = plan.calls.map((call) => (call.input > limit ? { ...call, input: limit, extends: null } : call));
    return { ...plan, calls, reach: { ...plan.reach, from: Math.max(plan.reach.from, live.position(shownFrom)) } };
  }
  return { tokens: largest, limit };
}

function withFixedSize(plan: SummaryPlan, tokens: number): SummaryPlan {
  // Further passes each rewrite the whole summary; separate calls write a part each.
  const parts = plan.calls.filter((call) => call.extends !== "previous-call").length;
  const part = Math.floor(tokens / parts);
  const calls = plan.calls.map((call, index) => ({
    ...call,
    output: index === 0 ? tokens - part * (parts - 1) : part,
  }));
  return { calls, tokens, fileListChars: 0, reach: plan.reach };
}

function inChunks({ input, output }: PlannedCall, limit: number): PlannedCall[] {
  const calls: PlannedCall[] = [{ input: Math.min(input, limit), output, extends: null }];
  for (let left = input - limit; left > 0; left -= limit - output) {
    calls.push({ input: Math.min(left + output, limit), output, extends: null });
  }
  return calls;
}

/** What the calls would cost now. None of them writes to the cache: their prefix is about to be replaced. */
export function priceCalls(state: RunState, planned: readonly PlannedCall[], model: Model): SummaryCall[] {
  const { provider } = state;
  const prices = model === provider.model ? provider.prices : new PriceList(model, state.setup.cache.retention);
  return planned.map((call, index) => {
    let cacheRead = 0;
    if (call.extends === "live" && model === provider.model)
      cacheRead = provider.peek(call.input, state.positions + 1, state.time);
    if (call.extends === "previous-call" && model.cache !== "none" && planned[index - 1].input >= model.minimum) {
      cacheRead = planned[index - 1].input;
    }
    const priced = {
      input: call.input - cacheRead,
      cacheRead,
      cacheWrite: 0,
      output: call.output,
      model: model.name,
      cost: 0,
    };
    priced.cost = prices.cost(priced);
    return priced;
  });
}

export function billCalls(state: RunState, planned: readonly PlannedCall[], model: Model): SummaryCall[] {
  const { totals } = state;
  const calls = priceCalls(state, planned, model);
  for (const call of calls) {
    totals.summaryCalls++;
    totals.summaryInput += call.input + call.cacheRead;
    totals.summaryOutput += call.output;
    totals.summaryCost += call.cost;
    if (model.prefillRate > 0) totals.prefillSeconds += call.input / model.prefillRate;
  }
  return calls;
}
