import { memo } from "preact/compat";
import { InlineKey, Key } from "./marks.tsx";
import { LINE_HEIGHT, textWidth } from "./screen.ts";
import type { Frame, Label } from "./spec.ts";

/** From the plot's right edge to a name. */
export const NAME_INDENT = 27;
const HIGHEST = 6;

/** The labels that the right margin has room for. Layers give way first, and together, to keep a legend in one place. */
export function labelsThatFit(labels: Label[], { right, bottom }: Frame, width: number): Label[] {
  const short = labels.filter(({ text }) => right + NAME_INDENT + textWidth(text) <= width);
  const lines = short.filter(({ dash }) => dash !== undefined);
  return [short, lines].find(({ length }) => HIGHEST + (length - 1) * LINE_HEIGHT <= bottom) ?? [];
}

// Most names stay where they are while a slider moves, and are then not drawn again.
const Name = memo(({ text, x, y, ...mark }: Label & { x: number }) => (
  <g>
    <Key label={mark} at={[x + 15, y]} />
    <text x={x + NAME_INDENT} y={y + 3.7}>
      {text}
    </text>
  </g>
));

/** Where things of some sizes start, in their order, so that none overlaps another and each is near where it would. */
export function spreadApart(wanted: number[], sizes: number[], [first, last]: [number, number]): number[] {
  const starts = [...wanted];
  for (let index = 0; index < starts.length; index++)
    starts[index] = Math.max(starts[index], index ? starts[index - 1] + sizes[index - 1] : first);
  for (let index = starts.length - 1; index >= 0; index--)
    starts[index] = Math.min(starts[index], (starts[index + 1] ?? last) - sizes[index]);
  return starts;
}

/** Names in the right margin, each as near to its line as the others allow. */
export function Labels({ frame, labels }: { frame: Frame; labels: Label[] }) {
  const sorted = labels.toSorted((a, b) => a.y - b.y);
  const ys = spreadApart(
    sorted.map(({ y }) => y),
    sorted.map(() => LINE_HEIGHT),
    [HIGHEST, frame.bottom + LINE_HEIGHT],
  );
  return (
    <g>
      {sorted.map((label, index) => (
        <Name key={label.color + label.text} {...label} x={frame.right} y={ys[index]} />
      ))}
    </g>
  );
}

/** Names in running text. */
export function Keys({ keys }: { keys: readonly Omit<Label, "y">[] }) {
  return keys.map(({ text, color, dash, shape }) => (
    <span key={color + text} class="keyed">
      <InlineKey color={color} dash={dash} shape={shape} />
      {text}
    </span>
  ));
}
