import type { Totals } from "../../engine/totals.ts";
import { GROUP_LABELS, groupOf } from "../../figures/causes.ts";
import { toCsv } from "../../figures/csv.ts";
import type { DerivedName } from "../../figures/figures.ts";
import {
  DERIVED_NAMES,
  FIGURES,
  type FigureName,
  figuresWith,
  type PriceName,
  priceNameOf,
  TOTAL_NAMES,
} from "../../figures/figures.ts";
import { formatCount, formatPercent, plural } from "../../format.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import type { ParamValue } from "../../settings/param.ts";
import { inSentence } from "../../settings/param.ts";
import type { Comparison, Estimate, Status } from "../comparison.ts";
import { agentsOf, cheapestOf, isSound, paretoFront, usualLoss } from "./front.ts";
import {
  type Axis,
  lackedAt,
  placesOf,
  planSweep,
  type Sweep,
  type SweepOptions,
  settingsAt,
  shapesPolicy,
} from "./plan.ts";
import { runSweep, type SweepResult } from "./run-sweep.ts";

const COMPARED = figuresWith("contest");

export interface Outcome {
  /** Means over the seeds; `null` if the point could not be run. */
  totals: Totals | null;
  measures: Record<DerivedName, number | null>;
  status: Status;
  error: string | null;
  /** Half the width of each mean's 95% interval. */
  margins: Record<string, number | null>;
  /** This point minus the scenario as it stands, paired by conversation. Prices are `null` unless both finish. */
  differences: Record<string, Estimate | null>;
}

export interface SweepReport {
  seeds: number;
  /** `onFront`: no other point is both cheaper and keeps more facts (for logs, needs fewer re-reads). */
  points: ({ settings: Record<string, ParamValue>; onFront: boolean } & Outcome)[];
  /** The scenario as it stands. */
  reference: Outcome;
  agents: ({ policy: string } & Outcome)[];
}

const known = (value: number | null): number | null => (Number.isNaN(value) ? null : value);

function each<Name extends FigureName, Value>(names: readonly Name[], value: (name: Name) => Value) {
  return Object.fromEntries(names.map((name) => [name, value(name)])) as Record<Name, Value>;
}

export function outcomeOf(comparison: Comparison): Outcome {
  return {
    totals: known(comparison.mean("requests")) === null ? null : each(TOTAL_NAMES, (name) => comparison.mean(name)),
    measures: each(DERIVED_NAMES, (name) => known(comparison.mean(name))),
    status: comparison.status,
    error: comparison.error,
    margins: each(COMPARED, (name) => known(comparison.estimate(name).margin)),
    differences: each(COMPARED, (name) => {
      const difference = comparison.difference(name);
      return known(difference.mean) === null ? null : difference;
    }),
  };
}

export function sweepReport(result: SweepResult): SweepReport {
  const { sweep, points, references } = result;
  const front = new Set(paretoFront(points, priceNameOf(sweep.scenario), usualLoss(sweep)));
  return {
    seeds: sweep.seeds,
    points: points.map((comparison, point) => ({
      settings: settingsAt(sweep, point),
      ...outcomeOf(comparison),
      onFront: front.has(comparison),
    })),
    reference: outcomeOf(references[0]),
    agents: agentsOf(result).map(({ policy, comparison }) => ({ policy: policy.name, ...outcomeOf(comparison) })),
  };
}

/** Runs a scenario at every combination of some settings, each on the same conversations. */
export async function sweepScenario(scenario: Scenario, options: SweepOptions): Promise<SweepReport> {
  return sweepReport(await runSweep(planSweep(scenario, options)));
}

/** One row for each outcome, after its settings. */
export function outcomesCsv(outcomes: readonly ({ settings: Record<string, ParamValue> } & Outcome)[]): string {
  const names = Object.keys(outcomes[0].settings);
  const compared = COMPARED.flatMap((name) => [`${name}Margin`, `${name}Difference`, `${name}DifferenceMargin`]);
  // A setting may share its name with a measure, as "rereads" does.
  const heads = names.map((name) => (name in FIGURES ? `${name}Setting` : name));
  const rows = [
    [...heads, "status", ...TOTAL_NAMES, ...DERIVED_NAMES, ...compared, "error"],
    ...outcomes.map(({ settings, status, totals, measures, margins, differences, error }) => [
      ...names.map((name) => settings[name]),
      status,
      ...TOTAL_NAMES.map((name) => totals?.[name] ?? null),
      ...DERIVED_NAMES.map((name) => measures[name]),
      ...COMPARED.flatMap((name) => [
        margins[name],
        differences[name]?.mean ?? null,
        differences[name]?.margin ?? null,
      ]),
      error,
    ]),
  ];
  return toCsv(rows);
}

export function formatValue({ param }: Axis, value: ParamValue): string {
  if (typeof value === "boolean") return value ? "on" : "off";
  if (param.kind !== "number" || typeof value !== "number") return String(value);
  if (param.unit === "share") return `${Number((100 * value).toFixed(2))}%`;
  return Number.isInteger(value) ? formatCount(value) : String(Number(value.toPrecision(4)));
}

/** "keep recent 5,000, reserve 16,384", without a setting that the point's policy lacks. */
export function describePoint(sweep: Sweep, point: number): string {
  const [places, lacked] = [placesOf(sweep, point), lackedAt(sweep, point)];
  return sweep.axes
    .flatMap((axis, index) =>
      lacked.includes(axis) ? [] : `${inSentence(axis.param)} ${formatValue(axis, axis.values[places[index]])}`,
    )
    .join(", ");
}

/** A sentence for each varied setting that some of the policies lack. */
export function describeLacks({ sweep, points }: SweepResult): string[] {
  const owners = sweep.axes.flatMap(({ name }, axis) => (shapesPolicy(name) ? axis : []));
  if (owners.length === 0) return [];
  const ownerAt = (point: number): string =>
    owners.map((axis) => sweep.axes[axis].values[placesOf(sweep, point)[axis]]).join(" with ");
  return sweep.axes.flatMap((axis) => {
    const names = [
      ...new Set(points.flatMap((_, point) => (lackedAt(sweep, point).includes(axis) ? ownerAt(point) : []))),
    ];
    if (names.length === 0) return [];
    const lacking = names.length > 2 ? `${formatCount(names.length)} of the policies` : names.join(" and ");
    return `${axis.param.label} makes no difference to ${lacking}, which ${names.length > 1 ? "have" : "has"} no such setting.`;
  });
}

const showsAsZero = (text: string): boolean => !/[1-9]/.test(text);

/** " ± $3.10", or nothing if there is no interval or it is too narrow to show. */
function plusOrMinus(margin: number | null, format: (value: number) => string): string {
  return margin && !showsAsZero(format(margin)) ? ` ± ${format(margin)}` : "";
}

/** "$41.20 ± $3.10", or a dash where there is nothing to measure. With `signed`, a rise has a plus. */
export function formatEstimate(name: FigureName, { mean, margin }: Estimate, signed = false): string {
  const { format } = FIGURES[name];
  if (Number.isNaN(mean)) return "–";
  return `${signed && mean > 0 && !showsAsZero(format(mean)) ? "+" : ""}${format(mean)}${plusOrMinus(margin, format)}`;
}

function againstPresent(best: Comparison, reference: Comparison, price: PriceName): string {
  if (!isSound(reference, price)) {
    const faults = { ok: "have no price", thrashing: "thrash", failing: "fail", starved: "fail", error: "cannot run" };
    return `where the present settings ${faults[reference.status]}`;
  }
  const { mean, margin } = best.relativeDifference(price);
  if (mean === 0 && !margin) return "the same as the present settings";
  const share = formatPercent(Math.abs(mean));
  if (!best.isClear(price))
    return `against ${FIGURES[price].format(reference.mean(price))} now, but the conversations vary too much to be sure of that`;
  if (showsAsZero(share)) return "within 1% of the present settings";
  return `${share}${plusOrMinus(margin, formatPercent)} ${mean < 0 ? "below" : "above"} the present settings`;
}

function describeCheapest({ sweep, points, references: [reference] }: SweepResult): string {
  const price = priceNameOf(sweep.scenario);
  const best = cheapestOf(points, price);
  if (!best) return points.some(({ status }) => status === "ok") ? "Nothing here has a price." : "Nothing is cheapest.";
  const [facts, presentFacts] = [best, reference].map((comparison) => comparison.mean("factsKept"));
  const loss =
    reference.finishes && best.verdict("factsKept") === "worse"
      ? ` It keeps ${formatPercent(facts)} of the facts against ${formatPercent(presentFacts)}.`
      : "";
  const [main] = best.causes;
  const cause =
    main && best.verdict(price) === "better" && reference.finishes
      ? `, mostly on ${GROUP_LABELS[groupOf(main.cause)]}`
      : "";
  return `Lowest in this sweep: ${describePoint(sweep, points.indexOf(best))}, at ${FIGURES[price].format(best.mean(price))}, ${againstPresent(best, reference, price)}${cause}.${loss}`;
}

/** What a sweep found, in a few sentences. */
export function sweepHeadline(result: SweepResult): string {
  const { points } = result;
  const errors = points.filter(({ status }) => status === "error").length;
  const unsound = points.filter(({ status }) => status !== "ok").length - errors;
  if (unsound === points.length) return "No point here runs without failing or thrashing.";
  const some = (count: number, what: string): string[] =>
    count === 0 ? [] : [`${formatCount(count)} of ${plural(points.length, "point")} ${what}.`];
  return [
    describeCheapest(result),
    ...some(unsound, unsound === 1 ? "fails or thrashes" : "fail or thrash"),
    ...some(errors, "cannot run"),
    ...describeLacks(result),
  ].join(" ");
}
