import type { Conversation } from "./conversation.ts";
import { buildCorpus } from "./corpus/corpus.ts";
import { type GeneratedText, LITERAL, PIECE_BITS, rings } from "./corpus/rings.ts";

let corpus: { pieces: string[]; index: number }[] | undefined;

function runText(piece: number, count: number): string {
  corpus ??= Object.values(buildCorpus()).flatMap((blocks) =>
    blocks.flat().map((_, index, pieces) => ({ pieces, index })),
  );
  const { pieces, index } = corpus[piece];
  return Array.from({ length: count }, (_, i) => pieces[(index + i) % pieces.length]).join("");
}

/** A row's thinking and text as one string, and its calls, each of which starts at a tool's name. */
function readRow(source: GeneratedText, row: number) {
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

export interface MessageText {
  text: string;
  thinking: string;
  /** `arguments` is JSON. */
  calls: { name: string; arguments: string }[];
  /** True when the words are made up to fill a size, as for a trace. */
  filler: boolean;
}

/** Where a conversation's words come from. They are made only on demand. */
export type TextSource =
  | { type: "none" }
  | { type: "stored"; system: string | null; messages: (Omit<MessageText, "filler"> | null)[] }
  | GeneratedText;

export const filler = (chars: number) => "".padEnd(chars, "[filler] ");
const FILLER_ARGUMENTS = '{"filler":""}'.length;

/** The parts add up to the message's size, unless that is too small even for the names of its calls. */
function fillerMessage(conversation: Conversation, index: number): MessageText {
  const count = conversation.toolCalls[index];
  const thinking = filler(conversation.thinkingChars[index]);
  let left = conversation.chars[index] - thinking.length;
  const calls = Array.from({ length: count }, (_, call) => {
    const name = conversation.tools[conversation.tool[index + 1 + call]] || "tool";
    const room = Math.floor((conversation.argumentChars[index] + call) / count) - name.length - FILLER_ARGUMENTS;
    const json = room < 0 ? "{}" : JSON.stringify({ filler: filler(room) });
    left -= name.length + json.length;
    return { name, arguments: json };
  });
  return { text: filler(left), thinking, calls, filler: true };
}

export function messageText(conversation: Conversation, index: number): MessageText {
  const source = conversation.text;
  if (source.type === "generated") {
    const { words, calls } = readRow(source, index + 1);
    const thinkingChars = conversation.thinkingChars[index];
    return { text: words.slice(thinkingChars), thinking: words.slice(0, thinkingChars), calls, filler: false };
  }
  const stored = source.type === "stored" ? source.messages[index] : null;
  return stored ? { ...stored, filler: false } : fillerMessage(conversation, index);
}

export function systemText(conversation: Conversation): MessageText {
  const source = conversation.text;
  const text = source.type === "generated" ? readRow(source, 0).words : source.type === "stored" ? source.system : null;
  return { text: text ?? filler(conversation.system.chars), thinking: "", calls: [], filler: text === null };
}
