import { formatCount } from "../format.ts";
import { InputError } from "../input-error.ts";
import type { Recording } from "./recording.ts";
import type { TextSource } from "./text.ts";

export const MAX_MESSAGES = 1_000_000;

export const Role = { User: 0, Assistant: 1, ToolResult: 2 } as const;
export type Role = (typeof Role)[keyof typeof Role];
export const ROLE_NAMES = ["user", "assistant", "toolResult"] as const;
export type RoleName = (typeof ROLE_NAMES)[number];

/** What a message holds. Kinds are grouped by role, which only the predicates below rely on. */
export const Kind = {
  Typed: 0,
  Pasted: 1,
  /** In the user's role but not typed: a `!` command's output, a reminder, a branch summary. */
  Injected: 2,
  Answer: 3,
  /** Stored without a billed request: an aborted answer, or the empty one that a rejected retry leaves. */
  Aborted: 4,
  FileRead: 5,
  /** The result of an edit, which needs the file's contents in the context. */
  FileEdit: 6,
  /** The result of writing a whole file, which puts its contents in the context. */
  FileWrite: 7,
  Log: 8,
  Output: 9,
} as const;
export type Kind = (typeof Kind)[keyof typeof Kind];

/** In the user's role, whoever wrote it. */
export const isUser = (kind: number): boolean => kind <= Kind.Injected;
/** A user message that someone typed or pasted. */
export const isTyped = (kind: number): boolean => kind <= Kind.Pasted;
export const isAssistant = (kind: number): boolean => kind === Kind.Answer || kind === Kind.Aborted;
export const isResult = (kind: number): boolean => kind >= Kind.FileRead;

export function roleOf(kind: number): Role {
  return isResult(kind) ? Role.ToolResult : isAssistant(kind) ? Role.Assistant : Role.User;
}

export interface Size {
  /** What an agent's estimator sees. */
  chars: number;
  tokens: number;
}

/** One array a field, indexed by message, because a run reads millions of messages a second. */
export interface MessageColumns {
  kind: Uint8Array;
  /** Text, thinking, and each call's name and JSON arguments. A result's size is the size before any policy caps it. */
  chars: Int32Array;
  tokens: Int32Array;
  /** Parts of `chars` and `tokens`; the rest is visible text. */
  thinkingChars: Int32Array;
  thinkingTokens: Int32Array;
  argumentChars: Int32Array;
  argumentTokens: Int32Array;
  /** Billed output where a log says it differs from what stays in the context; 0 means the same as `tokens`. */
  outputTokens: Int32Array;
  /** For caps counted in lines or UTF-8 bytes; 0 means unknown. */
  lines: Int32Array;
  bytes: Int32Array;
  /** The results that directly follow an answer belong to its calls, in order. */
  toolCalls: Uint16Array;
  /** On a result: an index into `tools` and one into `files`. Index 0 is "" and means none. */
  tool: Uint16Array;
  file: Int32Array;
  /** Time from the message before until this one is complete. */
  seconds: Float64Array;
}

export const FACT_CATEGORIES = ["goal", "constraint", "progress", "decision", "next-step", "context"] as const;
export type FactCategory = (typeof FACT_CATEGORIES)[number];

/** A sentence planted in a message, to follow what compaction forgets. */
export interface Fact {
  category: FactCategory;
  text: string;
  /** `null` for a rule pinned in the system prompt. */
  message: number | null;
  /** Where the sentence ends in the message's text: a cut before this loses it. */
  end: number;
}

/** Something that happens once message `after` is complete, and its tool results if it has any. */
export type ConversationEvent = { after: number } & (
  | { type: "compact"; instructions?: string }
  | { type: "model"; model: string }
  /** A change of settings, such as the thinking level, leaves the system prompt cached. */
  | { type: "cache-reset"; keepsSystem?: boolean }
  /** Idle time, on top of any that the conversation has there. */
  | { type: "pause"; seconds: number }
  /** The session goes back to message `to` and continues from there. */
  | { type: "branch"; to: number }
);

/** Plain data, so that it can be posted to a worker. It never depends on the policy. */
export interface Conversation extends MessageColumns {
  length: number;
  system: Size;
  /**
   * A recorded conversation (a log or a trace) holds the provider's own counts, and results that an agent has already
   * capped. Otherwise tokens are js-tiktoken's, and the model's scale and framing go on top.
   */
  recorded: boolean;
  tools: string[];
  files: string[];
  /** Both in message order. */
  facts: Fact[];
  events: ConversationEvent[];
  text: TextSource;
  recording?: Recording;
}

export function refuseTooManyMessages(length: number): void {
  if (length > MAX_MESSAGES) {
    throw new InputError(`This conversation has more than ${formatCount(MAX_MESSAGES)} messages, which is the limit.`);
  }
}

/** The columns go last: V8 gives an object that starts with a spread a shape of its own, and many shapes slow the engine. */
export function withColumns(columns: MessageColumns, rest: Omit<Conversation, keyof MessageColumns>): Conversation {
  const { length, system, recorded, tools, files, facts, events, text } = rest;
  return { length, system, recorded, tools, files, facts, events, text, ...columns };
}

export function emptyColumns(capacity: number): MessageColumns {
  return {
    kind: new Uint8Array(capacity),
    chars: new Int32Array(capacity),
    tokens: new Int32Array(capacity),
    thinkingChars: new Int32Array(capacity),
    thinkingTokens: new Int32Array(capacity),
    argumentChars: new Int32Array(capacity),
    argumentTokens: new Int32Array(capacity),
    outputTokens: new Int32Array(capacity),
    lines: new Int32Array(capacity),
    bytes: new Int32Array(capacity),
    toolCalls: new Uint16Array(capacity),
    tool: new Uint16Array(capacity),
    file: new Int32Array(capacity),
    seconds: new Float64Array(capacity),
  };
}

/** The message with which an event happens: `after`, or the last of its tool results. */
export function placeOf({ kind, length }: Conversation, after: number): number {
  let place = after;
  while (place + 1 < length && isResult(kind[place + 1])) place++;
  return place;
}
