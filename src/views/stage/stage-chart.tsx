import { pointer } from "d3";
import { useEffect, useRef } from "preact/hooks";
import { formatCount } from "../../../sim/format.ts";
import { Chart, type ChartProps } from "../../charts/chart.tsx";
import { firstInput } from "../../charts/first-input.ts";
import { pensOf } from "../../charts/policy-style.ts";
import { withTrueMatrix } from "../../charts/screen.ts";
import type { ChartSpec, Frame, Pen } from "../../charts/spec.ts";
import { stepNear, timelineOf } from "../../charts/timeline.ts";
import { seek } from "../../stage/playback.ts";
import { focusedRun, ghostOf, useShown, useStage } from "../../stage/stage.ts";
import { axisOf, playheadX, zoomTo } from "../../stage/zoom.ts";

const SNAP_PIXELS = 4;
/** A shorter drag is a click. */
const DRAG_PIXELS = 8;

/** The playhead, the hover line and the zoom brush. They lie over a chart, so that moving them never redraws it. */
function Pointer({ frame: { x, left, right, bottom }, hasPlayhead }: { frame: Frame; hasPlayhead: boolean }) {
  const stage = useStage();
  const playhead = useShown(playheadX);
  const timeline = useShown((state) => timelineOf(focusedRun(state), axisOf(state)));
  const hover = useShown((state) => state.hover);
  const width = right - left;
  const group = useRef<SVGGElement>(null);
  const pressedAt = useRef(Number.NaN);
  const scale = useRef(x);
  scale.current = x;
  const valueAt = (offset: number) => scale.current.invert(left + Math.max(0, Math.min(width, offset)));
  const stepAt = (offset: number) => stepNear(timeline, valueAt(offset), x.invert(SNAP_PIXELS) - x.invert(0));
  const offsetOf = (event: PointerEvent) => pointer(event, group.current)[0];
  const rule = (name: string, value: number) =>
    x(value) >= left &&
    x(value) <= right && <div class={name} style={{ transform: `translateX(${x(value) - left}px)` }} />;

  useEffect(() => {
    const node = withTrueMatrix(group.current as SVGGElement);
    const zoom = (from: number, to: number) => to - from >= DRAG_PIXELS && zoomTo(stage, valueAt(from), valueAt(to));
    firstInput
      .then(async () => (await import("../../charts/brush.ts")).addBrush(node, [width, bottom], zoom))
      .catch(stage.notices.report);
  }, [left, width, bottom]);

  return (
    <div
      class="pointer"
      style={{ left: `${left}px`, width: `${width}px`, height: `${bottom}px` }}
      onPointerDown={(event) => {
        pressedAt.current = event.button === 0 ? offsetOf(event) : Number.NaN;
      }}
      onPointerMove={(event) => {
        const step = stepAt(offsetOf(event));
        if (step !== stage.getState().hover) stage.setState({ hover: step });
      }}
      onPointerUp={(event) => {
        if (hasPlayhead && Math.abs(offsetOf(event) - pressedAt.current) < DRAG_PIXELS)
          seek(stage, stepAt(offsetOf(event)));
      }}
      onPointerLeave={() => {
        pressedAt.current = Number.NaN;
        stage.setState({ hover: null });
      }}
    >
      <svg aria-hidden="true">
        <g ref={group} />
      </svg>
      {hover !== null && rule("hover", timeline.xs[hover])}
      {hasPlayhead && rule("playhead", playhead)}
    </div>
  );
}

function Readout({ spec }: { spec: ChartSpec }) {
  const run = useShown(focusedRun);
  const hover = useShown((state) => state.hover);
  const isCompared = useShown((state) => state.runs.length > 1);
  if (hover === null || !run.steps[hover]) return null;
  const step = isCompared ? `${run.setup.policy.title}, step` : "Step";
  return <span class="readout">{`${step} ${formatCount(hover + 1)} · ${spec.readout(run, hover)}`}</span>;
}

export const usePens = (): Pen[] => pensOf(useShown(({ fields }) => fields.colors));

interface StageChartProps extends Pick<ChartProps, "spec" | "before" | "showAxis" | "heading" | "tools"> {
  /** False where nothing else on show follows it. */
  hasPlayhead?: boolean;
}

/** A chart of the runs on stage, with the hover, zoom and playhead that its charts share. */
export function StageChart({ hasPlayhead = true, ...props }: StageChartProps) {
  return (
    <Chart
      runs={useShown((state) => state.runs)}
      before={useShown(ghostOf)}
      axis={useShown(axisOf)}
      zoom={useShown((state) => state.zoom)}
      colors={useShown(({ fields }) => fields.colors)}
      readout={<Readout spec={props.spec} />}
      overlay={(frame) => <Pointer frame={frame} hasPlayhead={hasPlayhead} />}
      {...props}
    />
  );
}
