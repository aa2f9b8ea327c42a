import { axisBottom, axisLeft, min, pairs, range, select } from "d3";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatCount } from "../../sim/format.ts";
import { LINE_HEIGHT, textWidth } from "./screen.ts";
import type { Area, Drawing, Frame, Scale } from "./spec.ts";
import type { Axis } from "./timeline.ts";

/** d3's time scale is a calendar's, and these are lengths of time. */
const ROUND_SECONDS = [1, 5, 15, 30, 60, 300, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400];

export type Tick = [value: number, text: string];

interface TicksProps {
  scale: Scale;
  ticks: Tick[];
  area: Omit<Area, "top">;
  /** The left axis rules lines across the area. */
  side: "left" | "bottom";
}

/** An axis, drawn by d3. Most stay as they are while a slider moves, and are then not drawn again. */
export function Ticks({ scale, ticks, area: { left, right, bottom }, side }: TicksProps) {
  const ref = useRef<SVGGElement>(null);
  const look = ticks.map(([value, text]) => `${Math.round(scale(value))} ${text}`).join();
  useLayoutEffect(() => {
    const axis = side === "left" ? axisLeft(scale).tickSize(left - right) : axisBottom(scale).tickSize(4);
    axis
      .tickPadding(side === "left" ? 7 : 4)
      .tickValues(ticks.map(([value]) => value))
      .tickFormat((_, index) => ticks[index][1]);
    select(ref.current as SVGGElement).call(axis);
  }, [look, left, right]);
  return <g ref={ref} class="axis" transform={side === "left" ? `translate(${left})` : `translate(0 ${bottom})`} />;
}

function timeTicks(scale: Scale, count: number): Tick[] {
  const [from, to] = scale.domain();
  const wanted = (to - from) / count;
  const step = ROUND_SECONDS.find((seconds) => seconds >= wanted) ?? 86_400 * Math.ceil(wanted / 86_400);
  const [unit, name] = step >= 3600 ? [3600, "h"] : step >= 60 ? [60, "min"] : [1, "s"];
  return range(Math.ceil(from / step) * step, to, step).map((tick) => [tick, `${formatCount(tick / unit)} ${name}`]);
}

export function YAxis({ frame, drawing: { y, formatY } }: { frame: Frame; drawing: Drawing }) {
  const height = Math.max(1, frame.bottom - frame.top);
  const count = Math.max(2, height / 40);
  const all =
    formatY === "seconds" ? timeTicks(y, count + 1) : y.ticks(count).map((tick): Tick => [tick, formatY(tick)]);
  const apart = min(pairs(all, ([below], [above]) => Math.abs(y(above) - y(below)))) ?? height;
  const stride = Math.ceil(LINE_HEIGHT / apart);
  return <Ticks side="left" scale={y} ticks={all.filter((_, index) => index % stride === 0)} area={frame} />;
}

/** A tick whose text would pass `edge` is left out. */
export function XAxis({ frame, axis, edge }: { frame: Frame; axis: Axis; edge: number }) {
  const { x, left, right } = frame;
  const count = (right - left) / 90;
  const all =
    axis === "time"
      ? timeTicks(x, count)
      : x
          .ticks(count)
          .filter(Number.isInteger)
          .map((tick): Tick => [tick, formatCount(tick)]);
  const ticks = all.filter(([value, text]) => x(value) + textWidth(text) / 2 <= edge);
  return <Ticks side="bottom" scale={x} ticks={ticks} area={frame} />;
}
