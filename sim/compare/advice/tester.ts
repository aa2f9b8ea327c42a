import { type PriceName, priceNameOf } from "../../figures/figures.ts";
import type { Sweep } from "../sweep/plan.ts";
import { type Execution, runSweep } from "../sweep/run-sweep.ts";
import { breaches } from "./limits.ts";
import { isAsCareful, meetsLimits, type Trial } from "./merit.ts";
import { type Candidate, type Search, sweepOf } from "./search.ts";

const CONFIRMED_AT_ONCE = 4;

/** Runs a search's settings, and compares them by its price and limits. */
export class Tester {
  readonly price: PriceName;
  /** Every trial that `firstToHold` has looked at. */
  readonly retried: Trial[] = [];

  constructor(
    readonly search: Search,
    private readonly execution: Execution,
  ) {
    this.price = priceNameOf(search.present.scenario);
  }

  /** The present settings come first. */
  async tryOn(conversations: Sweep, candidates: readonly Candidate[]): Promise<Trial[]> {
    const subjects = [this.search.present, ...candidates];
    const { references } = await runSweep(sweepOf(conversations, subjects), this.execution);
    return subjects.map(({ changes, scenario }, index) => {
      const comparison = references[index];
      return { changes, scenario, comparison, breaches: breaches(this.search.limits, scenario, comparison) };
    });
  }

  /** The first that holds on fresh conversations, not the cheapest there: choosing by those would flatter the saving. */
  async firstToHold(ranked: Trial[], holds: (trial: Trial) => boolean, batches: number): Promise<Trial | undefined> {
    const { confirm } = this.search;
    for (let from = 0; from < Math.min(ranked.length, batches * CONFIRMED_AT_ONCE); from += CONFIRMED_AT_ONCE) {
      if (this.execution.signal?.aborted) return;
      const batch = ranked.slice(from, from + CONFIRMED_AT_ONCE);
      const checked = confirm ? (await this.tryOn(confirm, batch)).slice(1) : batch;
      this.retried.push(...checked);
      const found = checked.find((trial) => meetsLimits(trial) && holds(trial));
      if (found) return found;
    }
  }

  saves(trial: Trial, than: Trial, share: number): boolean {
    return trial.comparison.mean(this.price) < (1 - share) * than.comparison.mean(this.price);
  }

  /** A share of facts to keep is the user's own measure of care. */
  isAsCareful(trial: Trial, reference: Trial, slack?: number): boolean {
    return this.search.limits.minFacts > 0 || isAsCareful(trial, reference, this.price, slack);
  }
}
