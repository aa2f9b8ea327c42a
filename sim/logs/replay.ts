import type { Conversation } from "../conversation/conversation.ts";
import type { Model } from "../engine/provider/model.ts";

export const LOG_FORMATS = [
  "pi",
  "claude-code",
  "codex",
  "opencode",
  "gemini",
  "atif",
  "swe-agent",
  "mini-swe-agent",
  "openai",
  "anthropic",
  "trace",
] as const;
export type LogFormat = (typeof LOG_FORMATS)[number];

export interface Usage {
  /** Uncached input. With the two cache counts it adds up to the prompt. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export const USAGE_PARTS = ["input", "cacheRead", "cacheWrite", "output"] as const;

/** A "continuation" is a later pass of one response, after a tool that the provider ran. */
export const PURPOSES = ["continuation", "summary", "other"] as const;
export const PAYERS = ["sub-agent", "parent"] as const;

/** The causes of a cache miss that a provider may state. */
export const STATED_MISSES = ["tools", "system", "pruning", "model"] as const;

/** One call to a model, as the log has it. */
export interface Call extends Usage {
  model: string | null;
  /** In USD, where the log has it. */
  cost: number | null;
  /** The part of `cacheWrite` kept for an hour, where the log has it. */
  cacheWrite1h: number | null;
  /** Absent if it asked for an answer. */
  purpose?: (typeof PURPOSES)[number];
  /** Absent if this session paid for it. A "parent" is the session that it was copied from. */
  payer?: (typeof PAYERS)[number];
  /** Such as "priority". Absent for the standard service. */
  service?: string;
  /** It was kept within one region, which costs more. */
  isRegional?: boolean;
  /** The day whose prices apply, as "2026-07-20". */
  day?: string;
  statedMiss?: (typeof STATED_MISSES)[number];
  /** A field of its usage that is no number, in words. */
  junk?: string;
  /** The same in every file that holds a copy of it. */
  id?: string;
}

/** The session's own requests in the whole file, abandoned branches included. */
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
export interface RecordedRequest extends Call {
  message: number;
  /** Seconds from the start of the conversation. */
  start: number;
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
  /** The rest of the file's calls: abandoned branches, summaries and sub-agents. */
  otherCalls?: Call[];
  /** The session's bill in USD, where the log states one for the whole of it. */
  statedCost?: number;
}

export const callsOf = ({ requests, otherCalls = [] }: RecordedRun): Call[] => [...requests, ...otherCalls];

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
  /** In milliseconds since 1970. */
  startedAt?: number;
  /** The agent that wrote the log, which a trace remembers. */
  agent?: LogFormat;
  /** That agent's version, where its settings depend on it. */
  version?: number;
  /** The session's id, and for a sub-agent that of the session that started it. */
  id?: string;
  parent?: string;
  /** The kinds of record or table that carry usage and were not read. */
  unread?: string[];
  /** Each sub-agent's own log. What they were billed is among `recorded.otherCalls` too. */
  subAgents?: Replay[];
  recorded: RecordedRun;
}

export function promptOf(usage: Usage): number {
  return usage.input + usage.cacheRead + usage.cacheWrite;
}

export const isOwnRequest = ({ payer, purpose }: Call): boolean => !payer && !purpose;

export function sumTotals(format: LogFormat, calls: readonly Call[], compactions: number): LogTotals {
  const usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };
  let [requests, peakPromptTokens] = [0, 0];
  for (const call of calls) {
    if (isOwnRequest(call)) requests++;
    else if (call.payer || call.purpose !== "continuation") continue;
    usage.input += call.input;
    usage.cacheRead += call.cacheRead;
    usage.cacheWrite += call.cacheWrite;
    usage.output += call.output;
    peakPromptTokens = Math.max(peakPromptTokens, promptOf(call));
  }
  return { format, requests, compactions, peakPromptTokens, usage, skippedLines: 0 };
}

/** A whole folder's words would not fit in memory. */
export const withoutWords = (replay: Replay): Replay => ({
  ...replay,
  conversation: { ...replay.conversation, text: { type: "none" } },
  subAgents: replay.subAgents?.map(withoutWords),
});

/** Whether a log shows the hits of a hosted cache that works in blocks. */
export const hasLoggedBlocks = ({ cache, prefillRate }: Model, { recorded }: Replay): boolean =>
  cache === "block" && prefillRate === 0 && recorded.requests.length > 0;
