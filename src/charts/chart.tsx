import "./chart.css";

import { scaleLinear } from "d3";
import type { ComponentChildren } from "preact";
import { useId, useMemo } from "preact/hooks";
import type { Run } from "../../sim/engine/run.ts";
import { formatCount } from "../../sim/format.ts";
import { focusedRun, useStore } from "../store/store.ts";
import { Labels, XAxis, YAxis } from "./axes.tsx";
import { InlineKey } from "./marks.tsx";
import { Pointer } from "./pointer.tsx";
import type { ChartSpec, Frame, Label } from "./spec.ts";
import { extentOf, timelineOf } from "./timeline.ts";
import { useSize } from "./use-size.ts";
import { axisOf } from "./zoom.ts";

/** Narrower than this, labels go under the plot. */
const NARROW = 560;
const MARGIN = { left: 48, right: 148, top: 9, bottom: 5, axis: 22 };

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
  if (hover === null || !run.steps[hover]) return <span class="hint">{spec.hint(runs)}</span>;
  return (
    <span class="hint readout">{`${runs.length > 1 ? `${run.setup.policy.title}, step` : "Step"} ${formatCount(hover + 1)} · ${spec.readout(run, hover)}`}</span>
  );
}

function Keys({ keys }: { keys: Omit<Label, "y">[] }) {
  return (
    <span class="keys">
      {keys.map((key) => (
        <span key={key.color + key.text}>
          <InlineKey {...key} />
          {key.text}
        </span>
      ))}
    </span>
  );
}

/** A chart of the runs on screen. It fills the height that its parent gives it. */
export function Chart({ spec, showAxis = true, heading, tools }: ChartProps) {
  const runs = useStore((state) => state.runs);
  const axis = useStore(axisOf);
  const zoom = useStore((state) => state.zoom);
  const { ref, width, height } = useSize<HTMLDivElement>();
  const clip = useId();
  const narrow = width < NARROW;
  const drawn = useMemo(() => {
    if (width === 0) return null;
    const right = width - (narrow ? 12 : MARGIN.right);
    const x = scaleLinear(zoom ?? extentOf(runs, axis), [MARGIN.left, right]);
    const bottom = height - (showAxis ? MARGIN.axis : MARGIN.bottom);
    const frame: Frame = { x, left: MARGIN.left, right, top: MARGIN.top, bottom };
    const drawing = spec.draw(
      runs.map((run) => timelineOf(run, axis)),
      frame,
    );
    const description = runs.map((run) => `${run.setup.policy.title}: ${spec.describe(run)}`).join(" ");
    const picture = (
      <svg class="plot" width={width} height={height} role="img" aria-label={`${spec.title}. ${description}`}>
        <clipPath id={clip}>
          <rect x={frame.left - 5} y={-6} width={right - frame.left + 10} height={bottom + 11} />
        </clipPath>
        <YAxis frame={frame} drawing={drawing} />
        {showAxis && <XAxis frame={frame} axis={axis} />}
        <g clip-path={`url(#${clip})`}>{drawing.marks}</g>
        {showAxis && !narrow && (
          <text class="axis-name" x={right + 27} y={bottom + 17}>
            {axis === "time" ? "elapsed time" : "request"} →
          </text>
        )}
        {!narrow && <Labels frame={frame} labels={drawing.labels} />}
      </svg>
    );
    return { frame, picture, labels: drawing.labels, keys: drawing.keys ?? [] };
  }, [spec, runs, axis, zoom, width, height, showAxis, narrow, clip]);

  return (
    <figure class="chart" data-chart={spec.name}>
      <figcaption>
        {heading ?? <h2>{spec.title}</h2>}
        <Readout spec={spec} runs={runs} />
        {drawn && !narrow && <Keys keys={drawn.keys} />}
        {tools}
      </figcaption>
      <div class="canvas" ref={ref}>
        {drawn?.picture}
        {drawn && <Pointer frame={drawn.frame} />}
      </div>
      {drawn && narrow && <Keys keys={[...drawn.labels, ...drawn.keys]} />}
    </figure>
  );
}
