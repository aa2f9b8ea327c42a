import "./chart.css";

import { scaleLinear } from "d3";
import type { ComponentChildren } from "preact";
import { useId, useMemo } from "preact/hooks";
import { formatCount } from "../../sim/format.ts";
import type { Run } from "../../sim/policy/run.ts";
import { focusedRun, getState, ghostOf, useStore } from "../store/store.ts";
import { XAxis, YAxis } from "./axes.tsx";
import { Keys, Labels, labelsThatFit, NAME_INDENT } from "./labels.tsx";
import { Pointer } from "./pointer.tsx";
import { textWidth, useSize } from "./screen.ts";
import type { ChartSpec, Frame } from "./spec.ts";
import { timelineOf } from "./timeline.ts";
import { axisOf, wholeAxis } from "./zoom.ts";

/** Narrower than this, a chart has no margin for labels. */
const NARROW = 560;
const MARGIN = { left: 52, right: 148, narrow: 12, top: 9, bottom: 7, axis: 22 };

/** Room for the policies' names. It depends on nothing else, so that stacked charts line up. */
function rightMargin(runs: readonly Run[], width: number): number {
  if (width < NARROW) return MARGIN.narrow;
  const names = runs.length > 1 ? runs.map((run) => Math.ceil(NAME_INDENT + textWidth(run.setup.policy.title))) : [];
  return Math.max(MARGIN.right, ...names.filter((name) => name <= width / 4));
}

export interface ChartProps {
  spec: ChartSpec;
  /** In a stack of charts, only the last shows the shared axis. */
  showAxis?: boolean;
  /** Stands in place of the title. */
  heading?: ComponentChildren;
  tools?: ComponentChildren;
}

function Readout({ spec, runs }: { spec: ChartSpec; runs: readonly Run[] }) {
  const run = useStore(focusedRun);
  const hover = useStore((state) => state.hover);
  if (hover === null || !run.steps[hover]) return null;
  return (
    <span class="readout">{`${runs.length > 1 ? `${run.setup.policy.title}, step` : "Step"} ${formatCount(hover + 1)} · ${spec.readout(run, hover)}`}</span>
  );
}

/** A chart of the runs on screen. It fills the height that its parent gives it. */
export function Chart({ spec, showAxis = true, heading, tools }: ChartProps) {
  const runs = useStore((state) => state.runs);
  const before = useStore(ghostOf);
  const axis = useStore(axisOf);
  const zoom = useStore((state) => state.zoom);
  const { ref, width, height } = useSize<HTMLDivElement>();
  const clip = useId();
  const drawn = useMemo(() => {
    if (width === 0) return null;
    const right = width - rightMargin(runs, width);
    const x = scaleLinear(zoom ?? wholeAxis(getState()), [MARGIN.left, right]);
    const bottom = Math.max(MARGIN.top + 1, height - (showAxis ? MARGIN.axis : MARGIN.bottom));
    const frame: Frame = { x, left: MARGIN.left, right, top: MARGIN.top, bottom };
    const drawing = spec.draw(
      runs.map((run) => timelineOf(run, axis)),
      frame,
      before ? timelineOf(before, axis) : undefined,
    );
    const labels = labelsThatFit(drawing.labels, frame, width);
    const description = runs.map((run) => `${run.setup.policy.title}: ${spec.describe(run)}`).join(" ");
    const picture = (
      <svg class="plot" width={width} height={height} role="img" aria-label={`${spec.title}. ${description}`}>
        <clipPath id={clip}>
          <rect x={frame.left - 5} y={-6} width={right - frame.left + 10} height={bottom + 11} />
        </clipPath>
        <YAxis frame={frame} drawing={drawing} />
        {showAxis && <XAxis frame={frame} axis={axis} edge={Math.min(width, right + NAME_INDENT)} />}
        <g clip-path={`url(#${clip})`}>
          {drawing.areas}
          {drawing.marks}
        </g>
        {showAxis && width >= NARROW && (
          <text class="axis-name" x={right + NAME_INDENT} y={bottom + 17}>
            {axis === "time" ? "elapsed time" : "request"} →
          </text>
        )}
        <Labels frame={frame} labels={labels} />
      </svg>
    );
    const keys = [...drawing.labels.filter((label) => !labels.includes(label)), ...(drawing.keys ?? [])];
    return { frame, picture, keys };
  }, [spec, runs, before, axis, zoom, width, height, showAxis, clip]);

  return (
    <figure class="chart" data-chart={spec.name}>
      <figcaption>
        {heading ?? <h2>{spec.title}</h2>}
        <span class="notes">
          <span class="hint">{spec.hint(runs)}</span>
          <Keys keys={drawn?.keys ?? []} />
          <Readout spec={spec} runs={runs} />
        </span>
        {tools}
      </figcaption>
      <div class={showAxis ? "canvas with-axis" : "canvas"} ref={ref}>
        {drawn?.picture}
        {drawn && <Pointer frame={drawn.frame} />}
      </div>
    </figure>
  );
}
