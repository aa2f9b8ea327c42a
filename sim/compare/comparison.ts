// The one answer to "what if?". The headline, what changed, the check of assumptions, a log's what-if, the report,
// sweeps, Tune and the capstone's judge all read it, so they cannot disagree.

import { addCauses, byGroup, CAUSES, type Cause, type CauseGroup } from "../figures/causes.ts";
import { FIGURE_NAMES, FIGURES, type FigureName, figuresOf, priceFigureOf } from "../figures/figures.ts";
import { priceOf, unitOf } from "../figures/headline.ts";
import { finishes } from "../figures/soundness.ts";
import { onceEach } from "../memo.ts";
import type { Run } from "../policy/run.ts";
import { sumOf } from "../sum.ts";

// Student's t for a 95% interval, by degrees of freedom. Between two rows the wider one is used.
const T_TO_30 = [
  12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228, 2.201, 2.179, 2.16, 2.145, 2.131, 2.12, 2.11,
  2.101, 2.093, 2.086, 2.08, 2.074, 2.069, 2.064, 2.06, 2.056, 2.052, 2.048, 2.045, 2.042,
];
const T_FROM = [
  [1000, 1.962],
  [120, 1.98],
  [60, 2],
  [40, 2.021],
  [30, 2.042],
];
const studentT = (freedom: number): number => T_FROM.find(([from]) => freedom >= from)?.[1] ?? T_TO_30[freedom - 1];

// One odd conversation can thrash under sound settings.
const THRASHING_SHARE = 0.1;

const COUNT = FIGURE_NAMES.length;
/** A run is compared by its row: its figures, and then its price by cause. Rows are all that workers send back. */
export const ROW_LENGTH = COUNT + CAUSES.length;
const PLACES = Object.fromEntries(FIGURE_NAMES.map((name, place) => [name, place]));

/** Where each kind of sum starts. Causes need only their differences. */
const [OWN, BASELINE, SQUARES, DIFFERENCES] = [0, 2 * COUNT, COUNT, 4 * COUNT];
const CAUSE_DIFFERENCES = 6 * COUNT;

/** Writes a run's row at `start`. */
export function writeRow(run: Run, figureOf: (name: FigureName) => number, into: Float64Array, start = 0): void {
  for (let place = 0; place < COUNT; place++) into[start + place] = figureOf(FIGURE_NAMES[place]);
  addCauses(run, into.fill(0, start + COUNT, start + ROW_LENGTH), start + COUNT);
}

const rowOf = onceEach((run: Run): Float64Array => {
  const row = new Float64Array(ROW_LENGTH);
  writeRow(run, (name) => figuresOf(run)[name], row);
  return row;
});

export interface Estimate {
  mean: number;
  /** Half the width of the 95% interval; `null` where one simulated run has none. */
  margin: number | null;
}

/** The mean of so many values, from their sum and the sum of their squares. */
export function estimateFrom(count: number, sum: number, squares: number): Estimate {
  const mean = sum / count;
  if (count < 2) return { mean, margin: null };
  const variance = Math.max(0, squares - count * mean * mean) / (count - 1);
  return { mean, margin: studentT(count - 1) * Math.sqrt(variance / count) };
}

const UNKNOWN: Estimate = { mean: Number.NaN, margin: null };

export type Status = "ok" | "thrashing" | "failing" | "starved" | "error";
export type Verdict = "better" | "worse" | "same";

/** One side of a comparison: its runs' figures, and whether it did the work. */
class Side {
  runs = 0;
  /** Why the first run that could not finish did not. */
  error: string | null = null;

  constructor(
    protected readonly sums: Float64Array,
    private readonly start: number,
  ) {}

  /** NaN where there is nothing to measure. */
  mean(name: FigureName): number {
    const { ratio } = FIGURES[name];
    return ratio ? this.mean(ratio[0]) / this.mean(ratio[1]) : this.sums[this.start + PLACES[name]] / this.runs;
  }

  estimate(name: FigureName): Estimate {
    return this.estimateAt(this.start + PLACES[name]);
  }

  get status(): Status {
    if (this.error !== null) return "error";
    if (this.mean("failing") > 0) return "failing";
    if (this.mean("starved") > 0) return "starved";
    return this.thrashes ? "thrashing" : "ok";
  }

  /** Whether its price is that of the whole job. */
  get finishes(): boolean {
    return this.status === "ok" || this.status === "thrashing";
  }

  get thrashes(): boolean {
    return this.mean("thrashing") >= THRASHING_SHARE;
  }

  protected estimateAt(column: number): Estimate {
    return estimateFrom(this.runs, this.sums[column], this.sums[SQUARES + column]);
  }
}

/**
 * A candidate against a baseline, on the same conversations; as a `Side`, it is the candidate. Runs are added in the
 * order of their conversations, so the sums never depend on who ran them.
 */
export class Comparison extends Side {
  readonly baseline: Side;
  /** How far the difference in price may be off for another reason than chance, as against a log. */
  doubt: { price: FigureName; margin: number } | null = null;

  constructor() {
    super(new Float64Array(CAUSE_DIFFERENCES + CAUSES.length), OWN);
    this.baseline = new Side(this.sums, BASELINE);
  }

  /** Adds the rows of two runs on one conversation, which start at `at` and at `baselineAt`. */
  add(rows: Float64Array, baselineRows: Float64Array, at = 0, baselineAt = 0): void {
    const { sums } = this;
    for (let place = 0; place < COUNT; place++) {
      const own = rows[at + place];
      const base = baselineRows[baselineAt + place];
      sums[OWN + place] += own;
      sums[OWN + SQUARES + place] += own * own;
      sums[BASELINE + place] += base;
      sums[BASELINE + SQUARES + place] += base * base;
      sums[DIFFERENCES + place] += own - base;
      sums[DIFFERENCES + SQUARES + place] += (own - base) * (own - base);
    }
    for (let place = COUNT; place < ROW_LENGTH; place++)
      sums[CAUSE_DIFFERENCES + place - COUNT] += rows[at + place] - baselineRows[baselineAt + place];
    this.baseline.runs = ++this.runs;
  }

  /** The candidate minus the baseline. Undone work costs nothing and waits for nothing, so those need both to finish. */
  difference(name: FigureName): Estimate {
    if (FIGURES[name].isSpent && !(this.finishes && this.baseline.finishes)) return UNKNOWN;
    const { mean, margin } = this.estimateAt(DIFFERENCES + PLACES[name]);
    return { mean, margin: name === this.doubt?.price ? this.doubt.margin : margin };
  }

  /** The same as a share of the baseline's mean. The interval is by the delta method. */
  relativeDifference(name: FigureName): Estimate {
    const [own, base, difference] = [this.estimate(name), this.baseline.estimate(name), this.difference(name)];
    const mean = difference.mean / base.mean;
    if (own.margin === null || base.margin === null || difference.margin === null) return { mean, margin: null };
    const [ownSpread, baseSpread, differenceSpread] = [own.margin, base.margin, difference.margin].map((m) => m * m);
    const covariance = (ownSpread - baseSpread - differenceSpread) / 2;
    const spread = differenceSpread - 2 * mean * covariance + mean * mean * baseSpread;
    return { mean, margin: Math.sqrt(Math.max(0, spread)) / base.mean };
  }

  /** Whether a difference is larger than its uncertainty. */
  isClear(name: FigureName): boolean {
    const { mean, margin } = this.difference(name);
    return Math.abs(mean) > (margin ?? 0);
  }

  /** How the candidate does by a figure that has a better way. Doing the work beats any figure. */
  verdict(name: FigureName): Verdict {
    if (this.finishes !== this.baseline.finishes) return this.finishes ? "better" : "worse";
    const { contest } = FIGURES[name];
    const { mean } = this.difference(name);
    if (!contest || !this.isClear(name) || Math.abs(mean) <= contest.same(this.baseline.mean(name))) return "same";
    return mean < 0 === (contest.better === "lower") ? "better" : "worse";
  }

  /** The difference in price by group of causes. */
  get groups(): Record<CauseGroup, number> {
    return byGroup((_, place) => this.sums[CAUSE_DIFFERENCES + place] / this.runs);
  }

  /** The causes, ranked by how much of the difference in price each explains. What both pay alike explains none. */
  get causes(): { cause: Cause; difference: number }[] {
    const causes = CAUSES.map((cause, place) => ({
      cause,
      difference: this.sums[CAUSE_DIFFERENCES + place] / this.runs,
    }));
    const way = Math.sign(sumOf(causes, ({ difference }) => difference));
    return causes.filter(({ difference }) => difference !== 0).sort((a, b) => way * (b.difference - a.difference));
  }
}

/** Compares runs with their baselines, each pair on a conversation of its own. */
export function compareAll(runs: readonly Run[], baselines: readonly Run[]): Comparison {
  const comparison = new Comparison();
  for (const [index, run] of runs.entries()) {
    comparison.add(rowOf(run), rowOf(baselines[index]));
    comparison.error ??= run.error;
    comparison.baseline.error ??= baselines[index].error;
  }
  return comparison;
}

/** The same for one conversation, where the baseline may be a log's own run. */
export function compare(run: Run, baseline: Run): Comparison {
  const comparison = compareAll([run], [baseline]);
  if (baseline.recorded) comparison.doubt = { price: priceFigureOf(run), margin: doubtAgainstLog(run, baseline) };
  return comparison;
}

/** Below this share of a price, a difference is only rounding. */
const ROUNDING = 1e-6;

/** A run's price minus a baseline's; `null` if they are in different units, or if either leaves work undone. */
export function priceDifference(run: Run, baseline: Run): { difference: number; isUncertain: boolean } | null {
  const comparison = compare(run, baseline);
  const price = priceFigureOf(run);
  const { mean } = comparison.difference(price);
  if (unitOf(run) !== unitOf(baseline) || Number.isNaN(mean)) return null;
  if (Math.abs(mean) <= ROUNDING * priceOf(baseline)) return { difference: 0, isUncertain: false };
  return { difference: mean, isUncertain: !comparison.isClear(price) };
}

/** Those of some runs that did the work, the best by a figure first. */
export function ranked(runs: readonly Run[], figureOf: (run: Run) => FigureName): Run[] {
  const score = (run: Run): number => {
    const name = figureOf(run);
    return (FIGURES[name].contest?.better === "higher" ? -1 : 1) * (figuresOf(run)[name] || 0);
  };
  return runs.filter(finishes).sort((a, b) => score(a) - score(b));
}

/** How far a summary call's price is taken to be off, when its length is assumed or the log leaves the call out. */
const SUMMARY_DOUBT = 0.5;

/** The simulator's error on a log counts against the requests that the policy changed. The others are as logged. */
function doubtAgainstLog(run: Run, recorded: Run): number {
  const error = recorded.simulatorError ?? 0;
  if (unitOf(run) !== "dollars") return error * priceOf(run);
  const logged = new Map(recorded.requests.map(({ at, cost }) => [at, cost]));
  const unchanged = run.requests.filter(({ at, cost }) => Math.abs(cost - (logged.get(at) ?? 0)) <= ROUNDING * cost);
  const changed = run.totals.cost - sumOf(unchanged, ({ cost }) => cost);
  return error * changed + SUMMARY_DOUBT * Math.max(run.totals.summaryCost, recorded.totals.summaryCost);
}
