import type { Sort } from "./corpus.ts";
import counts from "./counts.generated.json" with { type: "json" };

/** The sizes of one sort's pieces, without their text. A run that passes the last piece goes on with the first. */
export interface Ring {
  /** The number of its first piece in the whole corpus. */
  first: number;
  length: number;
  blockStarts: Int32Array;
  /** Prefix sums. */
  chars: Int32Array;
  tokens: Int32Array;
  newlines: Int32Array;
  extraBytes: Int32Array;
}

function prefixSums(sizes: number[]): Int32Array {
  const sums = new Int32Array(sizes.length + 1);
  for (let i = 0; i < sizes.length; i++) sums[i + 1] = sums[i] + sizes[i];
  return sums;
}

function readRings(): Record<Sort, Ring> {
  let first = 0;
  const entries = Object.entries(counts).map(([sort, arrays]) => {
    const [blockStarts, chars, tokens, newlines, extraBytes] = arrays.map(prefixSums);
    const length = chars.length - 1;
    const ring = { first, length, blockStarts: blockStarts.slice(0, -1), chars, tokens, newlines, extraBytes };
    first += length;
    return [sort, ring];
  });
  return Object.fromEntries(entries);
}

export const rings = readRings();

export function blockStart(ring: Ring, block: number): number {
  return ring.blockStarts[block % ring.blockStarts.length];
}

/** The size of a run, in whichever of a ring's prefix sums is given. */
export function runSize(sums: Int32Array, start: number, count: number): number {
  const length = sums.length - 1;
  const end = start + count;
  if (end <= length) return sums[end] - sums[start];
  return Math.floor(end / length) * sums[length] + sums[end % length] - sums[start];
}

/** The most pieces from `start` that fit in `size`. */
export function piecesWithin(sums: Int32Array, start: number, size: number): number {
  const length = sums.length - 1;
  const reach = sums[start] + Math.max(0, Math.floor(size));
  const laps = Math.floor(reach / sums[length]);
  const rest = reach - laps * sums[length];
  let low = 0;
  let high = length;
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (sums[middle] <= rest) low = middle;
    else high = middle;
  }
  return laps * length + low - start;
}

/** The number of pieces from `start` whose length is nearest to `chars`; at least one. */
export function piecesNear(ring: Ring, start: number, chars: number): number {
  const count = piecesWithin(ring.chars, start, chars);
  if (count === 0) return 1;
  const halfway = (runSize(ring.chars, start, count) + runSize(ring.chars, start, count + 1)) / 2;
  return chars > halfway ? count + 1 : count;
}

/** The recipe of a generated conversation's text: a few numbers a message. */
export interface GeneratedText {
  type: "generated";
  /** Each is a piece of the corpus and how many pieces follow from it, or `LITERAL` and an index into `literals`. */
  runs: Uint32Array;
  /** Where each row's runs start. Row 0 is the system prompt and row `i + 1` is message `i`. */
  rowStarts: Int32Array;
  literals: string[];
}

export const PIECE_BITS = 11;
export const LITERAL = (1 << PIECE_BITS) - 1;

export const packRun = (piece: number, count: number) => (count << PIECE_BITS) | piece;
