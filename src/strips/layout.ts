// Where things lie in a strip. Length is tokens: nothing is padded or squeezed, and strips that are compared share a ruler.
import { isRange, type Note, type Range, wholeSession } from "../../sim/engine/context.ts";
import type { Live } from "../../sim/engine/live.ts";
import { TOKENS } from "../../sim/engine/measures.ts";
import type { Step } from "../../sim/engine/steps.ts";
import { liveAt, peakOf, type Run } from "../../sim/policy/run.ts";
import { lastWhere } from "../../sim/search.ts";

/** The ruler takes in the whole file, or the window, if that is at most this many times the prompt. */
const FILE_WITHIN = 1.6;
const WINDOW_WITHIN = 1.5;
/** A loupe that magnifies less would only repeat its strip. */
const LEAST_MAGNIFIED = 2;
/** Away from a cut, a loupe shows this share of the ruler. */
const NEWEST_SHARE = 1 / 6;
export const LOUPE_MARGIN = 8;

/** Something in a strip: a stored message by its position, the system prompt, or a note such as the summary. */
export type Item = number | "system" | Note;

type Positions = Pick<Range, "from" | "to">;

export interface Span {
  x0: number;
  x1: number;
}

/** The messages `from` up to `to` of a view, side by side. */
export interface Band extends Span, Positions {
  live: Live;
  /** Pixels a token. */
  scale: number;
}

export interface Block extends Span {
  item: "system" | Note;
  tokens: number;
}

export type Piece = Band | Block;
export const isBand = (piece: Piece): piece is Band => "live" in piece;

export interface Ruler {
  width: number;
  /** So many fill the width. */
  tokens: number;
}

const fileAt = (run: Run, { model, stored }: Step): Live => liveAt(run, { context: wholeSession(model), stored });

/** For prompts alone, at any step of some runs. */
export const rulerOf = (runs: readonly Run[], width: number): Ruler => ({
  width,
  tokens: Math.max(1, ...runs.map(peakOf)),
});

/** For a file and its prompt. Fitted to the "run", it stays the same at every step, so that one sees them grow. */
export function rulerAt(run: Run, step: Step, width: number, fit: "run" | "step"): Ruler {
  const newest = step.stored > 0 ? fileAt(run, step).tokens(step.stored - 1) : 0;
  const here = Math.max(1, newest, liveAt(run, step).promptTokens, step.type === "compaction" ? step.promptBefore : 0);
  const prompt = fit === "run" ? Math.max(here, peakOf(run)) : here;
  const file = fileAt(run, fit === "run" ? run.steps[run.steps.length - 1] : step).promptTokens;
  const within = (tokens: number, times: number): number => (tokens <= times * prompt ? tokens : 0);
  return { width, tokens: Math.max(prompt, within(file, FILE_WITHIN), within(step.model.window, WINDOW_WITHIN)) };
}

function bandAt(x0: number, live: Live, from: number, to: number, scale: number): Band {
  return { live, from, to, scale, x0, x1: x0 + scale * live.sum(TOKENS, from, to) };
}

/** Where a message of a band starts. */
export const xIn = ({ live, from, scale, x0 }: Band, index: number): number =>
  x0 + scale * live.sum(TOKENS, from, index);

export const indexIn = (band: Band, x: number): number =>
  lastWhere(band.from, band.to - 1, (index) => xIn(band, index) <= x);

/** The part of a band that holds the stored positions of a range; `null` if none does. */
export function partOf(band: Band, { from, to }: Positions): Band | null {
  const first = Math.max(band.from, band.live.indexAt(from));
  const end = Math.min(band.to, band.live.indexAt(to));
  return first < end ? bandAt(xIn(band, first), band.live, first, end, band.scale) : null;
}

/** Where the stored positions of a range are drawn; `null` if none of them is. */
export function spanOf(pieces: readonly Piece[], positions: Positions): Span | null {
  const parts = pieces.filter(isBand).flatMap((band) => partOf(band, positions) ?? []);
  return parts.length > 0 ? { x0: parts[0].x0, x1: parts[parts.length - 1].x1 } : null;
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

/** A prompt in the order sent: the system prompt, then messages and notes. */
export function sentLayout(live: Live, { width, tokens: whole }: Ruler): Piece[] {
  const scale = width / whole;
  const pieces: Piece[] = [];
  const end = (): number => pieces.at(-1)?.x1 ?? 0;
  let from = 0;
  const addBlock = (item: Block["item"], tokens: number) =>
    pieces.push({ item, tokens, x0: end(), x1: end() + tokens * scale });
  const addBand = (to: number) => {
    if (to > from) pieces.push(bandAt(end(), live, from, to, scale));
    from = to;
  };
  addBlock("system", live.system.tokens);
  let passed = 0;
  for (const segment of live.context.segments) {
    if (isRange(segment)) passed = segment.to;
    else {
      addBand(live.indexAt(passed));
      addBlock(segment, segment.tokens);
    }
  }
  addBand(live.count);
  return pieces;
}

/** The positions below `stored` that some ranges leave out. */
export function gapsOf(ranges: readonly Positions[], stored: number): Positions[] {
  return [...ranges, { from: stored, to: stored }]
    .map(({ from }, index) => ({ from: ranges[index - 1]?.to ?? 0, to: from }))
    .filter(({ from, to }) => to > from);
}

/** The oldest of the newest messages that hold at most so many tokens together. */
const newestWithin = (live: Live, tokens: number): number =>
  live.count - lastWhere(0, live.count, (count) => live.sum(TOKENS, live.count - count) <= tokens);

/** The session file, or as much of its end as the ruler holds. */
export function storedLayout(run: Run, step: Step, { width, tokens }: Ruler): Band {
  const live = fileAt(run, step);
  const scale = width / tokens;
  const from = newestWithin(live, tokens);
  return bandAt(from > 0 ? width - scale * live.sum(TOKENS, from) : 0, live, from, live.count, scale);
}

/** The end of the file, magnified a whole number of times: from a little before the cut, or else the newest messages. */
export function loupeLayout(file: Band, step: Step, { width, tokens }: Ruler): Band | null {
  const { live, to } = file;
  const walked = step.type === "compaction" ? Math.min(step.firstKeptAt, step.reachedAt ?? to) : to;
  const wanted = walked < to ? 1.3 * live.sum(TOKENS, walked) : NEWEST_SHARE * tokens;
  const from = Math.max(file.from, Math.min(to - 1, newestWithin(live, wanted)));
  const size = file.x1 - xIn(file, from);
  const times = Math.min(Math.floor((width - 2 * LOUPE_MARGIN) / size), walked < to ? 40 : 1 / NEWEST_SHARE);
  if (from >= to || times < LEAST_MAGNIFIED) return null;
  const start = Math.max(LOUPE_MARGIN, Math.min(width - LOUPE_MARGIN - times * size, file.x1 - (times * size) / 2));
  return bandAt(start, live, from, to, times * file.scale);
}
