import { costAt } from "../engine/provider/prices.ts";
import type { MissCause } from "../engine/provider/provider.ts";
import type { Run } from "../policy/run.ts";
import { MISS_LABELS } from "./explain.ts";
import { unitOf } from "./headline.ts";
import { pricesIn } from "./running-cost.ts";

export const GROUP_LABELS = {
  history: "history carried",
  cache: "cache rewritten",
  summaries: "summary calls",
  rereading: "re-reading",
};
export type CauseGroup = keyof typeof GROUP_LABELS;
export const CAUSE_GROUPS = Object.keys(GROUP_LABELS) as CauseGroup[];

/**
 * What a part of a price is due to. "history" is what the answers would have cost had the cache held every token.
 * What they cost above that is due to tokens that were "new", or to a miss, which lost tokens that had been sent before.
 */
export type Cause = "history" | "summaries" | "rereading" | "new" | "warming" | MissCause;

const OWN_CAUSES = ["history", "summaries", "rereading", "new", "warming"] as const;
export const CAUSES: readonly Cause[] = [...OWN_CAUSES, ...(Object.keys(MISS_LABELS) as MissCause[])];
const PLACES = new Map(CAUSES.map((cause, place) => [cause, place]));

export const groupOf = (cause: Cause): CauseGroup => (cause in GROUP_LABELS ? (cause as CauseGroup) : "cache");

const PURPOSES = {
  summary: "summaries",
  continue: "summaries",
  delegate: "summaries",
  reread: "rereading",
  warming: "warming",
} as const;

/** Adds a run's price, in its own unit, to the places that `CAUSES` gives from `start` on. */
export function addCauses(run: Run, into: Float64Array, start = 0): void {
  const unit = unitOf(run);
  const add = (cause: Cause, price: number): void => {
    into[start + (PLACES.get(cause) as number)] += price;
  };
  for (const line of run.bill) {
    const { billedFor, model, miss, paid, input, cacheWrite } = line;
    // Where tokens sent stand for a price, those are the conversation's.
    if (unit === "tokens" && billedFor === "summary") continue;
    const prices = pricesIn(unit, model, line.prices);
    const usage = unit === "dollars" ? paid : line;
    const price = costAt(prices, usage);
    if (billedFor !== "answer") add(PURPOSES[billedFor], price);
    else if (model.cache === "none") add("history", price);
    else {
      const above =
        usage.input * (prices.input - prices.cacheRead) + usage.cacheWrite * (prices.cacheWrite - prices.cacheRead);
      const lost = miss === null ? 0 : (above * line.lostTokens) / (input + cacheWrite || 1);
      add("history", price - above);
      add("new", above - lost);
      if (miss !== null) add(miss, lost);
    }
  }
}

/** Adds up some causes' prices by their groups. */
export function byGroup(priceOf: (cause: Cause, place: number) => number): Record<CauseGroup, number> {
  const groups = { history: 0, cache: 0, summaries: 0, rereading: 0 };
  for (const [place, cause] of CAUSES.entries()) groups[groupOf(cause)] += priceOf(cause, place);
  return groups;
}

/** A run's price by cause. The parts add up to it, but for what a log paid outside its conversation. */
export function priceByCause(run: Run): Record<CauseGroup, number> {
  const prices = new Float64Array(CAUSES.length);
  addCauses(run, prices);
  return byGroup((_, place) => prices[place]);
}
