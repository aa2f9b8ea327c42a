import type { Conversation } from "../conversation/conversation.ts";
import type { Arena } from "./arena.ts";
import type { Compaction } from "./run.ts";

/** Where a stored message came from. */
export const Origin = { Conversation: 0, RereadCall: 1, RereadResult: 2, FailedRetry: 3 } as const;
export type Origin = (typeof Origin)[keyof typeof Origin];

/** A stored entry that is not a message. It was stored when the session held `stored` messages. */
export type Mark =
  | Compaction
  | { type: "hidden-attempt"; stored: number }
  /** The next entry's parent is the message at position `parent`, not the entry before it. */
  | { type: "branch"; stored: number; parent: number };

/**
 * The session file. It only grows: a message is known by its position here for ever.
 * Marks are kept beside the messages, so that a context stays a few unbroken ranges of positions.
 */
export class Session {
  length = 0;
  /** The index in the conversation of the message, or of the one that an inserted message stands for. */
  source: Int32Array;
  origin: Uint8Array;
  kind: Uint8Array;
  /** As it arrived: after any cap, and in the model's own tokens. */
  chars: Int32Array;
  tokens: Int32Array;
  /** The cache lookback positions of all messages up to and including this one. */
  lookback: Int32Array;
  readonly marks: Mark[] = [];
  /** How many of the messages are not the conversation's. */
  inserted = 0;
  private readonly hiddenBefore = new Set<number>();

  constructor(
    readonly conversation: Conversation,
    readonly arena: Arena,
  ) {
    const capacity = conversation.length + 1;
    this.source = arena.take(Int32Array, capacity);
    this.origin = arena.take(Uint8Array, capacity);
    this.kind = arena.take(Uint8Array, capacity);
    this.chars = arena.take(Int32Array, capacity);
    this.tokens = arena.take(Int32Array, capacity);
    this.lookback = arena.take(Int32Array, capacity);
  }

  append(source: number, origin: Origin, kind: number, chars: number, tokens: number): void {
    const position = this.length++;
    if (position === this.kind.length) this.grow();
    this.source[position] = source;
    if (origin !== Origin.Conversation) {
      this.origin[position] = origin;
      this.inserted++;
    }
    this.kind[position] = kind;
    this.chars[position] = chars;
    this.tokens[position] = tokens;
  }

  mark(mark: Mark): void {
    this.marks.push(mark);
    if (mark.type === "hidden-attempt") this.hiddenBefore.add(mark.stored);
    else this.hiddenBefore.delete(mark.stored);
  }

  /** The conversation index of a stored message; `null` for an inserted one. */
  messageAt(position: number): number | null {
    return this.origin[position] === Origin.Conversation ? this.source[position] : null;
  }

  /** The last stored conversation message at or before `message`; later ones may be lost to a failed span. */
  positionOf(message: number): number | null {
    for (let position = this.length - 1; position >= 0; position--) {
      if (this.origin[position] === Origin.Conversation && this.source[position] <= message) return position;
    }
    return null;
  }

  toolAt(position: number): string {
    return this.conversation.tools[this.conversation.tool[this.source[position]]];
  }

  followsHiddenAttempt(position: number): boolean {
    return this.hiddenBefore.has(position);
  }

  get endsWithCompaction(): boolean {
    const last = this.marks.at(-1);
    return last?.type === "compaction" && last.stored === this.length;
  }

  private grow(): void {
    const grown = <Column extends Int32Array | Uint8Array>(old: Column, larger: Column): Column => {
      larger.set(old);
      return larger;
    };
    const capacity = this.length * 2;
    this.source = grown(this.source, this.arena.take(Int32Array, capacity));
    this.origin = grown(this.origin, this.arena.take(Uint8Array, capacity));
    this.kind = grown(this.kind, this.arena.take(Uint8Array, capacity));
    this.chars = grown(this.chars, this.arena.take(Int32Array, capacity));
    this.tokens = grown(this.tokens, this.arena.take(Int32Array, capacity));
    this.lookback = grown(this.lookback, this.arena.take(Int32Array, capacity));
  }
}
