import { isBand, partOf } from "./layout.ts";
import { boxesOf, Pieces } from "./pieces.tsx";
import type { Scene } from "./scene.tsx";

/** The old messages where they stood in the prompt, and a summary over them. Only the animation shows them, as they shrink. */
export function Shrinking({ scene: { run, compaction, before, sent, rows } }: { scene: Scene }) {
  const summary = sent.find((piece) => !isBand(piece) && piece.item === compaction?.summary);
  const gone = compaction && { from: compaction.headEnd, to: compaction.firstKeptAt };
  const parts = (before ?? []).filter(isBand).flatMap((band) => (gone && partOf(band, gone)) ?? []);
  if (parts.length === 0) return null;
  const { x0, x1 } = summary ?? { x0: parts[0].x0, x1: parts[0].x0 };
  const width = Math.max(1, parts[parts.length - 1].x1 - x0);
  return (
    <g class="shrinking" style={{ "--shrink": (x1 - x0) / width, transformOrigin: `${x0}px 0` }}>
      <Pieces boxes={boxesOf(parts, run.ledger.session)} row={rows.sent} />
      {summary && <rect class="to-summary" x={x0} y={rows.sent.top} width={width} height={rows.sent.height} />}
    </g>
  );
}
