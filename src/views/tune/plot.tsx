import { scaleLinear } from "d3";
import type { ComponentChildren, ComponentProps } from "preact";
import { FIGURES, type FigureName } from "../../../sim/figures/figures.ts";
import { type Tick, Ticks } from "../../charts/axes.tsx";
import { ChartBox } from "../../charts/chart.tsx";
import { useSize } from "../../charts/screen.ts";
import type { Area, Scale } from "../../charts/spec.ts";

export interface PlotAxis {
  scale: Scale;
  ticks: Tick[];
}

/** A measure's scale over round ends, with its ticks. */
export function measureAxis(
  name: FigureName,
  [low, high]: [number, number],
  pixels: [number, number],
  spacing: number,
): PlotAxis {
  const unit = name === "prefillSeconds" ? 60 : 1;
  const count = Math.max(2, Math.abs(pixels[1] - pixels[0]) / spacing);
  const inUnits = scaleLinear([low / unit, (high > low ? high : low + unit) / unit], pixels).nice(count);
  const format = (value: number) => FIGURES[name].format(value).replace(/\.00$/, "");
  return {
    scale: scaleLinear(
      inUnits.domain().map((end) => end * unit),
      pixels,
    ),
    ticks: inUnits.ticks(count).map((tick) => [tick * unit, format(tick * unit)]),
  };
}

/** With no `xName` the ticks are names, which are slanted to fit. */
export function Axes({ area, x, y, xName }: { area: Area; x: PlotAxis; y: PlotAxis; xName: string | null }) {
  return (
    <g class={xName ? undefined : "slanted"}>
      <Ticks side="left" area={area} {...y} />
      <Ticks side="bottom" area={area} {...x} />
      <text class="axis-name" x={area.right} y={area.bottom + 31} text-anchor="end">
        {xName && `${xName} →`}
      </text>
    </g>
  );
}

interface PlotProps extends Pick<ComponentProps<typeof ChartBox>, "name" | "tools" | "after" | "onPointerLeave"> {
  title: string;
  hint: string;
  /** The picture in words. */
  description: string;
  /** Room for labels at the right. */
  margin: number;
  children(area: Area): ComponentChildren;
}

export function Plot({ title, hint, description, margin, children, ...box }: PlotProps) {
  const { ref, width, height } = useSize<HTMLDivElement>();
  return (
    <ChartBox {...box} heading={<h3>{title}</h3>} notes={<span class="hint">{hint}</span>} canvas={ref}>
      <svg class="plot" width={width} height={height} role="img" aria-label={description}>
        {width > 0 && children({ left: 54, right: width - margin, top: 12, bottom: height - 34 })}
      </svg>
    </ChartBox>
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
