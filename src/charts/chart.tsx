import "./chart.css";

import { scaleLinear } from "d3";
import type { ComponentChildren, Ref } from "preact";
import { useId, useMemo } from "preact/hooks";
import type { Run } from "../../sim/policy/run.ts";
import { XAxis, YAxis } from "./axes.tsx";
import { Keys, Labels, labelsThatFit, NAME_INDENT } from "./labels.tsx";
import { pensOf } from "./policy-style.ts";
import { textWidth, useSize } from "./screen.ts";
import type { ChartSpec, Frame } from "./spec.ts";
import { type Axis, extentOf, timelineOf } from "./timeline.ts";

/** Narrower than this, a chart has no margin for labels. */
const NARROW = 560;
const MARGIN = { left: 52, right: 148, narrow: 12, top: 9, bottom: 7, axis: 22 };

/** Room for the policies' names. It depends on nothing else, so that stacked charts line up. */
function rightMargin(runs: readonly Run[], width: number): number {
  if (width < NARROW) return MARGIN.narrow;
  const names = runs.length > 1 ? runs.map((run) => Math.ceil(NAME_INDENT + textWidth(run.setup.policy.title))) : [];
  return Math.max(MARGIN.right, ...names.filter((name) => name <= width / 4));
}

interface ChartBoxProps {
  name: string;
  heading: ComponentChildren;
  /** How to read it, and what its marks mean. */
  notes: ComponentChildren;
  tools?: ComponentChildren;
  /** It then asks for more height. */
  hasAxis?: boolean;
  /** From `useSize`, which measures the room for the plot. */
  canvas: Ref<HTMLDivElement>;
  children: ComponentChildren;
  /** What stands under the plot. */
  after?: ComponentChildren;
  onPointerLeave?(): void;
}

/** The frame of every chart, of runs or of a sweep. It fills the height that its parent gives it. */
export function ChartBox({ name, heading, notes, tools, hasAxis = true, canvas, ...rest }: ChartBoxProps) {
  return (
    <figure class="chart" data-chart={name} onPointerLeave={rest.onPointerLeave}>
      <figcaption>
        {heading}
        <span class="notes">{notes}</span>
        {tools}
      </figcaption>
      <div class={hasAxis ? "canvas with-axis" : "canvas"} ref={canvas}>
        {rest.children}
      </div>
      {rest.after}
    </figure>
  );
}

export interface ChartProps {
  spec: ChartSpec;
  runs: readonly Run[];
  /** The run before the last change, to be drawn faintly. */
  before?: Run | null;
  axis: Axis;
  zoom: [from: number, to: number] | null;
  /** A link's `colors` field. */
  colors?: string;
  /** In a stack of charts, only the last shows the shared axis. */
  showAxis?: boolean;
  /** Stands in place of the title. */
  heading?: ComponentChildren;
  tools?: ComponentChildren;
  /** Lies over the notes. */
  readout?: ComponentChildren;
  /** Lies over the plot. */
  overlay?(frame: Frame): ComponentChildren;
}

/** A chart of some runs. */
export function Chart({ spec, runs, before, axis, zoom, colors, showAxis = true, ...parts }: ChartProps) {
  const { ref, width, height } = useSize<HTMLDivElement>();
  const clip = useId();
  const drawn = useMemo(() => {
    if (width === 0) return null;
    const right = width - rightMargin(runs, width);
    const x = scaleLinear(zoom ?? extentOf(runs.concat(before ?? []), axis), [MARGIN.left, right]);
    const bottom = Math.max(MARGIN.top + 1, height - (showAxis ? MARGIN.axis : MARGIN.bottom));
    const frame: Frame = { x, left: MARGIN.left, right, top: MARGIN.top, bottom, pens: pensOf(colors) };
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
  }, [spec, runs, before, axis, zoom, colors, width, height, showAxis, clip]);

  const notes = (
    <>
      <span class="hint">{spec.hint(runs)}</span>
      <Keys keys={drawn?.keys ?? []} />
      {parts.readout}
    </>
  );
  const heading = parts.heading ?? <h2>{spec.title}</h2>;
  return (
    <ChartBox name={spec.name} heading={heading} notes={notes} tools={parts.tools} hasAxis={showAxis} canvas={ref}>
      {drawn?.picture}
      {drawn && parts.overlay?.(drawn.frame)}
    </ChartBox>
  );
}
