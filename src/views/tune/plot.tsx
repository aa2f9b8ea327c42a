import { nice, scaleLinear, ticks } from "d3";
import type { ComponentChildren } from "preact";
import { MEASURES, type MeasureName } from "../../../sim/sweep/measures.ts";
import type { Scale } from "../../charts/spec.ts";
import { useSize } from "../../charts/use-size.ts";

export interface Area {
  left: number;
  right: number;
  top: number;
  bottom: number;
}

export type Tick = [pixel: number, text: string];

/** A measure's scale over round ends, with its ticks. */
export function measureAxis(
  name: MeasureName,
  [low, high]: [number, number],
  pixels: [number, number],
  spacing: number,
): { scale: Scale; ticks: Tick[] } {
  const unit = name === "prefillSeconds" ? 60 : 1;
  const count = Math.max(2, Math.abs(pixels[1] - pixels[0]) / spacing);
  const [from, to] = nice(low / unit, (high > low ? high : low + unit) / unit, count);
  const scale = scaleLinear([from * unit, to * unit], pixels);
  const format = (value: number) => MEASURES[name].format(value).replace(/\.00$/, "");
  return { scale, ticks: ticks(from, to, count).map((tick) => [scale(tick * unit), format(tick * unit)]) };
}

/** With no `xName` the ticks are names, which are slanted to fit. */
export function Axes({ area, x, y, xName }: { area: Area; x: Tick[]; y: Tick[]; xName: string | null }) {
  return (
    <g class="axis">
      {y.map(([pixel, text]) => (
        <g key={pixel}>
          <line x1={area.left} x2={area.right} y1={pixel} y2={pixel} />
          <text x={area.left - 7} y={pixel + 3.5} text-anchor="end">
            {text}
          </text>
        </g>
      ))}
      {x.map(([pixel, text]) => (
        <text
          key={pixel}
          transform={`translate(${pixel} ${area.bottom + 15}) rotate(${xName ? 0 : -22})`}
          text-anchor={xName ? "middle" : "end"}
        >
          {text}
        </text>
      ))}
      <text x={area.right} y={area.bottom + 31} text-anchor="end">
        {xName && `${xName} →`}
      </text>
    </g>
  );
}

interface PlotProps {
  /** The picture in words. */
  description: string;
  /** Room for labels at the right. */
  margin: number;
  children(area: Area): ComponentChildren;
}

export function Plot({ description, margin, children }: PlotProps) {
  const { ref, width, height } = useSize<HTMLDivElement>();
  return (
    <div class="canvas" ref={ref}>
      <svg class="plot" width={width} height={height} role="img" aria-label={description}>
        {width > 0 && children({ left: 54, right: width - margin, top: 12, bottom: height - 34 })}
      </svg>
    </div>
  );
}

/** A point of the sweep, which answers the pointer. The heat map is the way to it by keyboard. */
export function Dot(props: { x: number; y: number; class: string; onPoint(): void; onOpen(): void }) {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the heat map has a button for each point
    <circle
      class={`dot ${props.class}`}
      cx={props.x}
      cy={props.y}
      r={3}
      onPointerEnter={props.onPoint}
      onClick={props.onOpen}
    />
  );
}
