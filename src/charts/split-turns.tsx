import { curveStepAfter } from "d3";
import type { Compaction, Step } from "../../sim/engine/steps.ts";
import { formatCount, formatPercent, plural } from "../../sim/format.ts";
import { Area, Line, type Point, type Shape, Shapes, yScale } from "./marks.tsx";
import { policyLabel, policyStyle } from "./policy-style.ts";
import type { ChartSpec, Frame, Label, Scale } from "./spec.ts";
import { stepsWhere, type Timeline } from "./timeline.ts";

const PLACES: { text: string; shape: Shape; test(compaction: Compaction): boolean }[] = [
  { text: "split turn", shape: "diamond", test: (cut) => cut.isSplitTurn },
  { text: "inside a turn, not flagged", shape: "up", test: (cut) => cut.midTurn && !cut.isSplitTurn },
  { text: "between turns", shape: "ring", test: (cut) => !cut.midTurn && !cut.isSplitTurn },
];

/** The share of the compactions so far that have a flag, by step. */
function runningShare({ run }: Timeline, flag: "midTurn" | "isSplitTurn"): Map<Step, number> {
  let count = 0;
  return new Map(
    run.compactions.map((compaction, index) => {
      count += Number(compaction[flag]);
      return [compaction, count / (index + 1)];
    }),
  );
}

function pointsOf(
  timeline: Timeline,
  shares: Map<Step, number>,
  frame: Frame,
  y: Scale,
  test = (_: Compaction) => true,
) {
  const { run, xs } = timeline;
  return stepsWhere(timeline, frame.x, 3, (step) => step.type === "compaction" && test(step)).map(
    (index): Point => [frame.x(xs[index]), y(shares.get(run.steps[index]) ?? 0)],
  );
}

const endOf = (points: Point[], frame: Frame): number => points.at(-1)?.[1] ?? frame.bottom;
const toEdge = (points: Point[], frame: Frame): Point[] =>
  points.length > 0 ? [...points, [frame.right, endOf(points, frame)]] : [];

export const splitTurns: ChartSpec = {
  name: "splits",
  title: "Split turns",
  hint: () => "share of cuts so far that fell mid-task",
  describe: ({ totals }) =>
    `Of ${plural(totals.compactions, "cut")}, ${formatCount(totals.midTurnCuts)} fall inside a turn, and Pi's rule flags ${formatCount(totals.splitTurns)} as split turns.`,
  readout(run, index) {
    const cuts = run.steps.slice(0, index + 1).filter((step) => step.type === "compaction");
    const count = (flag: "midTurn" | "isSplitTurn") => formatCount(cuts.filter((cut) => cut[flag]).length);
    return `${plural(cuts.length, "cut")} so far: ${count("midTurn")} inside a turn, ${count("isSplitTurn")} flagged as split`;
  },
  draw(timelines, frame) {
    const y = yScale(frame, 1);
    const alone = timelines.length === 1;
    const labels: Label[] = [];
    const series = timelines.map((timeline, index) => {
      const shares = runningShare(timeline, "midTurn");
      const inside = pointsOf(timeline, shares, frame, y);
      const flagged = alone ? pointsOf(timeline, runningShare(timeline, "isSplitTurn"), frame, y) : [];
      const style = alone ? { color: "var(--split)", dash: "" } : policyStyle(index);
      const flagStyle = { color: "var(--ink)", dash: "4 3" };
      if (alone && inside.length > 0) {
        labels.push({ text: "Inside a turn", y: endOf(inside, frame), ...style });
        labels.push({ text: "Pi's split flag", y: endOf(flagged, frame) + 1, ...flagStyle });
      } else if (inside.length > 0) labels.push(policyLabel(timeline.run, index, endOf(inside, frame)));
      return (
        <g key={style.color}>
          {alone && (
            <Area points={toEdge(inside, frame)} color="var(--split-tint)" base={y(0)} curve={curveStepAfter} />
          )}
          <Line points={toEdge(inside, frame)} {...style} width={alone ? 3 : 1.5} curve={curveStepAfter} />
          <Line points={toEdge(flagged, frame)} {...flagStyle} width={1} curve={curveStepAfter} />
          {PLACES.map(({ shape, test }) => (
            <Shapes
              key={shape}
              shape={shape}
              at={pointsOf(timeline, shares, frame, y, test)}
              color={alone ? "var(--ink)" : style.color}
            />
          ))}
        </g>
      );
    });
    const keys = PLACES.filter(({ test }) => timelines.some(({ run }) => run.compactions.some(test)));
    const marks =
      keys.length > 0 ? (
        series
      ) : (
        <text class="halo" x={(frame.left + frame.right) / 2} y={y(0.5) + 4} text-anchor="middle">
          No compactions, so no cuts
        </text>
      );
    return { y, formatY: formatPercent, marks, labels, keys: keys.map((key) => ({ ...key, color: "var(--ink)" })) };
  },
};
