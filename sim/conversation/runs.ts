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
