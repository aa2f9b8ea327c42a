import type { Mark } from "../../sim/engine/session.ts";
import type { Step } from "../../sim/engine/steps.ts";
import type { Run } from "../../sim/policy/run.ts";
import { type Point, type Shape, Shapes } from "../charts/marks.tsx";
import { type Band, indexIn, xIn } from "./layout.ts";

const APART_PIXELS = 10;

const STYLES: Record<Mark["type"], { shape: Shape; color: string; name: string }> = {
  compaction: { shape: "down", color: "var(--summary)", name: "An earlier compaction's entry" },
  branch: { shape: "left", color: "var(--ink)", name: "The session went back from here" },
  "hidden-attempt": { shape: "cross", color: "var(--bad)", name: "A rejected request" },
};

/** The file's entries that are not messages, over the places where they were stored. */
export function SessionMarks({ run, step, band, y }: { run: Run; step: Step; band: Band; y: number }) {
  const { marks } = run.ledger.session;
  const drawn = Object.entries(STYLES).map(([type, { name, ...style }]) => {
    const at: Point[] = [];
    let free = band.from;
    for (const { type: own, stored } of marks) {
      if (stored >= step.stored) break;
      if (own !== type || stored < free) continue;
      const x = xIn(band, stored);
      at.push([x, y]);
      free = indexIn(band, x + APART_PIXELS) + 1;
    }
    return (
      <g key={type}>
        <title>{name}</title>
        <Shapes {...style} at={at} />
      </g>
    );
  });
  return <g>{drawn}</g>;
}
