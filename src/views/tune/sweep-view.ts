import type { Comparison } from "../../../sim/compare/comparison.ts";
import { type Axis, lackedAt } from "../../../sim/compare/sweep/plan.ts";
import { describePoint, formatEstimate, formatValue } from "../../../sim/compare/sweep/report.ts";
import type { SweepResult } from "../../../sim/compare/sweep/run-sweep.ts";
import { FIGURES, type FigureName, type PriceName } from "../../../sim/figures/figures.ts";
import { formatCount, plural } from "../../../sim/format.ts";

/** What a sweep's charts share. */
export interface SweepView {
  result: SweepResult;
  isRunning: boolean;
  measure: FigureName;
  price: PriceName;
  /** The point under the pointer or in focus, in any of the charts. */
  pointed: number | null;
  onPoint(point: number | null): void;
  onOpen(point: number): void;
}

/** The first setting runs across and the second down. */
export function gridOf({ sweep }: SweepResult) {
  const [across, down] = sweep.axes;
  const rows = down?.values.length ?? 1;
  return {
    across,
    down: down as Axis | undefined,
    rows,
    pointAt: (column: number, row: number) => column * rows + row,
  };
}

/** A value short enough for a tick: "16k". */
export function tickOf(axis: Axis, place: number): string {
  const value = axis.values[place];
  if (typeof value !== "number" || value < 1000) return formatValue(axis, value);
  return `${Number((value / 1000).toPrecision(3))}k`;
}

/** Every so many of `count` places are labelled, so that labels of this width do not collide. */
export const labelStride = (count: number, room: number, label: number): number =>
  Math.max(1, Math.ceil((count * label) / Math.max(1, room)));

export function troubleOf(comparison: Comparison): string {
  if (comparison.status === "error") return `Cannot run: ${comparison.error}`;
  if (comparison.status === "ok") return "";
  const runs =
    comparison.runs === 1
      ? ""
      : ` in ${formatCount(comparison.mean(comparison.status) * comparison.runs)} of ${formatCount(comparison.runs)} runs`;
  return `${{ failing: "Turns fail", thrashing: "Thrashes", starved: "The model never sees its results" }[comparison.status]}${runs}.`;
}

/** A point in a sentence: what a pointer or a screen reader finds there. */
export function readoutOf({ result, measure }: SweepView, point: number): string {
  const comparison = result.points[point];
  const where = describePoint(result.sweep, point).replace(/^./, (first) => first.toUpperCase());
  if (comparison.runs === 0) return `${where}: not run.`;
  const value = formatEstimate(measure, comparison.estimate(measure));
  const difference = comparison.difference(measure);
  const against = Number.isNaN(difference.mean)
    ? ""
    : `, ${formatEstimate(measure, difference, true)} against the present settings`;
  const { seeds } = result.sweep;
  const part = comparison.runs < seeds ? `, on ${formatCount(comparison.runs)} of ${plural(seeds, "seed")}` : "";
  const lacks = lackedAt(result.sweep, point).map(({ param }) => `It has no “${param.label}” setting.`);
  const figures = `${where}: ${FIGURES[measure].label.toLowerCase()} ${value}${against}${part}.`;
  return [figures, ...lacks, troubleOf(comparison)].join(" ").trim();
}
