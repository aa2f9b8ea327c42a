import type { Live } from "../../engine/live.ts";
import { TOKENS } from "../../engine/measures.ts";
import type { Overflow } from "../../engine/policy.ts";
import type { ModelCall } from "../../engine/provider/provider.ts";
import { flag, text, tokens, type ValuesOf } from "../../settings/param.ts";
import type { Guard } from "../guard.ts";
import type { Preparation, SummaryPlan } from "../parts.ts";
import { summaryIn } from "../parts.ts";

export const outputParams = {
  size: tokens("Summary length", 1800, "What the model writes, framing included.", {
    assumed: true,
    slider: [100, 20_000],
  }),
  growth: tokens("Growth", 0, "Added to that length by each earlier summary.", { assumed: true, slider: [0, 5000] }),
  accumulates: flag("Builds on the last summary", true, "Off, each is written afresh, so that none grows."),
  model: text("Written by", "", "Another model's name. Empty means the conversation's own."),
};

export function outputTokens({ size, growth, accumulates }: ValuesOf<typeof outputParams>, live: Live): number {
  return size + (accumulates ? growth : 0) * (summaryIn(live.context)?.generation ?? 0);
}

/** A summarizer's plan, made to fit a fixed summary size or else the model's limit. `null` means no summary. */
export function fitSummary(
  plan: SummaryPlan,
  { live, from, firstKept }: Preparation,
  fixedTokens: number,
  limit: number,
  remedy: Guard["onSummaryOverflow"],
): SummaryPlan | Overflow | null {
  if (fixedTokens > 0) return withFixedSize(plan, fixedTokens);
  let largest = 0;
  for (const call of plan.calls) largest = Math.max(largest, call.input);
  if (largest <= limit) return plan;

  if (remedy === "drop") return null;
  // Each chunk carries the summary so far. With little room left beside it, chunking would hardly advance.
  if (remedy === "chunks" && limit >= Math.max(1, 2 * plan.tokens))
    return { ...plan, calls: plan.calls.flatMap((call) => inChunks(call, limit)) };
  if (remedy === "drop-oldest" && limit > 0) {
    const room = Math.max(0, live.sum(TOKENS, from, firstKept) - (largest - limit));
    const shownFrom = live.position(live.fitBack(TOKENS, room, firstKept));
    const calls = plan.calls.map((call) => (call.input > limit ? { ...call, input: limit, extends: null } : call));
    return { ...plan, calls, reach: { ...plan.reach, from: Math.max(plan.reach.from, shownFrom) } };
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

function inChunks({ input, output }: ModelCall, limit: number): ModelCall[] {
  const calls: ModelCall[] = [{ input: Math.min(input, limit), output, extends: null }];
  for (let left = input - limit; left > 0; left -= limit - output) {
    calls.push({ input: Math.min(left + output, limit), output, extends: null });
  }
  return calls;
}
