import { MEASURE_NAMES, type MeasureName } from "./measures.ts";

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

const WIDTH = MEASURE_NAMES.length;
const COLUMNS = Object.fromEntries(MEASURE_NAMES.map((name, column) => [name, column]));
const [SUM, SQUARES, DIFFERENCES] = [0, WIDTH, 2 * WIDTH];

export interface Estimate {
  mean: number;
  /** Half the width of the 95% interval; `null` after a single run. */
  margin: number | null;
}

export type Status = "ok" | "thrashing" | "failing" | "starved" | "error";

/** One point's runs so far. They are added in the order of their seeds, so the sums never depend on who ran them. */
export class Tally {
  runs = 0;
  /** Why the first run that could not finish did not. */
  error: string | null = null;
  private readonly sums = new Float64Array(4 * WIDTH);

  /** Adds a run's measures, and their differences from the reference's on the same conversation. */
  add(row: Float64Array, reference: Float64Array): void {
    const { sums } = this;
    for (let column = 0; column < WIDTH; column++) {
      const value = row[column];
      const difference = value - reference[column];
      sums[SUM + column] += value;
      sums[SQUARES + column] += value * value;
      sums[DIFFERENCES + SUM + column] += difference;
      sums[DIFFERENCES + SQUARES + column] += difference * difference;
    }
    this.runs++;
  }

  /** NaN where there is nothing to measure. */
  mean(name: MeasureName): number {
    return this.sums[SUM + COLUMNS[name]] / this.runs;
  }

  estimate(name: MeasureName): Estimate {
    return this.estimateAt(COLUMNS[name]);
  }

  /** This point minus the sweep's first reference, paired by conversation. */
  difference(name: MeasureName): Estimate {
    return this.estimateAt(DIFFERENCES + COLUMNS[name]);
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

  private estimateAt(column: number): Estimate {
    const { runs, sums } = this;
    const mean = sums[SUM + column] / runs;
    if (runs < 2) return { mean, margin: null };
    const variance = Math.max(0, sums[SQUARES + column] - runs * mean * mean) / (runs - 1);
    return { mean, margin: studentT(runs - 1) * Math.sqrt(variance / runs) };
  }
}

const UNKNOWN: Estimate = { mean: Number.NaN, margin: null };

/** A point minus the reference. Undone work costs nothing and waits for nothing, so those are compared only if both finish. */
export function fairDifference(tally: Tally, reference: Tally, name: MeasureName): Estimate {
  const isSpent = name === "cost" || name === "prefillSeconds" || name === "waitSeconds";
  return isSpent && !(tally.finishes && reference.finishes) ? UNKNOWN : tally.difference(name);
}

/** How much larger a mean is than the first reference's, as a share of that. The interval is by the delta method. */
export function relativeDifference(tally: Tally, reference: Tally, name: MeasureName): Estimate {
  const [own, base, difference] = [tally.estimate(name), reference.estimate(name), tally.difference(name)];
  const mean = difference.mean / base.mean;
  if (own.margin === null || base.margin === null || difference.margin === null) return { mean, margin: null };
  const [ownSpread, baseSpread, differenceSpread] = [own.margin, base.margin, difference.margin].map((m) => m * m);
  const covariance = (ownSpread - baseSpread - differenceSpread) / 2;
  const spread = differenceSpread - 2 * mean * covariance + mean * mean * baseSpread;
  return { mean, margin: Math.sqrt(Math.max(0, spread)) / base.mean };
}
