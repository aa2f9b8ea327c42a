import type { Conversation } from "../conversation/conversation.ts";
import { isResult } from "../conversation/conversation.ts";
import type { Arena } from "./arena.ts";
import type { Context, Form, Note } from "./context.ts";

/** Where a stored message came from. */
export const Origin = { Conversation: 0, RereadCall: 1, RereadResult: 2, FailedAttempt: 3 } as const;
export type Origin = (typeof Origin)[keyof typeof Origin];

/** How an agent cuts tool results as they arrive, before it stores them. */
export interface Cap {
  /** The characters kept of a conversation's result. */
  onArrival(conversation: Conversation, message: number): number;
  /** The share of what is kept that comes from the start; the rest comes from the end. */
  headShare(tool: string): number;
}

export const NO_CAP: Cap = { onArrival: (conversation, message) => conversation.chars[message], headShare: () => 1 };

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

/**
 * The session file. It only grows: a message is known by its position here for ever.
 * Marks are kept beside the messages, so that a context stays a few unbroken ranges of positions.
 */
export class SessionFile {
  length = 0;
  /** The index in the conversation of the message, or of the one that an inserted message stands for. */
  source: Int32Array;
  origin: Uint8Array;
  kind: Uint8Array;
  /** As it arrived: after any cap, and in the tokens of the model then in use. */
  chars: Int32Array;
  tokens: Int32Array;
  readonly marks: Mark[] = [];
  /** The forms in which its messages have been sent, by name. */
  readonly forms = new Map<string, Form>();
  /** How many of the messages are not the conversation's. */
  inserted = 0;

  constructor(
    readonly conversation: Conversation,
    readonly cap: Cap,
    readonly arena: Arena,
    /** Needed only where a policy writes text of its own, to compare that with. */
    readonly wordsAt: WordsAt = missingWords,
  ) {
    const capacity = conversation.length + 1;
    this.source = arena.take(Int32Array, capacity);
    this.origin = arena.take(Uint8Array, capacity);
    this.kind = arena.take(Uint8Array, capacity);
    this.chars = arena.take(Int32Array, capacity);
    this.tokens = arena.take(Int32Array, capacity);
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

  /** The conversation index of a stored message; `null` for an inserted one. */
  messageAt(position: number): number | null {
    return this.origin[position] === Origin.Conversation ? this.source[position] : null;
  }

  /** The last stored conversation message at or before `message`; later ones may be lost to a failed turn. */
  positionOf(message: number): number | null {
    for (let position = this.length - 1; position >= 0; position--) {
      if (this.origin[position] === Origin.Conversation && this.source[position] <= message) return position;
    }
    return null;
  }

  toolAt(position: number): string {
    return this.conversation.tools[this.conversation.tool[this.source[position]]];
  }

  /** The position after the results that follow a message. */
  endOfResults(position: number): number {
    let end = position + 1;
    while (end < this.length && isResult(this.kind[end])) end++;
    return end;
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
  }
}
