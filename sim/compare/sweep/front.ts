import { POLICIES } from "../../scenario/policies.ts";
import type { MeasureName, PriceName } from "./measures.ts";
import type { Sweep } from "./plan.ts";
import type { SweepResult } from "./run-sweep.ts";
import type { Tally } from "./tally.ts";

/** What cheapness is paid for with. */
export type Loss = Extract<MeasureName, "factsKept" | "rereads">;

/** Work that failed costs nothing, and so does a model that is priced in the other unit: neither is cheap. */
export const isSound = (tally: Tally, price: PriceName): boolean => tally.status === "ok" && tally.mean(price) > 0;

export function cheapestOf(tallies: readonly Tally[], price: PriceName): Tally | null {
  return tallies
    .filter((tally) => isSound(tally, price))
    .reduce<Tally | null>((best, tally) => (best && best.mean(price) <= tally.mean(price) ? best : tally), null);
}

/** The sound points that no other beats on both price and loss, cheapest first. */
export function paretoFront(tallies: readonly Tally[], price: PriceName, loss: Loss): Tally[] {
  const lost = (tally: Tally): number => (loss === "factsKept" ? -tally.mean(loss) : tally.mean(loss));
  const byPrice = tallies
    .filter((tally) => isSound(tally, price))
    .sort((a, b) => a.mean(price) - b.mean(price) || lost(a) - lost(b));
  let least = Number.POSITIVE_INFINITY;
  return byPrice.filter((tally) => {
    const improves = lost(tally) < least;
    if (improves) least = lost(tally);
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
    .map((scenario, index) => ({ scenario, policy: scenario.policies[0], tally: references[index] }))
    .slice(1);
}
