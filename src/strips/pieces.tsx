import type { JSX } from "preact";
import { TOKENS } from "../../sim/engine/measures.ts";
import type { Session } from "../../sim/engine/session.ts";
import type { Content } from "../../sim/figures/composition.ts";
import { formatCount } from "../../sim/format.ts";
import { type Band, type Item, indexIn, isBand, type Piece, type Span, xIn } from "./layout.ts";
import { contentAt, fitting, nameOf } from "./names.ts";

/** Thinner messages share a piece, which takes the colour of the one at its middle. */
const BIN_PIXELS = 4;
const HAIRLINE_PIXELS = 1.5;
/** Height tells roles apart where colour does not. Tool results, where no cut may fall, are the lowest. */
const HEIGHTS: Partial<Record<Content, number>> = { answers: 0.86, calls: 0.86, files: 0.7, output: 0.7 };
/** A piece this high has room for its size under its name. */
const TWO_LINES = 30;

/** A row of a picture. */
export interface Row {
  top: number;
  height: number;
}

export interface Box extends Span {
  tokens: number;
  content: Content;
  /** `null` if it holds several messages. */
  item: Item | null;
  /** What is written on it; "" if nothing fits. */
  name: string;
}

/** Short conversations are told message by message, however thin. */
export const FEW_MESSAGES = 40;

const nameIn = (width: number, name: string): string => fitting(width, name, name.replace(/^tool | result$/, ""));

function boxesIn(band: Band): Box[] {
  const { live } = band;
  const boxes: Box[] = [];
  const bin = band.to - band.from <= FEW_MESSAGES ? 0 : BIN_PIXELS;
  for (let from = band.from, x0 = band.x0; from < band.to; ) {
    const to = bin === 0 ? from + 1 : x0 + bin >= band.x1 ? band.to : Math.max(from + 1, indexIn(band, x0 + bin));
    const x1 = xIn(band, to);
    const isOne = to - from === 1;
    const index = isOne ? from : indexIn(band, (x0 + x1) / 2);
    const position = live.position(index);
    const name = x1 - x0 < 24 ? "" : nameIn(x1 - x0, live.changeOf(index) ?? nameOf(live.session, position));
    const [tokens, content] = [live.sum(TOKENS, from, to), contentAt(live.session, position)];
    boxes.push({ x0, x1, tokens, content, item: isOne ? position : null, name });
    [from, x0] = [to, x1];
  }
  return boxes;
}

/** The work depends on the width, not on how many messages there are. */
export const boxesOf = (pieces: readonly Piece[], session: Session): Box[] =>
  pieces.flatMap((piece): Box[] => {
    if (isBand(piece)) return boxesIn(piece);
    const name = nameIn(piece.x1 - piece.x0, nameOf(session, piece.item));
    return [{ ...piece, content: piece.item === "system" ? "system" : "summary", name }];
  });

export const heightOf = ({ content }: Box, { height }: Row): number => Math.round(height * (HEIGHTS[content] ?? 1));

interface PiecesProps {
  boxes: readonly Box[];
  row: Row;
  /** Stretches that are no longer sent. They are dimmed, but not their names. */
  veils?: readonly Span[];
}

/** Messages as blocks as long as their tokens, named where there is room. One too thin to see has a hairline too. */
export function Pieces({ boxes, row, veils = [] }: PiecesProps) {
  const { top, height } = row;
  const bottom = top + height;
  const hairlines: JSX.Element[] = [];
  const names: JSX.Element[] = [];
  let seams = "";
  const blocks = boxes.map((box) => {
    const { x0, x1, tokens, content, item, name } = box;
    const [tall, middle, color] = [heightOf(box, row), (x0 + x1) / 2, `var(--${content})`];
    if (x1 - x0 > BIN_PIXELS) seams += `M${Math.round(x1)} ${bottom}v${-tall}`;
    const isToBeSeen = typeof item === "number" ? boxes.length <= FEW_MESSAGES + 2 || content === "user" : item;
    // Where hairlines meet, the user's lies on top.
    if (x1 - x0 < HAIRLINE_PIXELS && tokens > 0 && isToBeSeen)
      hairlines[content === "user" ? "push" : "unshift"](
        <path d={`M${middle} ${bottom}v${-tall}`} stroke={color} stroke-width={HAIRLINE_PIXELS} />,
      );
    if (name && height >= 18) {
      const isVeiled = veils.some((veil) => middle > veil.x0 && middle < veil.x1);
      const size = tall >= TWO_LINES ? fitting(x1 - x0, formatCount(tokens)) : "";
      names.push(
        <text x={middle} y={bottom - tall / 2 + (size ? -3 : 3.5)} class={`name on-${isVeiled ? "veil" : content}`}>
          {name}
          {size && (
            <tspan x={middle} dy="13">
              {size}
            </tspan>
          )}
        </text>,
      );
    }
    return <rect data-tokens={tokens} x={x0} y={bottom - tall} width={x1 - x0} height={tall} fill={color} />;
  });
  return (
    <>
      <g>{blocks}</g>
      <path class="seams" d={seams} />
      <g>{hairlines}</g>
      {veils.length > 0 && (
        <path class="veil" d={veils.map(({ x0, x1 }) => `M${x0} ${top}H${x1}v${height}H${x0}z`).join("")} />
      )}
      <g>{names}</g>
    </>
  );
}
