// A comparison of runs, in words.

import { CAUSE_GROUPS, GROUP_LABELS } from "../figures/causes.ts";
import { FIGURES, type FigureName, figuresOf, figuresWith, formatFigure, priceFigureOf } from "../figures/figures.ts";
import { costFormat, formatPrice, priceOf, unitOf } from "../figures/headline.ts";
import { finishes, whyUnfinished } from "../figures/soundness.ts";
import { formatCount, formatList, formatPercent, formatTimes } from "../format.ts";
import type { Run } from "../policy/run.ts";
import { sum } from "../sum.ts";
import { compare, priceDifference, ranked } from "./comparison.ts";
import { mechanismOf, patternIn, titleOf, whyKeepsMore, whyWaitsLess } from "./mechanisms.ts";

/** The cheapest run that finishes, and the one that it is held against: the first, or else the next cheapest. */
export function contestOf(runs: readonly Run[]): [cheapest?: Run, other?: Run] {
  const [cheapest, next] = ranked(runs, priceFigureOf);
  return [cheapest, cheapest === runs[0] || !finishes(runs[0]) ? next : runs[0]];
}

const isCheaper = (run: Run, other: Run): boolean => compare(run, other).verdict(priceFigureOf(run)) === "better";

/** What a run gives up against another, or failing that what it gains, as a clause; "" if neither. */
function lossAgainst(run: Run, other: Run): string {
  const comparison = compare(run, other);
  const isWorse = (name: FigureName): boolean => comparison.verdict(name) === "worse";
  const keeps = `keeps ${formatFigure(run, "factsKept")} of the facts against ${formatFigure(other, "factsKept")}`;
  const against = (name: FigureName): string =>
    `${formatTimes(comparison.mean(name))} against ${formatFigure(other, name)}`;
  if (isWorse("factsKept")) return `, but ${keeps}`;
  if (isWorse("lostNeeds")) return `, but goes without something that it needs ${against("lostNeeds")}`;
  if (isWorse("rereads") && !run.setup.assume.rereads) return `, but would have to re-read ${against("rereads")}`;
  return comparison.verdict("factsKept") === "better" ? `, and ${keeps}` : "";
}

/** How some runs trade, in a sentence or two. */
export function tradeOffOf(runs: readonly Run[]): string {
  const unfinished = runs.filter((run) => !finishes(run)).map((run) => `${titleOf(run)} ${whyUnfinished(run)}`);
  const caveat = unfinished.length === 0 ? "" : ` ${unfinished.join(" and ")}, and undone work costs nothing.`;
  const [cheapest, other] = contestOf(runs);
  if (!cheapest) return "No policy here finishes every turn, so their costs cannot be compared.";
  if (!other) return `Only ${titleOf(cheapest)} finishes every turn, for ${formatPrice(cheapest)}.${caveat}`;
  const saving = -compare(cheapest, other).relativeDifference(priceFigureOf(cheapest)).mean;
  const price = isCheaper(cheapest, other)
    ? `is cheapest, ${formatPercent(saving)} below ${titleOf(other)}`
    : `costs about the same as ${titleOf(other)}, ${formatPrice(cheapest)}`;
  return `${titleOf(cheapest)} ${price}${lossAgainst(cheapest, other)}.${caveat}`;
}

/** Why one run does better than another by a figure, as a clause. */
const LEADS = { factsKept: whyKeepsMore, waitSeconds: whyWaitsLess };

/** Which run is best by a figure, and why, beside the worst; "" if none is clearly better than another. */
function leaderIn(runs: readonly Run[], name: keyof typeof LEADS): string {
  const order = ranked(runs, () => name);
  const [best, worst] = [order[0], order[order.length - 1]];
  if (compare(best, worst).verdict(name) !== "better") return "";
  // Whole minutes may hide the lead, and a mean's format has more digits.
  const isHidden = formatFigure(best, name) === formatFigure(worst, name);
  const written = (run: Run): string =>
    isHidden ? FIGURES[name].format(figuresOf(run)[name]) : formatFigure(run, name);
  const figures = `${written(best)} against ${written(worst)} for ${titleOf(worst)}`;
  return `${titleOf(best)} ${FIGURES[name].contest?.wins}, ${figures}: ${LEADS[name](best, worst)}.`;
}

/** Where the cheaper of two runs saves, and how; "" if it is not clearly cheaper. */
function whyCheaper(cheapest: Run, other: Run): string {
  if (!isCheaper(cheapest, other)) return "";
  const comparison = compare(other, cheapest);
  const [cause] = comparison.causes;
  const uncharged = !cheapest.setup.assume.rereads && comparison.difference("rereads").mean < 0;
  const parts = `${describeDifference(cheapest, other)}${uncharged ? " (re-reading is not charged)" : ""}.`;
  return [parts, cause && mechanismOf(cause, other, cheapest)].filter(Boolean).join(" ");
}

/** What stands under the headline: the cause of the difference in each figure, or a pattern in a single run. */
export function reasonsOf(runs: readonly Run[]): { figure?: FigureName; text: string }[] {
  if (runs.length === 1) return [{ text: patternIn(runs[0]) ?? "" }].filter(({ text }) => text);
  const [cheapest, other] = contestOf(runs);
  if (!cheapest || !other) return [];
  return [
    { figure: priceFigureOf(cheapest), text: whyCheaper(cheapest, other) },
    ...(Object.keys(LEADS) as (keyof typeof LEADS)[]).map((figure) => ({ figure, text: leaderIn(runs, figure) })),
  ].filter(({ text }) => text);
}

export const whyOf = (runs: readonly Run[]): string =>
  reasonsOf(runs)
    .map(({ text }) => text)
    .join(" ");

/** "$25.10 less on history carried, $1.20 more on summary calls". The figures add up as they are written. */
export function describeDifference(run: Run, other: Run): string {
  const parts = compare(run, other).groups;
  const difference = priceOf(run) - priceOf(other);
  const unit = unitOf(run);
  const digits = unit !== "dollars" ? 0 : Math.abs(difference) < 0.1 ? 3 : 2;
  const inUnits = (amount: number): number =>
    Math.sign(amount) * Math.round(Number(`${Math.abs(amount).toFixed(digits + 3)}e${digits}`));
  const causes = CAUSE_GROUPS.toSorted((a, b) => Math.abs(parts[b]) - Math.abs(parts[a]));
  const units = causes.map((cause) => inUnits(parts[cause]));
  units[0] += inUnits(difference) - sum(units);
  const written = (count: number): string => {
    const size = Math.abs(count) / Number(`1e${digits}`);
    return `${unit === "dollars" ? `$${size.toFixed(digits)}` : `${formatCount(size)} ${unit === "seconds" ? "s" : unit}`} ${count < 0 ? "less" : "more"}`;
  };
  const clauses = causes.flatMap((cause, index) =>
    units[index] === 0 ? [] : `${written(units[index])} on ${GROUP_LABELS[cause]}`,
  );
  return clauses.length <= 1 ? clauses.join("") : `${written(inUnits(difference))} in all: ${clauses.join(", ")}`;
}

function priceChange(before: Run, after: Run): string {
  if (!finishes(after)) return `now ${whyUnfinished(after)}`;
  if (!finishes(before)) return `now finishes every turn, for ${formatPrice(after)}`;
  const { difference } = priceDifference(after, before) ?? {};
  if (difference === undefined) return `costs ${formatPrice(after)} instead of ${formatPrice(before)}`;
  const format = costFormat(after);
  if (format(Math.abs(difference)) === format(0)) return "";
  return `costs ${format(Math.abs(difference))} ${difference > 0 ? "more" : "less"}`;
}

/** What a change did to a run, as a clause whose subject is its policy. A change too small to read is not claimed. */
export function effectOfChange(before: Run, after: Run): string {
  const comparison = compare(after, before);
  const clauseOf = (name: FigureName): string => {
    const [was, now] = [formatFigure(before, name), formatFigure(after, name)];
    const isKnown = !Number.isNaN(comparison.difference(name).mean);
    return (isKnown && was !== now && FIGURES[name].moved?.(now, was, figuresOf(after)[name])) || "";
  };
  const all = figuresWith("moved");
  const notable = all.filter((name) => !FIGURES[name].isMinor || comparison.verdict(name) !== "same");
  const clauses = [notable, all]
    .map((names) => [priceChange(before, after), ...names.map(clauseOf)].filter(Boolean))
    .find(({ length }) => length > 0);
  return clauses ? formatList(clauses) : "costs, compacts, waits and remembers the same";
}
