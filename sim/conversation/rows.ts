import { buildCorpus } from "./corpus/corpus.ts";
import { rings } from "./corpus/rings.ts";
import { type GeneratedText, LITERAL, PIECE_BITS } from "./runs.ts";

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
