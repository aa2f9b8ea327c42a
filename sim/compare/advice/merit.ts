// Which settings a careful person would take, and in what order to try the rest.

import type { PriceName } from "../../figures/figures.ts";
import { fitted } from "../../scenario/fitted.ts";
import type { Comparison } from "../comparison.ts";
import type { Limits } from "./limits.ts";
import type { Candidate } from "./search.ts";

/** Within this share of the lowest price, changing and losing less matter more. */
export const AS_CHEAP = 0.02;
/** A careful choice gives up a point of facts kept for each 5% that it saves, within these bounds. */
const FACTS_A_SAVING = 0.2;
const [LEAST_FACTS_SPARED, MOST_FACTS_SPARED] = [0.02, 0.08];
const SECONDS_SPARED = 120;
/** A log has no planted facts, so there further compactions stand for loss. */
const REQUESTS_A_COMPACTION = 250;

export interface Trial extends Candidate {
  /** Its differences are from the present settings. */
  comparison: Comparison;
  /** Empty if it meets the limits. */
  breaches: string[];
}

export const meetsLimits = (trial: Trial): boolean => trial.breaches.length === 0;

const hasFacts = (comparison: Comparison): boolean => !Number.isNaN(comparison.mean("factsKept"));

export const lossOf = ({ comparison }: Trial): number =>
  hasFacts(comparison) ? 1 - comparison.mean("factsKept") : comparison.mean("compactions");

export function showsLess({ scenario }: Pick<Trial, "scenario">, other: Trial): boolean {
  const [own, theirs] = [scenario, other.scenario].map(({ policies, model }) => fitted(policies[0], model).policy);
  return Number(own.cap.size) < Number(theirs.cap.size) || own.mask.type !== theirs.mask.type;
}

/** Whether it loses little more than another, for what it saves, waits little longer and cuts no result shorter. `slack` widens each allowance. */
export function isAsCareful(trial: Trial, reference: Trial, price: PriceName, slack = 1): boolean {
  const [own, theirs] = [trial.comparison, reference.comparison];
  if (showsLess(trial, reference)) return false;
  if (!hasFacts(own)) {
    const added = own.mean("compactions") - theirs.mean("compactions");
    return added <= (slack * theirs.mean("requests")) / REQUESTS_A_COMPACTION;
  }
  const saving = 1 - own.mean(price) / theirs.mean(price);
  const spared = Math.min(MOST_FACTS_SPARED, Math.max(LEAST_FACTS_SPARED, FACTS_A_SAVING * saving));
  const waits = own.mean("waitSeconds") - theirs.mean("waitSeconds");
  return (
    theirs.mean("factsKept") - own.mean("factsKept") <= slack * spared &&
    waits <= slack * (theirs.mean("waitSeconds") / 2 + SECONDS_SPARED)
  );
}

export function inOrderOfMerit<Each extends Trial>(trials: readonly Each[], price: PriceName): Each[] {
  const asCheap = (1 + AS_CHEAP) * Math.min(...trials.map(({ comparison }) => comparison.mean(price)));
  const priceOf = ({ comparison }: Trial): number => Math.max(asCheap, comparison.mean(price));
  const size = ({ changes }: Trial): number => Object.keys(changes).length;
  return trials.toSorted((a, b) => priceOf(a) - priceOf(b) || size(a) - size(b) || lossOf(a) - lossOf(b));
}

/** Orders two lists of scores, of which the weightiest comes first. */
export const firstDifference = (a: number[], b: number[]): number =>
  a.reduce((order, value, index) => order || value - b[index], 0);

/** Doing the work comes first, then the fewest limits broken, then how nearly they are met. */
export function nearestMiss(trials: readonly Trial[], limits: Limits, price: PriceName): Trial {
  const faults = ({ comparison, breaches }: Trial): number[] => [
    Number(comparison.error !== null),
    comparison.mean("failing") + comparison.mean("thrashing"),
    breaches.length,
    Math.max(0, limits.minFacts - comparison.mean("factsKept")),
    limits.maxPerHour > 0 ? Math.max(0, comparison.mean("compactionsPerHour") - limits.maxPerHour) : 0,
    limits.neverOverflow ? comparison.mean("rejected") : 0,
    comparison.mean(price),
  ];
  return trials.toSorted((a, b) => firstDifference(faults(a), faults(b)))[0];
}
