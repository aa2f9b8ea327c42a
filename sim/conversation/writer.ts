import {
  type Conversation,
  emptyColumns,
  type Fact,
  type FactCategory,
  type Kind,
  type MessageColumns,
  type Size,
  withColumns,
} from "./conversation.ts";
import { PHRASES, TOOLS } from "./corpus/phrases.ts";
import { blockStart, LITERAL, packRun, piecesNear, piecesWithin, type Ring, rings, runSize } from "./corpus/rings.ts";
import { countExtraBytes, countNewlines } from "./estimate.ts";

export const Phrase = Object.fromEntries(Object.keys(PHRASES).map((name, index) => [name, index])) as Record<
  keyof typeof PHRASES,
  number
>;

const USUAL_RUNS_A_MESSAGE = 5;

/** Writes the system prompt and then each message (thinking, text, calls), keeping sizes and a recipe but no text. */
export class Writer {
  readonly columns: MessageColumns;
  readonly files = [""];
  /** The message being written. */
  index = 0;
  /** Its size so far. */
  chars = 0;
  tokens = 0;
  private newlines = 0;
  private extraBytes = 0;
  private system: Size | null = null;
  private runs: Uint32Array;
  private runCount = 0;
  private readonly rowStarts: Int32Array;
  private readonly literals: string[] = [];
  private readonly facts: Fact[] = [];
  private readonly fileNumbers = new Map<string, number>();

  constructor(length: number) {
    this.columns = emptyColumns(length);
    this.rowStarts = new Int32Array(length + 2);
    this.runs = new Uint32Array((length + 2) * USUAL_RUNS_A_MESSAGE);
  }

  run(ring: Ring, start: number, count = 1): void {
    this.push(packRun(ring.first + start, count));
    this.chars += runSize(ring.chars, start, count);
    this.tokens += runSize(ring.tokens, start, count);
    this.newlines += runSize(ring.newlines, start, count);
    this.extraBytes += runSize(ring.extraBytes, start, count);
  }

  phrase(phrase: number): void {
    this.run(rings.phrase, phrase);
  }

  /** Whole pieces from the start of a block, as near to `chars` as they come. */
  about(ring: Ring, block: number, chars: number): void {
    const start = blockStart(ring, block);
    this.run(ring, start, piecesNear(ring, start, chars));
  }

  /** Adds exactly `size`: whole pieces, then dots for what is left. */
  exactly(ring: Ring, block: number, unit: keyof Size, size: number): void {
    const target = this[unit] + size;
    const start = blockStart(ring, block);
    this.run(ring, start, piecesWithin(ring[unit], start, size));
    for (const filler of [rings.dot, rings.space])
      this.run(filler, 0, piecesWithin(filler[unit], 0, target - this[unit]));
  }

  literal(text: string, tokens: number): void {
    this.push(packRun(LITERAL, this.literals.push(text) - 1));
    this.chars += text.length;
    this.tokens += tokens;
    this.newlines += countNewlines(text);
    this.extraBytes += countExtraBytes(text);
  }

  /** Notes a fact whose text is about to be written, `offset` characters from here. */
  fact(category: FactCategory, text: string, offset = 0): void {
    const thinking = this.system ? this.columns.thinkingChars[this.index] : 0;
    const end = this.chars - thinking + offset + text.length;
    this.facts.push({ category, text, message: this.system ? this.index : null, end });
  }

  fileNumber(path: string): number {
    const number = this.fileNumbers.get(path) ?? this.files.push(path) - 1;
    this.fileNumbers.set(path, number);
    return number;
  }

  endThinking(): void {
    this.columns.thinkingChars[this.index] = this.chars;
    this.columns.thinkingTokens[this.index] = this.tokens;
  }

  /** Takes the size that the message had before its first call. */
  endCalls(calls: number, charsBefore: number, tokensBefore: number): void {
    this.columns.toolCalls[this.index] = calls;
    this.columns.argumentChars[this.index] = this.chars - charsBefore;
    this.columns.argumentTokens[this.index] = this.tokens - tokensBefore;
  }

  endSystem(): void {
    this.system = { chars: this.chars, tokens: this.tokens };
    this.endRow();
  }

  endMessage(kind: Kind, seconds: number): void {
    const { columns, index } = this;
    columns.kind[index] = kind;
    columns.chars[index] = this.chars;
    columns.tokens[index] = this.tokens;
    columns.lines[index] = this.newlines + 1;
    columns.bytes[index] = this.chars + this.extraBytes;
    columns.seconds[index] = seconds;
    this.index++;
    this.endRow();
  }

  /** The size of what `write` adds, which is then taken back. It must not note facts. */
  measure(write: () => void): Size {
    const { chars, tokens, newlines, extraBytes, runCount } = this;
    const literals = this.literals.length;
    write();
    const size = { chars: this.chars - chars, tokens: this.tokens - tokens };
    Object.assign(this, { chars, tokens, newlines, extraBytes, runCount });
    this.literals.length = literals;
    return size;
  }

  finish(): Conversation {
    return withColumns(this.columns, {
      length: this.index,
      system: this.system ?? { chars: 0, tokens: 0 },
      recorded: false,
      tools: [...TOOLS],
      files: this.files,
      facts: this.facts,
      events: [],
      text: {
        type: "generated",
        runs: this.runs.subarray(0, this.runCount),
        rowStarts: this.rowStarts,
        literals: this.literals,
      },
    });
  }

  private push(run: number): void {
    if (this.runCount === this.runs.length) {
      const grown = new Uint32Array(Math.ceil(this.runCount * 1.5));
      grown.set(this.runs);
      this.runs = grown;
    }
    this.runs[this.runCount++] = run;
  }

  private endRow(): void {
    this.rowStarts[this.index + 1] = this.runCount;
    this.chars = this.tokens = this.newlines = this.extraBytes = 0;
  }
}
