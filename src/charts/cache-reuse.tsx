import type { MissCause } from "../../sim/engine/provider/provider.ts";
import type { Request } from "../../sim/engine/steps.ts";
import { MISS_LABELS } from "../../sim/figures/explain.ts";
import { cachedShare } from "../../sim/figures/headline.ts";
import { formatCount, formatPercent } from "../../sim/format.ts";
import type { Run } from "../../sim/policy/run.ts";
import { withGhost } from "./ghost.tsx";
import { Line, type Point, policyLines, type Shape, Shapes, Stack, yScale } from "./marks.tsx";
import { policyLabel } from "./policy-style.ts";
import type { ChartSpec, Frame, Label, Scale } from "./spec.ts";
import { columnsOf, heldToEnd, stepsWhere, type Timeline } from "./timeline.ts";

const MISS_SHAPES: Record<MissCause, Shape> = {
  first: "right",
  compaction: "down",
  pruning: "diamond",
  branch: "left",
  fork: "right",
  expiry: "circle",
  reset: "cross",
  model: "plus",
  unmarked: "plus",
  tools: "plus",
  system: "plus",
  minimum: "up",
  thinking: "square",
  lookback: "ring",
  "no-cache": "bar",
};

/** These befall every policy alike, so they take no policy's colour. */
const SHARED_CAUSES: MissCause[] = ["first", "expiry", "reset", "model", "no-cache"];
/** Overlaid, every request's spike would be a thicket, so the lines are means over wider columns. */
const COLUMN_PIXELS = { alone: 0.7, compared: 16 };

const LAYERS = [
  { text: "Read from cache", color: "var(--cacheRead)" },
  { text: "Written to it", color: "var(--cacheWrite)" },
  { text: "Uncached", color: "var(--input)" },
];

/** Shares of the tokens sent in each column of pixels. */
function rowsOf(timeline: Timeline, frame: Frame, pixels: number) {
  const { x } = frame;
  const rows: { x: number; values: number[]; ideal: number }[] = [];
  for (const { from, to } of columnsOf(timeline, x, pixels)) {
    let read = 0;
    let written = 0;
    let input = 0;
    let shared = 0;
    let requests = 0;
    for (let index = from; index < to; index++) {
      const step = timeline.run.steps[index];
      if (step.type !== "request") continue;
      requests++;
      read += step.cacheRead;
      written += step.cacheWrite;
      input += step.input;
      shared += Math.max(step.sharedTokens, step.cacheRead);
    }
    const sent = read + written + input || 1;
    const values = [read / sent, written / sent, input / sent];
    if (requests > 0) rows.push({ x: x(timeline.xs[from]), values, ideal: Math.min(1, shared / sent) });
  }
  return heldToEnd(rows, timeline, frame);
}

/** How many misses each cause explains, most first. */
function missesOf(runs: readonly Run[]): [MissCause, number][] {
  const counts = new Map<MissCause, number>();
  for (const { requests } of runs)
    for (const { miss } of requests) if (miss) counts.set(miss, (counts.get(miss) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

function Misses({ timeline, frame, y, color }: { timeline: Timeline; frame: Frame; y: Scale; color: string }) {
  const { run, xs } = timeline;
  return (
    <g>
      {missesOf([run]).map(([cause]) => {
        const at = stepsWhere(timeline, frame.x, 6, (step) => step.type === "request" && step.miss === cause).map(
          (index): Point => [frame.x(xs[index]), y(cachedShare(run.steps[index] as Request))],
        );
        return (
          <Shapes
            key={cause}
            shape={MISS_SHAPES[cause]}
            at={at}
            color={SHARED_CAUSES.includes(cause) ? "var(--ink)" : color}
          />
        );
      })}
    </g>
  );
}

const cacheChart = (withIdeal: boolean): ChartSpec => ({
  name: "cache",
  title: "Cache reuse",
  hint: (runs) => (runs.length > 1 ? "mean share read from the cache" : "share of each request read from the cache"),
  describe(run) {
    const misses = missesOf([run]).map(([cause, count]) => `${MISS_LABELS[cause]} ${formatCount(count)}`);
    return `${formatPercent(cachedShare(run.totals))} of the tokens sent are read from the cache. Misses: ${misses.join(", ") || "none"}.`;
  },
  readout(run, index) {
    const step = run.steps[index].type === "request" ? run.steps[index] : run.steps[index + 1];
    if (step?.type !== "request") return "";
    if (!step.accepted) return "rejected";
    const parts = `${formatCount(step.cacheRead)} read (ideal ${formatCount(step.sharedTokens)}), ${formatCount(step.cacheWrite)} written, ${formatCount(step.input)} uncached`;
    return step.miss ? `miss (${MISS_LABELS[step.miss]}): ${parts}` : parts;
  },
  draw(timelines, frame, ghost) {
    const y = yScale(frame, 1);
    const alone = timelines.length === 1;
    const pixels = alone ? COLUMN_PIXELS.alone : COLUMN_PIXELS.compared;
    const rows = timelines.map((timeline) => rowsOf(timeline, frame, pixels));
    const lineOf = (own: (typeof rows)[0]) => own.map(({ x, values }): Point => [x, y(values[0])]);
    const layers: Label[] = LAYERS.map((layer, index) => ({ ...layer, y: frame.top - index })).filter((_, index) =>
      rows[0].some(({ values }) => values[index] > 0),
    );
    const ideal = { color: "var(--ink)", dash: "" };
    const keys = missesOf(timelines.map(({ run }) => run)).map(([cause, count]) => ({
      text: `${MISS_LABELS[cause]}${alone ? ` ×${formatCount(count)}` : ""}`,
      color: "var(--ink)",
      shape: MISS_SHAPES[cause],
    }));
    const areas = alone && <Stack rows={rows[0]} colors={LAYERS.map(({ color }) => color)} y={y} stepped />;
    const marks = (
      <>
        {withIdeal && <Line points={rows[0].map((row) => [row.x, y(row.ideal)])} {...ideal} width={1} stepped />}
        {!alone && policyLines(frame, rows.map(lineOf), true)}
        {timelines.map((timeline, index) => (
          <Misses
            key={index}
            timeline={timeline}
            frame={frame}
            y={y}
            color={alone ? "var(--ink)" : frame.pens[index].color}
          />
        ))}
      </>
    );
    const labels = alone
      ? layers
      : timelines.map(({ run }, index) => policyLabel(frame, run, index, frame.top + index));
    if (withIdeal) labels.push({ text: "Ideal reuse", y: 0, ...ideal });
    return withGhost(
      { y, formatY: formatPercent, areas, marks, labels, keys },
      ghost && lineOf(rowsOf(ghost, frame, pixels)),
      { stepped: true },
    );
  },
});

export const cacheReuse = cacheChart(false);
/** With the share that a cache with no lifetime, minimum or blocks would have read. */
export const idealCacheReuse = cacheChart(true);
