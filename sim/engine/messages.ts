import type { Conversation } from "../conversation/conversation.ts";

/** Where a stored message came from. */
export const Origin = { Conversation: 0, RereadCall: 1, RereadResult: 2, FailedAttempt: 3 } as const;
export type Origin = (typeof Origin)[keyof typeof Origin];

/** How an agent cuts tool results as they arrive, before it stores them. */
export interface Cap {
  /** Caps with the same key cut alike, so their runs share a tape. */
  readonly key?: string;
  /** The characters kept of a conversation's result. */
  onArrival(conversation: Conversation, message: number): number;
  /** The share of what is kept that comes from the start; the rest comes from the end. */
  headShare(tool: string): number;
}

export const NO_CAP: Cap = {
  key: "none",
  onArrival: (conversation, message) => conversation.chars[message],
  headShare: () => 1,
};

/** Messages as an agent stores them, in columns. A tape has all that might be stored, and a session those that were. */
export abstract class Messages {
  abstract readonly length: number;
  /** The index in the conversation of the message, or of the one that an inserted message stands for. */
  abstract readonly source: Int32Array;
  abstract readonly origin: Uint8Array;
  abstract readonly kind: Uint8Array;
  /** As it arrived: after any cap, and in the tokens of the model then in use. */
  abstract readonly chars: Int32Array;
  abstract readonly tokens: Int32Array;

  constructor(
    readonly conversation: Conversation,
    readonly cap: Cap,
  ) {}

  /** The conversation index of a message; `null` for an inserted one. */
  messageAt(position: number): number | null {
    return this.origin[position] === Origin.Conversation ? this.source[position] : null;
  }

  toolAt(position: number): string {
    return this.conversation.tools[this.conversation.tool[this.source[position]]];
  }
}

/** The column itself if it has room for `length` elements, or else a copy with room for `spare` more. */
export function withRoom<Column extends Uint8Array | Int32Array | Float64Array>(
  column: Column,
  length: number,
  spare: number,
): Column {
  if (column.length >= length) return column;
  const larger = new (column.constructor as new (length: number) => Column)(length + spare);
  larger.set(column);
  return larger;
}
