import { buildCorpus } from "./corpus/corpus.ts";
import { rings } from "./corpus/rings.ts";

/** The recipe of a generated conversation's text: a few numbers a message. */
export interface GeneratedText {
  type: "generated";
  /** Each is a piece of the corpus and how many pieces follow from it, or `LITERAL` and an index into `literals`. */
  runs: Uint32Array;
  /** Where each row's runs start. Row 0 is the system prompt and row `i + 1` is message `i`. */
  rowStarts: Int32Array;
  literals: string[];
}

const PIECE_BITS = 11;
export const LITERAL = (1 << PIECE_BITS) - 1;

export const packRun = (piece: number, count: number) => (count << PIECE_BITS) | piece;

let corpus: { pieces: string[]; index: number }[] | undefined;

function runText(piece: number, count: number): string {
  corpus ??= Object.values(buildCorpus()).flatMap((blocks) =>
    blocks.flat().map((_, index, pieces) => ({ pieces, index })),
  );
  const { pieces, index } = corpus[piece];
  return Array.from({ length: count }, (_, i) => pieces[(index + i) % pieces.length]).join("");
}

/** A row's thinking and text as one string, and its calls, each of which starts at a tool's name. */
export function readRow(source: GeneratedText, row: number) {
  let words = "";
  const calls: { name: string; arguments: string }[] = [];
  for (const run of source.runs.subarray(source.rowStarts[row], source.rowStarts[row + 1])) {
    const piece = run & LITERAL;
    const count = run >>> PIECE_BITS;
    const text = piece === LITERAL ? source.literals[count] : runText(piece, count);
    if (piece < rings.toolName.first + rings.toolName.length) calls.push({ name: text, arguments: "" });
    else if (calls.length > 0) calls[calls.length - 1].arguments += text;
    else words += text;
  }
  return { words, calls };
}
