import { sum } from "d3";
import { costFormat, formatPrice, unitOf } from "../../sim/figures/headline.ts";
import { COST_LABELS, COST_PARTS, costPartsAt } from "../../sim/figures/running-cost.ts";
import { formatDollars, formatTokens } from "../../sim/format.ts";
import type { Run } from "../../sim/policy/run.ts";
import { withGhost } from "./ghost.tsx";
import { type Point, policyLines, Stack, stackLabels, yScale } from "./marks.tsx";
import { COST_COLORS, policyLabel } from "./policy-style.ts";
import type { ChartSpec } from "./spec.ts";
import { columnsOf, type Timeline } from "./timeline.ts";

const HINTS = {
  dollars: "the bill so far",
  seconds: "time spent reading prompts, so far",
  tokens: "tokens sent so far",
};
const AXIS_FORMATS = {
  dollars: (value: number) => formatDollars(value).replace(/\.0+$/, ""),
  seconds: "seconds",
  tokens: formatTokens,
} as const;

function listParts(run: Run, step: number): string {
  const named = costPartsAt(run, step).map((value, part) =>
    value > 0 ? `${COST_LABELS[COST_PARTS[part]].toLowerCase()} ${costFormat(run)(value)}` : "",
  );
  return named.filter(Boolean).join(", ");
}

export const cost: ChartSpec = {
  name: "cost",
  title: "Cost",
  hint: ([run]) => HINTS[unitOf(run)],
  describe: (run) => `It costs ${formatPrice(run)}: ${listParts(run, -1)}.`,
  readout: (run, step) => `${costFormat(run)(sum(costPartsAt(run, step)))} so far: ${listParts(run, step)}`,
  draw(all, frame, before) {
    const { run } = all[0];
    // Dollars and seconds cannot share an axis. Only the ghost and a log's own run, which comes last, can differ.
    const isAlike = (timeline: Timeline) => unitOf(timeline.run) === unitOf(run);
    const timelines = all.filter(isAlike);
    const ghosts = before && isAlike(before) ? [before] : [];
    const y = yScale(frame, Math.max(...[...timelines, ...ghosts].map((own) => sum(costPartsAt(own.run, -1)))) || 1);
    const rowsOf = (timeline: Timeline) =>
      columnsOf(timeline, frame.x, 2).map(({ to }) => ({
        x: frame.x(timeline.xs[to - 1]),
        values: costPartsAt(timeline.run, to - 1),
      }));
    const rows = timelines.map(rowsOf);
    const lineOf = (own: (typeof rows)[0]) => own.map(({ x, values }): Point => [x, y(sum(values))]);
    const ghost = lineOf(ghosts.flatMap(rowsOf));
    const ends = rows.map((own) => own.at(-1)?.values ?? []);
    const formatY = AXIS_FORMATS[unitOf(run)];
    if (timelines.length > 1) {
      const marks = policyLines(frame, rows.map(lineOf));
      const labels = timelines.map((own, index) => policyLabel(frame, own.run, index, y(sum(ends[index]))));
      return withGhost({ y, formatY, marks, labels }, ghost);
    }
    const layers = ends[0].map((value, part) => ({
      text: COST_LABELS[COST_PARTS[part]],
      color: COST_COLORS[part],
      value,
    }));
    const labels = stackLabels(
      layers.filter(({ value }) => value > 0),
      y,
    );
    return withGhost({ y, formatY, areas: <Stack rows={rows[0]} colors={COST_COLORS} y={y} />, labels }, ghost);
  },
};
