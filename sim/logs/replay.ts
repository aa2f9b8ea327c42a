import type { Conversation } from "../conversation/conversation.ts";

const LOG_FORMATS = ["pi", "claude-code", "codex", "openai", "anthropic", "trace"] as const;
export type LogFormat = (typeof LOG_FORMATS)[number];

export interface Usage {
  /** Uncached input. With the two cache counts it adds up to the prompt. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

/** What the whole file recorded, abandoned branches included and sidechains not. */
export interface LogTotals {
  format: LogFormat;
  requests: number;
  compactions: number;
  peakPromptTokens: number;
  usage: Usage;
  skippedLines: number;
}

export interface SkippedLine {
  /** Counted from 1. */
  line: number;
  reason: string;
}

/** What the provider billed for one answer of the conversation. */
export interface RecordedRequest extends Usage {
  message: number;
  /** Seconds from the start of the conversation. */
  start: number;
  model: string | null;
  /** In USD, where the log has it. */
  cost: number | null;
  /** The part of `cacheWrite` kept for an hour, where the log has it. */
  cacheWrite1h: number | null;
  /** Each of these happened since the request before. */
  modelChanged: boolean;
  thinkingChanged: boolean;
  /** A microcompaction or a context edit. */
  contextEdited: boolean;
}

export const RECORDED_REASONS = ["threshold", "overflow", "manual", "unknown"] as const;

export interface RecordedCompaction {
  /** The last message before it took effect. */
  after: number;
  firstKept: number | null;
  /** 0 when the summary is encrypted or missing. */
  summaryChars: number;
  /** Estimated from the summary's text, without framing. */
  summaryTokens: number;
  /** Estimated size of earlier messages that were copied into the new context, as Codex does with the user's. */
  carriedTokens: number;
  tokensBefore: number | null;
  reason: (typeof RECORDED_REASONS)[number];
  /** The logged prompt of the next request; `null` if none came before the end or the next compaction. */
  promptAfter: number | null;
}

export interface RecordedRun {
  /** One for each answer whose usage was logged, in message order. */
  requests: RecordedRequest[];
  compactions: RecordedCompaction[];
}

/** A log or a trace, ready to run. Plain data, so that it can be posted to a worker. */
export interface Replay {
  format: LogFormat;
  /** The surviving branch, without its summaries: policies run over it afresh. */
  conversation: Conversation;
  totals: LogTotals;
  /** The first few; `totals.skippedLines` counts them all. */
  skipped: SkippedLine[];
  /** Sentences for the user about what was estimated or left out. */
  notes: string[];
  /** The model that answered most requests, as the log spells it. */
  model: string | null;
  /** Its key in Pi's `modelOverrides`, which only a Pi log knows. */
  modelKey?: string;
  contextWindow: number | null;
  recorded: RecordedRun;
}

export function promptOf(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite;
}

export function sumTotals(format: LogFormat, requests: readonly Usage[], compactions: number): LogTotals {
  const usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  let peakPromptTokens = 0;
  for (const request of requests) {
    usage.input += request.input;
    usage.cacheRead += request.cacheRead;
    usage.cacheWrite += request.cacheWrite;
    usage.output += request.output;
    peakPromptTokens = Math.max(peakPromptTokens, promptOf(request));
  }
  return { format, requests: requests.length, compactions, peakPromptTokens, usage, skippedLines: 0 };
}
