import { Line, type Point } from "./marks.tsx";
import type { Drawing } from "./spec.ts";

export const GHOST = { color: "var(--ghost)", dash: "" };

/** Adds the run before the last change to a drawing, as one faint line. */
export function withGhost(
  drawing: Drawing,
  points: Point[] | undefined,
  { stepped = false, text = "Before" } = {},
): Drawing {
  if (!points?.length) return drawing;
  const areas = (
    <>
      {drawing.areas}
      <g class="ghost">
        <Line points={points} color="var(--ghost-edge)" stepped={stepped} width={3} />
        <Line points={points} {...GHOST} stepped={stepped} width={1.25} />
      </g>
    </>
  );
  return { ...drawing, areas, labels: [...drawing.labels, { text, y: points[points.length - 1][1], ...GHOST }] };
}
