import { costAt } from "../../engine/provider/prices.ts";
import { callsOf, promptOf, type Replay } from "../../logs/replay.ts";
import { missCostOf, recordedMisses } from "./misses.ts";
import type { Tariff } from "./tariff.ts";

export const SPENDING_LABELS = {
  history: "carrying history",
  misses: "cache misses",
  compactions: "compactions",
  fresh: "new input",
  output: "output",
  subAgents: "sub-agents",
};
export type Spending = Record<keyof typeof SPENDING_LABELS, number>;
export const SPENDING_PARTS = Object.keys(SPENDING_LABELS) as (keyof Spending)[];

export const noSpending = (): Spending => ({
  history: 0,
  misses: 0,
  compactions: 0,
  fresh: 0,
  output: 0,
  subAgents: 0,
});

/**
 * What a session's money went on; the parts add up to its bill and its sub-agents'. History is the part of each prompt
 * that was sent before, at the cache's price. What it cost above that is a miss, or a compaction's doing.
 */
export function spendingOf(replay: Replay, tariff: Tariff): Spending {
  const { requests } = replay.recorded;
  const { cost, subAgents } = tariff.bill;
  const spending = { ...noSpending(), subAgents: subAgents.cost ?? 0 };
  if (cost === null) return spending;
  const misses = recordedMisses(replay);

  for (const call of callsOf(replay.recorded).filter(({ payer }) => !payer)) {
    const prices = tariff.pricesOf(call);
    if (call.purpose === "summary") spending.compactions += costAt(prices, call);
    else {
      spending.output += call.output * prices.output;
      spending.history += call.cacheRead * prices.cacheRead;
    }
  }
  for (const [index, request] of requests.entries()) {
    const miss = misses[index];
    if (!miss || request.payer || index === 0) continue;
    const [prices, extra] = [tariff.pricesOf(request), missCostOf(tariff, request, miss)];
    spending.history += miss.lostTokens * prices.cacheRead;
    if (miss.cause === "no-cache")
      spending.history += Math.min(promptOf(requests[index - 1]), request.input) * prices.input;
    else if (miss.cause === "compaction") spending.compactions += extra;
    else spending.misses += extra;
  }
  spending.fresh = cost - spending.history - spending.misses - spending.compactions - spending.output;
  return spending;
}
