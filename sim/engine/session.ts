import { isResult } from "../conversation/conversation.ts";
import type { Context, Form, Note } from "./context.ts";
import { Messages, withRoom } from "./messages.ts";
import type { Tape } from "./tape.ts";

export interface CompactionEntry {
  type: "compaction";
  stored: number;
  before: Context;
  context: Context;
  /** The summary that it wrote. */
  summary: Note | null;
  /** The stored position of the first message kept. */
  firstKeptAt: number;
  tokensBefore: number;
  afterRequests: number;
  fromHook: boolean;
}

/** A stored entry that is not a message. It was stored when the session held `stored` messages. */
export type Mark =
  | CompactionEntry
  | { type: "hidden-attempt"; stored: number }
  /** The next entry's parent is the message at position `parent`, not the entry before it. */
  | { type: "branch"; stored: number; parent: number };

/** The session file, as everyone but the engine sees it. */
export type Session = Readonly<Omit<SessionFile, "append" | "marks" | "forms">> & {
  readonly marks: readonly Mark[];
  readonly forms: ReadonlyMap<string, Form>;
};

/** A stored message's text and calls, as one string. */
export type WordsAt = (session: Session, position: number) => string;

export function missingWords(): never {
  throw new Error("This policy writes text, so its setup needs `words`: make it with setupOf().");
}

/** The last of some rising starts that is at or before a place. Most places asked for are near the end. */
function lastStarted(starts: readonly number[], place: number): number {
  let found = starts.length - 1;
  let stride = 1;
  for (; found > 0 && starts[found] > place; stride *= 2) found = Math.max(0, found - stride);
  for (stride >>= 2; stride > 0; stride >>= 1)
    if (found + stride < starts.length && starts[found + stride] <= place) found += stride;
  return found;
}

type Columns = { -readonly [Name in "source" | "origin" | "kind" | "chars" | "tokens"]: Messages[Name] };

/**
 * The session file. It only grows: a message is known by its position here for ever.
 * It is a list of pieces of the tape, so storing a thousand messages costs as little as storing one.
 * Marks are kept beside the messages, so that a context stays a few unbroken ranges of positions.
 */
export class SessionFile extends Messages {
  length = 0;
  /** How many of the messages are not the conversation's. */
  inserted = 0;
  readonly marks: Mark[] = [];
  /** The forms in which its messages have been sent, by name. */
  readonly forms = new Map<string, Form>();
  /** For each piece: its first position, and the row of the tape that is stored there. The first may be empty. */
  readonly starts = [0];
  readonly firstRows = [0];
  /** For each piece: the tape of the model that it arrived under. */
  private readonly tapes: Tape[];
  /** The pieces that are the conversation's own messages, and the first of each. */
  private readonly ownPieces = [0];
  private readonly ownFirsts = [0];
  private lastFound = 0;
  private copy: Columns | null = null;
  private copied = 0;

  constructor(
    readonly tape: Tape,
    /** Needed only where a policy writes text of its own, to compare that with. */
    readonly wordsAt: WordsAt = missingWords,
  ) {
    super(tape.conversation, tape.cap);
    this.tapes = [tape];
  }

  /** Stores the rows `from` up to `to`, which are all the conversation's or all inserted. */
  append(tape: Tape, from: number, to: number): void {
    const last = this.starts.length - 1;
    const isOwn = from < this.conversation.length;
    const follows = from === this.firstRows[last] + this.length - this.starts[last] && tape === this.tapes[last];
    if (!follows || !isOwn) {
      this.starts.push(this.length);
      this.firstRows.push(from);
      this.tapes.push(tape);
      if (isOwn) {
        this.ownPieces.push(last + 1);
        this.ownFirsts.push(from);
      } else this.inserted += to - from;
    }
    this.length += to - from;
  }

  /** The piece that holds a position; the last one for the position that comes next. */
  pieceAt(position: number): number {
    const { starts, lastFound } = this;
    const last = starts.length - 1;
    if (position >= starts[last]) return last;
    if (position >= starts[lastFound] && position < starts[lastFound + 1]) return lastFound;
    this.lastFound = lastStarted(starts, position);
    return this.lastFound;
  }

  rowAt(position: number): number {
    const piece = this.pieceAt(position);
    return this.firstRows[piece] + position - this.starts[piece];
  }

  kindAt(position: number): number {
    return this.tape.rows.kind[this.rowAt(position)];
  }

  charsAt(position: number): number {
    return this.tape.rows.chars[this.rowAt(position)];
  }

  override messageAt(position: number): number | null {
    const row = this.rowAt(position);
    return row < this.conversation.length ? row : null;
  }

  override toolAt(position: number): string {
    return this.tape.toolAt(this.rowAt(position));
  }

  /** The position of the first stored message of the conversation from `message` on; `length` if there is none. */
  positionFrom(message: number): number {
    const own = lastStarted(this.ownFirsts, message);
    const piece = this.ownPieces[own];
    const position = this.starts[piece] + message - this.firstRows[piece];
    if (position < this.#endOf(piece)) return position;
    return own + 1 < this.ownPieces.length ? this.starts[this.ownPieces[own + 1]] : this.length;
  }

  /** The conversation's message at a position, or else the one after the last that is stored before it. */
  messageFrom(position: number): number {
    let piece = this.pieceAt(position);
    while (this.firstRows[piece] >= this.conversation.length && piece > 0) piece--;
    return this.firstRows[piece] + Math.min(position, this.#endOf(piece)) - this.starts[piece];
  }

  /** The position of the last one at or before `message`, whose own turn may have failed. */
  positionUpTo(message: number): number | null {
    const piece = this.ownPieces[lastStarted(this.ownFirsts, message)];
    const position = Math.min(this.starts[piece] + message - this.firstRows[piece], this.#endOf(piece) - 1);
    return position < 0 ? null : position;
  }

  /** `null` for a message that has not come yet, or that a failed turn skipped. */
  positionOf(message: number): number | null {
    const piece = this.ownPieces[lastStarted(this.ownFirsts, message)];
    const position = this.starts[piece] + message - this.firstRows[piece];
    return position < this.#endOf(piece) ? position : null;
  }

  /** The position after the results that follow a message. */
  endOfResults(position: number): number {
    let end = position + 1;
    while (end < this.length && isResult(this.kindAt(end))) end++;
    return end;
  }

  // For code that reads every message. The columns are copied out of the tape only when they are asked for.
  get source(): Int32Array {
    return this.#columns().source;
  }
  get origin(): Uint8Array {
    return this.#columns().origin;
  }
  get kind(): Uint8Array {
    return this.#columns().kind;
  }
  get chars(): Int32Array {
    return this.#columns().chars;
  }
  get tokens(): Int32Array {
    return this.#columns().tokens;
  }

  #endOf(piece: number): number {
    return piece + 1 < this.starts.length ? this.starts[piece + 1] : this.length;
  }

  #columns(): Columns {
    return this.copy && this.copied === this.length ? this.copy : this.#copyOut();
  }

  #copyOut(): Columns {
    const { length } = this;
    const [bytes, numbers] = [NO_BYTES, NO_NUMBERS];
    this.copy ??= { source: numbers, origin: bytes, kind: bytes, chars: numbers, tokens: numbers };
    const { copy } = this;
    if (copy.kind.length <= length) {
      const spare = Math.max(this.conversation.length - length, 0) + (length >> 2);
      for (const name of ["source", "chars", "tokens"] as const) copy[name] = withRoom(copy[name], length + 1, spare);
      for (const name of ["origin", "kind"] as const) copy[name] = withRoom(copy[name], length + 1, spare);
    }
    for (let position = this.copied; position < length; position++) {
      const tape = this.tapes[this.pieceAt(position)];
      const row = this.rowAt(position);
      copy.source[position] = tape.source[row];
      copy.origin[position] = tape.origin[row];
      copy.kind[position] = tape.kind[row];
      copy.chars[position] = tape.chars[row];
      copy.tokens[position] = tape.tokens[row];
    }
    this.copied = length;
    return copy;
  }
}

const NO_BYTES = new Uint8Array(0);
const NO_NUMBERS = new Int32Array(0);
