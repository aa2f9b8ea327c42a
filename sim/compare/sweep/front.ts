import type { FigureName, PriceName } from "../../figures/figures.ts";
import { POLICIES } from "../../scenario/policies.ts";
import type { Comparison } from "../comparison.ts";
import type { Sweep } from "./plan.ts";
import type { SweepResult } from "./run-sweep.ts";

/** What cheapness is paid for with. */
export type Loss = Extract<FigureName, "factsKept" | "rereads">;

/** Work that failed costs nothing, and so does a model that is priced in the other unit: neither is cheap. */
export const isSound = (comparison: Comparison, price: PriceName): boolean =>
  comparison.status === "ok" && comparison.mean(price) > 0;

export function cheapestOf(comparisons: readonly Comparison[], price: PriceName): Comparison | null {
  return comparisons
    .filter((comparison) => isSound(comparison, price))
    .reduce<Comparison | null>(
      (best, comparison) => (best && best.mean(price) <= comparison.mean(price) ? best : comparison),
      null,
    );
}

/** The sound points that no other beats on both price and loss, cheapest first. */
export function paretoFront(comparisons: readonly Comparison[], price: PriceName, loss: Loss): Comparison[] {
  const lost = (comparison: Comparison): number =>
    loss === "factsKept" ? -comparison.mean(loss) : comparison.mean(loss);
  const byPrice = comparisons
    .filter((comparison) => isSound(comparison, price))
    .sort((a, b) => a.mean(price) - b.mean(price) || lost(a) - lost(b));
  let least = Number.POSITIVE_INFINITY;
  return byPrice.filter((comparison) => {
    const improves = lost(comparison) < least;
    if (improves) least = lost(comparison);
    return improves;
  });
}

/** Logs have no planted facts. */
export const usualLoss = ({ facts, logs }: Sweep): Loss => (facts && logs.length === 0 ? "factsKept" : "rereads");

/** Adds the built-in agents, each with its own defaults, as further references. */
export function withAgents(sweep: Sweep): Sweep {
  const [own] = sweep.references;
  return { ...sweep, references: [own, ...POLICIES.map(({ policy }) => ({ ...own, policies: [policy] }))] };
}

export function agentsOf({ sweep, references }: SweepResult) {
  return sweep.references
    .map((scenario, index) => ({ scenario, policy: scenario.policies[0], comparison: references[index] }))
    .slice(1);
}
