import { area, curveStepAfter } from "d3";
import { formatFigure } from "../../sim/figures/figures.ts";
import { STANDING_LABELS, STANDINGS, type Standing, type Survival, survivalAt } from "../../sim/figures/survival.ts";
import { formatCount, formatPercent, plural } from "../../sim/format.ts";
import { withGhost } from "./ghost.tsx";
import { Line, Stack, stackLabels, yScale } from "./marks.tsx";
import { policyLabel } from "./policy-style.ts";
import type { ChartSpec, Drawing, Frame } from "./spec.ts";
import { columnsOf, heldToEnd, type Timeline } from "./timeline.ts";

/** What is assumed is hatched, and what is exact is solid. */
const FILLS: Record<Standing, string> = {
  pinned: "var(--system)",
  verbatim: "var(--calls)",
  summarized: "var(--summary)",
  faded: "url(#faded)",
  lost: "var(--ink)",
};

/** Each column works out every fact's fate again, so with many facts there are fewer columns. */
const FACTS_A_PIXEL = 1500;

function rowsOf(timeline: Timeline, frame: Frame, compared = 1): { x: number; survival: Survival }[] {
  const { run, xs } = timeline;
  const pixels = Math.max(4, Math.ceil((compared * run.setup.conversation.facts.length) / FACTS_A_PIXEL));
  const rows = columnsOf(timeline, frame.x, pixels).map(({ to }) => ({
    x: frame.x(xs[to - 1]),
    survival: survivalAt(run, run.steps[to - 1]),
  }));
  return heldToEnd(rows, timeline, frame);
}

const hasFacts = ({ run }: Timeline): boolean => run.setup.conversation.facts.length > 0;

function inWords({ known, said, lost, faded }: Survival): string {
  return `${formatCount(known)} of ${plural(said, "fact")} in sight; ${formatCount(lost)} lost (exact), ${formatCount(faded)} faded (assumed)`;
}

function drawOne(timeline: Timeline, frame: Frame, ghost?: Timeline): Drawing {
  const end = survivalAt(timeline.run);
  const rows = rowsOf(timeline, frame);
  const y = yScale(frame, Math.max(4, end.said, ghost ? survivalAt(ghost.run).said : 0));
  const last = rows.at(-1)?.survival ?? end;
  const layers = STANDINGS.map((name) => ({ text: STANDING_LABELS[name], color: FILLS[name], value: last[name] }));
  const areas = (
    <>
      <pattern id="faded" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
        <rect width="5" height="5" fill="var(--warn-tint)" />
        <rect width="1.5" height="5" fill="var(--warn)" />
      </pattern>
      <Stack
        rows={rows.map(({ x, survival }) => ({ x, values: STANDINGS.map((name) => survival[name]) }))}
        colors={STANDINGS.map((name) => FILLS[name])}
        y={y}
        stepped
      />
    </>
  );
  return withGhost(
    { y, formatY: formatCount, areas, labels: stackLabels(layers, y) },
    ghost && rowsOf(ghost, frame).map(({ x, survival }) => [x, y(survival.known)]),
    { stepped: true, text: "Before, in sight" },
  );
}

/** Each policy's line is the table's figure. The band over it is what is lost only by assumption. */
function drawCompared(timelines: readonly Timeline[], frame: Frame, ghost?: Timeline): Drawing {
  const y = yScale(frame, 1);
  const seriesOf = (timeline: Timeline) =>
    rowsOf(timeline, frame, timelines.length).map(({ x, survival: { said, lost, known } }) => ({
      x,
      exact: y(said ? 1 - lost / said : 1),
      assumed: y(said ? known / said : 1),
    }));
  const series = timelines.map(seriesOf);
  const band = area<(typeof series)[0][0]>()
    .x(({ x }) => x)
    .y0(({ assumed }) => assumed)
    .y1(({ exact }) => exact)
    .curve(curveStepAfter)
    .digits(1);
  const marks = series.map((rows, index) => (
    <g key={frame.pens[index].color}>
      <path d={band(rows) ?? ""} fill={frame.pens[index].color} opacity="0.07" />
      <Line points={rows.map(({ x, assumed }) => [x, assumed])} stepped {...frame.pens[index]} />
    </g>
  ));
  const labels = timelines.map(({ run }, index) => {
    const label = policyLabel(frame, run, index, series[index].at(-1)?.assumed ?? y(1));
    return { ...label, text: `${label.text} ${formatFigure(run, "factsKept")}` };
  });
  return withGhost(
    { y, formatY: formatPercent, marks, labels },
    ghost && seriesOf(ghost).map(({ x, assumed }) => [x, assumed]),
    { stepped: true },
  );
}

export const survival: ChartSpec = {
  name: "survival",
  title: "Facts",
  hint: (runs) =>
    runs.length > 1
      ? "share of the facts kept; the band above each is lost only by assumption"
      : "what became of all that was said",
  describe: (run) => `At the end: ${inWords(survivalAt(run))}.`,
  readout: (run, step) => inWords(survivalAt(run, run.steps[step])),
  draw(timelines, frame, before) {
    const ghost = before && hasFacts(before) ? before : undefined;
    if (hasFacts(timelines[0]))
      return timelines.length > 1 ? drawCompared(timelines, frame, ghost) : drawOne(timelines[0], frame, ghost);
    const marks = (
      <text class="halo" x={(frame.left + frame.right) / 2} y={(frame.top + frame.bottom) / 2} text-anchor="middle">
        No facts to follow here
      </text>
    );
    return { y: yScale(frame, 1), formatY: formatPercent, marks, labels: [] };
  },
};
