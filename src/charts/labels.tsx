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

/** Names in the right margin, each as near to its line as the others allow. */
export function Labels({ frame, labels }: { frame: Frame; labels: Label[] }) {
  const sorted = labels.toSorted((a, b) => a.y - b.y);
  const ys = sorted.map(({ y }) => y);
  for (let index = 0; index < ys.length; index++)
    ys[index] = Math.max(ys[index], index ? ys[index - 1] + LINE_HEIGHT : HIGHEST);
  for (let index = ys.length - 1; index >= 0; index--)
    ys[index] = Math.min(ys[index], index < ys.length - 1 ? ys[index + 1] - LINE_HEIGHT : frame.bottom);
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
