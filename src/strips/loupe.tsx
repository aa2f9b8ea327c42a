import { formatCount } from "../../sim/format.ts";
import { type Band, LOUPE_MARGIN, type Span, xIn } from "./layout.ts";
import { boxesOf, Pieces, type Row } from "./pieces.tsx";

interface LoupeProps {
  band: Band;
  row: Row;
  /** The strip that it magnifies. */
  file: Band;
  fileRow: Row;
  veils: readonly Span[];
}

/** A lens over the end of the file: a frame on the strip, and a larger one above with the same messages. */
export function Loupe({ band, row, file, fileRow, veils }: LoupeProps) {
  const [left, right] = [band.x0 - LOUPE_MARGIN + 1, band.x1 + LOUPE_MARGIN - 1];
  const [top, bottom] = [row.top - 33, row.top + row.height + 20];
  const [from, to, edge] = [xIn(file, band.from) - 1, file.x1 + 1, fileRow.top - 2];
  return (
    <g class="loupe">
      <path class="beam" d={`M${left + 6} ${bottom}L${from} ${edge}H${to}L${right - 6} ${bottom}z`} />
      <rect class="rim" x={from} y={edge} width={to - from} height={fileRow.height + 4} rx="3" />
      <rect class="rim lens" x={left} y={top} width={right - left} height={bottom - top} rx="10" />
      <path class="rim" d={`M${right - 46} ${bottom - 8}a3.5 3.5 0 1 0-.1.1l3.5 3.5`} />
      <text x={right - 38} y={bottom - 6}>
        ×{formatCount(band.scale / file.scale)}
      </text>
      <g data-strip="loupe" data-magnified={Math.round(band.scale / file.scale)}>
        <Pieces boxes={boxesOf([band], band.live.session)} row={row} veils={veils} />
      </g>
    </g>
  );
}
