import { scaleLinear } from "d3";
import { memo } from "preact/compat";
import { pixelText, tenthsOf, tenthsText } from "./screen.ts";
import type { Frame, Label, Scale } from "./spec.ts";

export type Point = [x: number, y: number];

/** Each is a path relative to its centre. */
const SHAPES = {
  circle: "m-3.5 0a3.5 3.5 0 1 0 7 0a3.5 3.5 0 1 0-7 0",
  ring: "m-3.8 0a3.8 3.8 0 1 0 7.6 0a3.8 3.8 0 1 0-7.6 0m1.5 0a2.3 2.3 0 1 1 4.6 0a2.3 2.3 0 1 1-4.6 0",
  down: "m-4.5-3.5h9l-4.5 8z",
  up: "m-4.5 3.5h9l-4.5-8z",
  right: "m-3.5-4.5v9l8-4.5z",
  left: "m3.5-4.5v9l-8-4.5z",
  diamond: "m0-4.8l4.8 4.8-4.8 4.8-4.8-4.8z",
  square: "m-3.5-3.5h7v7h-7z",
  bar: "m-4.5-1.5h9v3h-9z",
  plus: "m-1.3-4.5h2.6v3.2h3.2v2.6h-3.2v3.2h-2.6v-3.2h-3.2v-2.6h3.2z",
  cross: "m0-1.8l2.8-2.8 1.8 1.8-2.8 2.8 2.8 2.8-1.8 1.8-2.8-2.8-2.8 2.8-1.8-1.8 2.8-2.8-2.8-2.8 1.8-1.8z",
};
export type Shape = keyof typeof SHAPES;

export const yScale = ({ top, bottom }: Frame, most: number): Scale => scaleLinear([0, most], [bottom, top]);

export function Shapes({ shape, at, color }: { shape: Shape; at: readonly Point[]; color: string }) {
  const d = at.map(([x, y]) => `M${pixelText(x)} ${pixelText(y)}${SHAPES[shape]}`).join("");
  return <path class="shape" d={d} fill={color} />;
}

/** A path to a tenth of a pixel, with each level stretch as one stroke. Writing paths is most of a redraw. */
function pathThrough(points: readonly Point[], stepped = false): string {
  let d = "";
  let [penX, level] = [Number.NaN, Number.NaN];
  let levelTo = penX;
  const endLevel = () => (levelTo === penX || d === "" ? "" : `H${tenthsText(levelTo)}`);
  const lineTo = (exactX: number, exactY: number) => {
    const x = tenthsOf(exactX);
    const y = tenthsOf(exactY);
    if (y !== level) {
      d += endLevel() + (x === levelTo ? `V${tenthsText(y)}` : `${d ? "L" : "M"}${tenthsText(x)} ${tenthsText(y)}`);
      penX = x;
      level = y;
    }
    levelTo = x;
  };
  points.forEach(([x, y], index) => {
    if (stepped && index > 0) lineTo(x, points[index - 1][1]);
    lineTo(x, y);
  });
  return d + endLevel();
}

interface SeriesProps {
  points: Point[];
  color: string;
  /** Each point holds its level until the next. */
  stepped?: boolean;
}

export function Line({ points, color, stepped, dash, width = 1.5 }: SeriesProps & { dash?: string; width?: number }) {
  const d = pathThrough(points, stepped);
  return <path d={d} fill="none" stroke={color} stroke-width={width} stroke-dasharray={dash} stroke-linejoin="round" />;
}

function Area({ points, color, stepped, base }: SeriesProps & { base: number }) {
  const d = points.length > 0 ? `${pathThrough(points, stepped)}V${base}H${pixelText(points[0][0])}z` : "";
  return <path d={d} fill={color} />;
}

/** Layers from the bottom up; each row holds their values at one `x`, in pixels. */
export function Stack(props: {
  rows: { x: number; values: number[] }[];
  colors: string[];
  y: Scale;
  stepped?: boolean;
}) {
  const { rows, colors, y, stepped } = props;
  const totals = rows.map(() => 0);
  const layers = colors.flatMap((color, layer) => {
    if (!rows.some(({ values }) => values[layer] > 0)) return [];
    const points = rows.map(({ x, values }, row): Point => {
      totals[row] += values[layer];
      return [x, y(totals[row])];
    });
    return <Area key={color} points={points} color={color} stepped={stepped} base={y(0)} />;
  });
  // Each layer is filled down to the axis and painted over by those below it, which leaves no seams.
  return <g>{layers.reverse()}</g>;
}

/** Labels for a stack's layers, each at the middle of its layer where the values are these. */
export function stackLabels(layers: { text: string; color: string; value: number }[], y: Scale): Label[] {
  let below = 0;
  return layers.map(({ value, ...label }, layer) => {
    below += value;
    // The nudge keeps empty layers in their order.
    return { ...label, y: y(below - value / 2) - layer / 100 };
  });
}

/** The small sample of a mark that stands beside its name, centred on a point. */
export function Key({
  label: { color, dash, shape = "square" },
  at: [x, y],
}: {
  label: Omit<Label, "y" | "text">;
  at: Point;
}) {
  if (dash === undefined) return <Shapes shape={shape} at={[[x, y]]} color={color} />;
  return <path d={`M${x - 8} ${y}h16`} stroke={color} stroke-width="2" stroke-dasharray={dash} />;
}

/** The same, to stand in text. */
export const InlineKey = memo((label: Omit<Label, "y" | "text">) => (
  <svg class="key" width="18" height="12" aria-hidden="true">
    <Key label={label} at={[9, 6]} />
  </svg>
));

/** A line for each compared policy, in its own colour and dashes. */
export const policyLines = ({ pens }: Frame, series: Point[][], stepped = false) =>
  series.map((points, index) => <Line key={index} points={points} stepped={stepped} {...pens[index]} />);
