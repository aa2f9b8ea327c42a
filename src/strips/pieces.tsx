import type { JSX } from "preact";
import type { Session } from "../../sim/engine/session.ts";
import type { Content } from "../../sim/figures/composition.ts";
import { pixelText } from "../charts/screen.ts";
import { type Band, indexIn, isBand, type Piece, type Span, xIn } from "./layout.ts";
import { contentAt, fitting, nameOf } from "./names.ts";

/** Thinner messages share a bin, which takes the colour of the one at its middle. */
const BIN_PIXELS = 2;
const GAP_FROM_PIXELS = 3.5;
/** Height tells roles apart where colour does not. Tool results, where no cut may fall, are the lowest. */
const HEIGHTS: Partial<Record<Content, number>> = { answers: 0.86, calls: 0.86, files: 0.64, output: 0.64 };

interface Box {
  x0: number;
  x1: number;
  content: Content;
  name: string;
}

function boxesOf(band: Band): Box[] {
  const { live } = band;
  const boxes: Box[] = [];
  for (let from = band.from, x0 = band.x0; from < band.to; ) {
    const to = x0 + BIN_PIXELS >= band.x1 ? band.to : Math.max(from + 1, indexIn(band, x0 + BIN_PIXELS));
    const x1 = xIn(band, to);
    const index = to - from === 1 ? from : indexIn(band, (x0 + x1) / 2);
    const position = live.position(index);
    const name = x1 - x0 < 24 ? "" : (live.changeOf(index) ?? nameOf(live.session, position));
    boxes.push({ x0, x1, content: contentAt(live.session, position), name });
    [from, x0] = [to, x1];
  }
  return boxes;
}

interface PiecesProps {
  pieces: readonly Piece[];
  session: Session;
  top: number;
  height: number;
  /** Stretches that are no longer sent. They are dimmed, but not their names. */
  veils?: readonly Span[];
}

/** Messages as blocks, named where there is room. The work depends on the width, not on how many there are. */
export function Pieces({ pieces, session, top, height, veils = [] }: PiecesProps) {
  const boxes = pieces.flatMap((piece): Box[] =>
    isBand(piece)
      ? boxesOf(piece)
      : [{ ...piece, content: piece.item === "system" ? "system" : "summary", name: nameOf(session, piece.item) }],
  );
  const paths = new Map<Content, string>();
  const names: JSX.Element[] = [];
  for (const { x0, x1, content, name } of boxes) {
    const width = x1 - x0 - (x1 - x0 >= GAP_FROM_PIXELS ? 1 : 0);
    const tall = Math.round(height * (HEIGHTS[content] ?? 1));
    const box = `M${pixelText(x0)} ${top + height}v${-tall}h${pixelText(width)}v${tall}z`;
    paths.set(content, (paths.get(content) ?? "") + box);
    const text = name && height >= 18 && fitting(width, name, name.replace(/^tool | result$/, ""));
    if (!text) continue;
    const isVeiled = veils.some((veil) => (x0 + x1) / 2 > veil.x0 && (x0 + x1) / 2 < veil.x1);
    names.push(
      <text x={x0 + width / 2} y={top + height - tall / 2 + 3.5} class={`name on-${isVeiled ? "veil" : content}`}>
        {text}
      </text>,
    );
  }
  return (
    <g>
      {[...paths].map(([content, d]) => (
        <path key={content} d={d} fill={`var(--${content})`} />
      ))}
      {veils.length > 0 && (
        <path class="veil" d={veils.map(({ x0, x1 }) => `M${x0} ${top}H${x1}v${height}H${x0}z`).join("")} />
      )}
      {names}
    </g>
  );
}
