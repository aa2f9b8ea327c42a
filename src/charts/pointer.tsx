import { pointer } from "d3";
import { useEffect, useRef } from "preact/hooks";
import { seek } from "../store/playback.ts";
import { focusedRun, getState, report, setState, useStore } from "../store/store.ts";
import { firstInput } from "./first-input.ts";
import { withTrueMatrix } from "./screen.ts";
import type { Frame } from "./spec.ts";
import { stepNear, timelineOf } from "./timeline.ts";
import { axisOf, playheadX, zoomTo } from "./zoom.ts";

const SNAP_PIXELS = 4;
/** A shorter drag is a click. */
const DRAG_PIXELS = 8;

/** The playhead, the hover line and the zoom brush. They lie over a chart, so that moving them never redraws it. */
export function Pointer({ frame: { x, left, right, bottom } }: { frame: Frame }) {
  const playhead = useStore(playheadX);
  const timeline = useStore((state) => timelineOf(focusedRun(state), axisOf(state)));
  const hover = useStore((state) => state.hover);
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
    const zoom = (from: number, to: number) => to - from >= DRAG_PIXELS && zoomTo(valueAt(from), valueAt(to));
    firstInput.then(async () => (await import("./brush.ts")).addBrush(node, [width, bottom], zoom)).catch(report);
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
        if (step !== getState().hover) setState({ hover: step });
      }}
      onPointerUp={(event) => {
        if (Math.abs(offsetOf(event) - pressedAt.current) < DRAG_PIXELS) seek(stepAt(offsetOf(event)));
      }}
      onPointerLeave={() => {
        pressedAt.current = Number.NaN;
        setState({ hover: null });
      }}
    >
      <svg aria-hidden="true">
        <g ref={group} />
      </svg>
      {hover !== null && rule("hover", timeline.xs[hover])}
      {rule("playhead", playhead)}
    </div>
  );
}
