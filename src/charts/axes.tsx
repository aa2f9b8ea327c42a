import { range, ticks } from "d3";
import { memo } from "preact/compat";
import { formatCount } from "../../sim/format.ts";
import { Key } from "./marks.tsx";
import type { Drawing, Frame, Label } from "./spec.ts";
import type { Axis } from "./timeline.ts";

const LINE_HEIGHT = 13;
const LONGEST_LABEL = 20;
const ROUND_SECONDS = [1, 5, 15, 30, 60, 300, 900, 1800, 3600, 7200, 21_600, 43_200, 86_400];

type Tick = [value: number, text: string];

// Most ticks and names stay where they are while a slider moves, and are then not drawn again.
const YTick = memo(({ text, y, left, right }: { text: string; y: number; left: number; right: number }) => (
  <g>
    <line x1={left} x2={right} y1={y} y2={y} />
    <text x={left - 7} y={y + 3.5} text-anchor="end">
      {text}
    </text>
  </g>
));

const XTick = memo(({ text, x, bottom }: { text: string; x: number; bottom: number }) => (
  <g>
    <line x1={x} x2={x} y1={bottom} y2={bottom + 4} />
    <text x={x} y={bottom + 16} text-anchor="middle">
      {text}
    </text>
  </g>
));

const Name = memo(({ text, x, y, ...mark }: Label & { x: number }) => (
  <g>
    <Key label={mark} at={[x + 15, y]} />
    <text x={x + 27} y={y + 3.7}>
      {text.length > LONGEST_LABEL ? `${text.slice(0, LONGEST_LABEL - 1)}…` : text}
    </text>
  </g>
));

export function YAxis({ frame, drawing: { y, formatY } }: { frame: Frame; drawing: Drawing }) {
  const count = Math.max(2, (frame.bottom - frame.top) / 40);
  const marks =
    formatY === "seconds"
      ? timeTicks(y.domain() as [number, number], count + 1)
      : ticks(...(y.domain() as [number, number]), count).map((tick): Tick => [tick, formatY(tick)]);
  return (
    <g class="axis">
      {marks.map(([tick, text]) => (
        <YTick key={tick} text={text} y={y(tick)} left={frame.left} right={frame.right} />
      ))}
    </g>
  );
}

function timeTicks([from, to]: readonly number[], count: number): Tick[] {
  const wanted = (to - from) / count;
  const step = ROUND_SECONDS.find((seconds) => seconds >= wanted) ?? 86_400 * Math.ceil(wanted / 86_400);
  const [unit, name] = step >= 3600 ? [3600, "h"] : step >= 60 ? [60, "min"] : [1, "s"];
  return range(Math.ceil(from / step) * step, to, step).map((tick) => [tick, `${formatCount(tick / unit)} ${name}`]);
}

export function XAxis({ frame: { x, left, right, bottom }, axis }: { frame: Frame; axis: Axis }) {
  const count = (right - left) / 90;
  const marks =
    axis === "time"
      ? timeTicks(x.domain() as [number, number], count)
      : ticks(...(x.domain() as [number, number]), count)
          .filter(Number.isInteger)
          .map((tick): Tick => [tick, formatCount(tick)]);
  return (
    <g class="axis">
      {marks.map(([tick, text]) => (
        <XTick key={tick} text={text} x={x(tick)} bottom={bottom} />
      ))}
    </g>
  );
}

/** Names in the right margin, each as near to its line as the others allow. */
export function Labels({ frame, labels }: { frame: Frame; labels: Label[] }) {
  const sorted = labels.toSorted((a, b) => a.y - b.y);
  const ys = sorted.map(({ y }) => y);
  const gap = Math.min(LINE_HEIGHT, (frame.bottom - 6) / (ys.length - 1));
  for (let index = 0; index < ys.length; index++) ys[index] = Math.max(ys[index], index ? ys[index - 1] + gap : 6);
  for (let index = ys.length - 1; index >= 0; index--)
    ys[index] = Math.min(ys[index], (ys[index + 1] ?? frame.bottom + gap) - gap);
  return (
    <g>
      {sorted.map((label, index) => (
        <Name key={label.color + label.text} {...label} x={frame.right} y={ys[index]} />
      ))}
    </g>
  );
}
