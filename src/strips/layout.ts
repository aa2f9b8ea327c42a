import { scaleLinear, sum } from "d3";
import type { Note, Range } from "../../sim/engine/context.ts";
import { isRange, rangesOf, wholeSession } from "../../sim/engine/context.ts";
import type { Live } from "../../sim/engine/live.ts";
import { TOKENS } from "../../sim/engine/measures.ts";
import type { Step } from "../../sim/engine/steps.ts";
import { onceEach } from "../../sim/memo.ts";
import { liveAt, type Run } from "../../sim/policy/run.ts";
import { lastWhere } from "../../sim/search.ts";
import type { Item } from "../store/store.ts";

const NAME_PIXELS = 52;
const NAMES_SHARE = 0.7;
/** Shares of the Stored strip: the least for what is no longer sent, and for the tail at a compaction. */
const HISTORY_SHARE = 0.14;
const TAIL_SHARE = 0.3;

type Positions = Pick<Range, "from" | "to">;

export interface Span {
  x0: number;
  x1: number;
}

/** The messages `from` up to `to` of a view, side by side. Each is as wide as its tokens plus `pad`. */
export interface Band extends Span, Positions {
  live: Live;
  pad: number;
}

interface Block extends Span {
  item: "system" | Note;
  tokens: number;
}

export type Piece = Band | Block;
export const isBand = (piece: Piece): piece is Band => "live" in piece;

/** How tokens become pixels. It is the same at every step, so that one sees a prompt grow and shrink. */
export interface Ruler {
  width: number;
  /** The prompt that fills the width. */
  tokens: number;
  pad: number;
  /** Pixels added to the system prompt and the summary, which would often be too thin to see. */
  blockPad: number;
}

/** With `named`, it leaves room for the names of that many messages, however small they are. */
export function rulerOf(runs: readonly Run[], width: number, named = 0): Ruler {
  const { model } = runs[0].setup;
  const peak = Math.min(1.1 * model.window, Math.max(1, ...runs.map((run) => run.totals.peakPromptTokens)));
  const blockPad = width > 600 ? NAME_PIXELS : 6;
  const room = width - 2 * blockPad;
  const forNames = Math.min(NAME_PIXELS * named, NAMES_SHARE * room);
  const tokens = (peak * room) / (room - forNames);
  // Never 0, so that an empty message still has a place of its own.
  return { width, tokens, pad: named > 0 ? (tokens - peak) / named : 0.001, blockPad };
}

const weigh = (live: Live, pad: number, from: number, to: number): number =>
  live.sum(TOKENS, from, to) + pad * (to - from);

/** From the weight of a placed band's first so many messages to where they end. */
const scaleOf = onceEach(({ live, pad, from, to, x0, x1 }: Band) =>
  scaleLinear([0, weigh(live, pad, from, to)], [x0, x1]),
);

/** Where a message of a band starts. */
export const xIn = (band: Band, index: number): number => scaleOf(band)(weigh(band.live, band.pad, band.from, index));

export function indexIn(band: Band, x: number): number {
  const { live, pad, from, to } = band;
  const weight = scaleOf(band).invert(x);
  return lastWhere(from, to - 1, (index) => weigh(live, pad, from, index) <= weight);
}

/** Where the stored positions of a range are drawn; `null` if none of them is. */
export function spanOf(pieces: readonly Piece[], { from, to }: Positions): Span | null {
  let span: Span | null = null;
  for (const band of pieces.filter(isBand)) {
    const first = Math.max(band.from, band.live.indexAt(from));
    const end = Math.min(band.to, band.live.indexAt(to));
    if (first >= end) continue;
    span ??= { x0: xIn(band, first), x1: 0 };
    span.x1 = xIn(band, end);
  }
  return span;
}

export function spanOfItem(pieces: readonly Piece[], item: Item): Span | null {
  if (typeof item === "number") return spanOf(pieces, { from: item, to: item + 1 });
  return pieces.find((piece) => !isBand(piece) && piece.item === item) ?? null;
}

export function itemAt(pieces: readonly Piece[], x: number): Item | null {
  const piece = pieces.find(({ x0, x1 }) => x >= x0 && x < x1);
  if (!piece) return null;
  return isBand(piece) ? piece.live.position(indexIn(piece, x)) : piece.item;
}

/** Where a prompt's first so many tokens end. */
export function xOfTokens(pieces: readonly Piece[], tokens: number): number {
  let left = tokens;
  for (const piece of pieces) {
    const size = isBand(piece) ? piece.live.sum(TOKENS, piece.from, piece.to) : piece.tokens;
    if (left <= size) {
      if (!isBand(piece)) return scaleLinear([0, size || 1], [piece.x0, piece.x1])(left);
      const { live, from, to } = piece;
      const index = lastWhere(from, to - 1, (candidate) => live.sum(TOKENS, from, candidate) <= left);
      const within = scaleLinear([0, live.tokens(index) || 1], [xIn(piece, index), xIn(piece, index + 1)]);
      return within(left - live.sum(TOKENS, from, index));
    }
    left -= size;
  }
  return pieces[pieces.length - 1].x1;
}

const pixelsPerToken = ({ width, blockPad, tokens }: Ruler): number => (width - 2 * blockPad) / tokens;

/** Sets pieces whose `x1` is the width they want side by side, squeezed if they do not fit. */
function place<Placed extends Span>(pieces: Placed[], { width }: Ruler): Placed[] {
  const squeeze = Math.min(1, width / sum(pieces, (piece) => piece.x1));
  let x = 0;
  for (const piece of pieces) {
    piece.x0 = x;
    x += piece.x1 * squeeze;
    piece.x1 = x;
  }
  return pieces;
}

/** A prompt in the order sent: the system prompt, then messages and notes. */
export function sentLayout(live: Live, ruler: Ruler): Piece[] {
  const { pad, blockPad } = ruler;
  const scale = pixelsPerToken(ruler);
  const pieces: Piece[] = [];
  let from = 0;
  const addBlock = (item: Block["item"], tokens: number, extra: number) =>
    pieces.push({ item, tokens, x0: 0, x1: tokens * scale + extra });
  const addBand = (to: number) => {
    if (to > from) pieces.push({ live, pad, from, to, x0: 0, x1: weigh(live, pad, from, to) * scale });
    from = to;
  };
  addBlock("system", live.system.tokens, blockPad);
  let passed = 0;
  for (const segment of live.context.segments) {
    if (isRange(segment)) passed = segment.to;
    else {
      addBand(live.indexAt(passed));
      addBlock(segment, segment.tokens, segment.kind === "summary" ? blockPad : 3);
    }
  }
  addBand(live.count);
  return place(pieces, ruler);
}

/** The positions below `stored` that some ranges leave out. */
export function gapsOf(ranges: readonly Positions[], stored: number): Positions[] {
  return [...ranges, { from: stored, to: stored }]
    .map(({ from }, index) => ({ from: ranges[index - 1]?.to ?? 0, to: from }))
    .filter(({ from, to }) => to > from);
}

/**
 * The session file. What is still sent is drawn to the ruler, and older history is squeezed into the room left.
 * At a compaction the tail is magnified, so that one can see single messages where the cut is found.
 */
export function storedLayout(run: Run, step: Step, ruler: Ruler): { bands: Band[]; magnified: number } {
  const { stored } = step;
  const { pad, width } = ruler;
  const live = liveAt(run, { context: wholeSession(step.model), stored });
  const sent = rangesOf(step.type === "compaction" ? step.before : step.context, stored);
  const tailFrom = step.type === "compaction" ? Math.min(step.firstKeptAt, step.reachedAt ?? stored) : stored;
  const bandsOf = (ranges: Positions[]): Band[] =>
    ranges
      .map(({ from, to }) => ({ from, to: Math.min(to, tailFrom) }))
      .filter(({ from, to }) => to > from)
      .map(({ from, to }) => ({ live, pad, from, to, x0: 0, x1: weigh(live, pad, from, to) }));
  const scaleToFit = (bands: Band[], room: number): number => {
    const scale = Math.min(pixelsPerToken(ruler), room / sum(bands, (band) => band.x1));
    for (const band of bands) band.x1 *= scale;
    return scale;
  };
  const history = bandsOf(gapsOf(sent, stored));
  const current = bandsOf(sent);
  const room = width * (history.length > 0 ? 1 - HISTORY_SHARE : 1);
  const tailWeight = weigh(live, pad, tailFrom, stored);
  const natural = room * (tailWeight / Math.max(ruler.tokens, tailWeight + sum(current, (band) => band.x1)));
  const tailWidth = tailFrom < stored ? Math.max(natural, TAIL_SHARE * width) : 0;
  const scale = scaleToFit(current, room - tailWidth);
  scaleToFit(history, width - tailWidth - sum(current, (band) => band.x1));
  const tail = tailFrom < stored ? [{ live, pad, from: tailFrom, to: stored, x0: 0, x1: tailWidth }] : [];
  const bands = [...history, ...current, ...tail].sort((a, b) => a.from - b.from);
  return { bands: place(bands, ruler), magnified: tailWidth && scale ? tailWidth / tailWeight / scale : 1 };
}
