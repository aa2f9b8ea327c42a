import type { Reason } from "../engine/policy.ts";
import type { Quote } from "../policy/parts.ts";
import type { TrimRequest, Verdict } from "../policy/trimmer/caller.ts";
import type { Summarize } from "../policy/trimmer/history.ts";
import type { OwnCheck, OwnCutRequest, OwnLive } from "./api.ts";

export type ContentBlock =
  | { type: "text"; text: string }
  | { type: "thinking"; thinking: string }
  | { type: "toolCall"; id: string; name: string; arguments: object };

/** A message in Pi's shape. A stored one crosses with its `position` in place of its content, which is fetched when read. */
export interface PiMessage {
  role: string;
  timestamp?: number;
  position?: number;
  content?: string | ContentBlock[];
  [field: string]: unknown;
}

export interface PiEntry {
  type: string;
  id: string;
  parentId: string | null;
  message?: PiMessage;
  [field: string]: unknown;
}

export interface PiModel {
  id: string;
  name: string;
  provider: string;
  contextWindow: number;
  maxTokens: number;
}

export interface HookFacts {
  reason: Reason;
  customInstructions?: string;
  willRetry: boolean;
  model: PiModel;
  preparation: { firstKeptEntryId: string; isSplitTurn: boolean; tokensBefore: number; settings: object };
}

/**
 * How the code is run. It starts as an extension, and is run afresh in a later mode once it shows that it needs one.
 * A trimmer is lent frozen messages, since copying them for each request is slow here, until it tries to change one.
 */
export type Mode = "extension" | "trimmer" | "changing-trimmer";

/** What the code turned out to hold. */
export interface Offer {
  /** If so, the code has been called as an extension, and must be started afresh as what it is. */
  isTrimmer: boolean;
  hasHook: boolean;
  trigger: { explains: boolean; hasThreshold: boolean; idleSeconds?: unknown } | null;
  cut: { hasRule: boolean } | null;
  /** The names that each of these holds. */
  names: Record<"exports" | "trigger" | "cut", string[]>;
}

export type CheckFacts = Omit<OwnCheck, "live" | "quote">;
export type CutFacts = Omit<OwnCutRequest, "live">;
/** While `version` stays the same, messages are only added, so earlier answers about them still hold. */
export type LiveFacts = { count: number; version: number };
export type LiveQuestion = Exclude<keyof OwnLive, "count">;

/** What the host may call in the sandbox. The code's answers are `unknown` until they are checked. */
export interface Entries {
  start(mode: Mode): Promise<Offer>;
  trim(request: TrimRequest): Promise<Verdict>;
  beforeCompact(facts: HookFacts): Promise<unknown>;
  fires(facts: CheckFacts, live: LiveFacts): unknown;
  explain(facts: CheckFacts, live: LiveFacts): unknown;
  threshold(window: number): unknown;
  find(facts: CutFacts, live: LiveFacts): unknown;
  rule(window: number): unknown;
}

/** What the sandbox may call in the host. */
export interface Services {
  print(line: string): void;
  remark(text: string): void;
  ignoreEvent(name: string): void;
  now(): number;
  ask(question: LiveQuestion, index?: number): unknown;
  quote(): Quote | null;
  summarize: Summarize;
  content(position: number): ContentBlock[];
  messages(list: "messagesToSummarize" | "turnPrefixMessages"): PiMessage[];
  previousSummary(): string | undefined;
  fileOps(): Record<"read" | "written" | "edited", string[]>;
  /** Some of the entries that have not crossed yet, and the id of the session's newest. */
  newEntries(): { entries: PiEntry[]; leaf: string | null };
  findModel(provider: string, id: string): PiModel;
  complete(modelId: string, prompt: string, maxTokens?: number): PiMessage;
}
