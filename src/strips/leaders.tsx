// Names for what is too small to hold one, and the ruler's own marks.
import { scaleLinear } from "d3";
import { formatCount, formatTokens } from "../../sim/format.ts";
import { spreadApart } from "../charts/labels.tsx";
import type { Ruler, Span } from "./layout.ts";
import { widthOf } from "./names.ts";

const GAP = 10;
/** More would have to stand far from what they name. */
const MOST_FILLED = 0.85;
const TICK_ROOM = 110;

/** A name, and the point that it belongs to. */
export interface Leader {
  text: string;
  x: number;
  y: number;
}

export const sized = (name: string, tokens: number): string => `${name} ${formatCount(tokens)}`;

/** As many as a width holds, the first given first, each as near to its point as the others allow. */
export function placeLeaders(wanted: readonly Leader[], width: number): (Leader & Span)[] {
  let filled = 0;
  const shown = wanted.filter(({ text }) => {
    filled += widthOf(text) + GAP;
    return filled <= MOST_FILLED * width;
  });
  shown.sort((a, b) => a.x - b.x);
  const widths = shown.map(({ text }) => widthOf(text));
  const starts = spreadApart(
    shown.map(({ x }, index) => x - widths[index] / 2),
    widths.map((own) => own + GAP),
    [0, width + GAP],
  );
  return shown.map((leader, index) => ({ ...leader, x0: starts[index], x1: starts[index] + widths[index] }));
}

/** `y` is the names' baseline. */
export function Leaders({ placed, y }: { placed: readonly (Leader & Span)[]; y: number }) {
  const lineOf = ({ x, y: from, x0, x1 }: Leader & Span): string => {
    const [end, bend] = from > y ? [y + 3, y + 11] : [y - 10, y - 14];
    return `M${x} ${from}V${bend}L${Math.max(x0 + 4, Math.min(x1 - 4, x))} ${end}`;
  };
  return (
    <g class="leaders">
      <path d={placed.map(lineOf).join("")} />
      {placed.map(({ text, x0, x1 }, index) => (
        <text key={index} class="note" x={(x0 + x1) / 2} y={y} text-anchor="middle">
          {text}
        </text>
      ))}
    </g>
  );
}

/** Round numbers of tokens, wherever no name stands. */
export function RulerTicks({ ruler, taken, y }: { ruler: Ruler; taken: readonly Span[]; y: number }) {
  const scale = scaleLinear([0, ruler.tokens], [0, ruler.width]);
  const isFree = (x: number): boolean =>
    x > 20 && x < ruler.width - 14 && taken.every(({ x0, x1 }) => x < x0 - 20 || x > x1 + 20);
  const ticks = scale.ticks(Math.max(3, ruler.width / TICK_ROOM)).filter((tick) => isFree(scale(tick)));
  return (
    <g class="ruler">
      <path d={`M0 ${y - 13}H${ruler.width}${ticks.map((tick) => `M${scale(tick)} ${y - 13}v3`).join("")}`} />
      {ticks.map((tick) => (
        <text key={tick} x={scale(tick)} y={y} text-anchor="middle">
          {formatTokens(tick)}
        </text>
      ))}
    </g>
  );
}
