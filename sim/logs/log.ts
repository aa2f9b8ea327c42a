import type { Kind } from "../conversation/conversation.ts";
import type { MessageText } from "../conversation/text.ts";
import type { Model } from "../engine/provider/model.ts";
import type { Call, LogFormat, RecordedCompaction, Replay } from "./replay.ts";
import type { Fields } from "./values.ts";

export interface ToolUse {
  /** The kind of its result. */
  kind: Kind;
  file: string;
}

export interface LogCall extends ToolUse {
  id: string;
  name: string;
  result: LogMessage | null;
}

export interface LogMessage {
  type: "message";
  kind: Kind;
  chars: number;
  thinkingChars: number;
  argumentChars: number;
  /** Estimates, until the logged usage corrects them. */
  tokens: number;
  thinkingTokens: number;
  argumentTokens: number;
  words: Omit<MessageText, "filler"> | null;
  /** When it was complete, in milliseconds. */
  time: number | null;
  /** On an answer: its calls, what it was billed, and when it was asked for. */
  calls: LogCall[];
  request: Call | null;
  startTime: number | null;
  /** On a result: the id of its call. */
  callId: string;
}

export interface LogCompaction extends Pick<RecordedCompaction, "carriedTokens" | "tokensBefore" | "reason"> {
  type: "compaction";
  summary: LogMessage | null;
  firstKept: LogMessage | null;
}

export type LogItem = LogMessage | LogCompaction | { type: "thinking-level"; level: string } | { type: "context-edit" };

/** What every format is read into. */
export interface Log extends Pick<Replay, "id" | "parent" | "version" | "unread"> {
  format: LogFormat;
  /** The surviving branch, oldest first. */
  items: LogItem[];
  /** As much of the system prompt and tool definitions as the log holds. */
  system?: string | null;
  /** Every call and compaction in the file, on whatever branch. */
  calls: Call[];
  compactions: number;
  /** For a format whose answers need not have any usage. */
  requests?: number;
  statedCost?: number | null;
  contextWindow?: number | null;
  /** For a log that names its model apart from any usage. */
  model?: string | null;
  /** The agent's name for the provider of each model. */
  providers?: Map<string | null, string>;
  /** Some of its output counts may be those from the start of the stream, and not the final ones. */
  mayHavePlaceholders?: true;
  notes?: string[];
}

export interface LogReader {
  add(record: Fields): void;
  finish(): Log;
}

/** A format with one JSON record a line. */
export interface LineFormat {
  recognises(record: Fields): boolean;
  createReader(): LogReader;
  /** The kind of a record whose usage, if it has any, is neither read nor known to be a repeat; else `null`. */
  strangeKind?(record: Fields): string | null;
}

/** A format that is one JSON document. `null` if the document is something else. */
export type DocumentFormat = (document: Fields) => Log | null;

export function newCompaction(known: Partial<LogCompaction>): LogCompaction {
  return {
    type: "compaction",
    summary: null,
    firstKept: null,
    carriedTokens: 0,
    tokensBefore: null,
    reason: "unknown",
    ...known,
  };
}

/** The shell's variables. */
export type Environment = Readonly<Record<string, string | undefined>>;

/** Where an agent looks. A path may begin with "~". */
export interface Places {
  logs: string[];
  /** A later file outranks an earlier one. */
  settings: string[];
  /** The key of its settings that names one more folder of logs. */
  logsKey?: string;
}

/** How an agent keeps its logs, and what a replay must know of it that they do not say. */
export interface Logging {
  title: string;
  format: LogFormat;
  /** The name of its policy. */
  policy: string;
  places(env: Environment): Places;
  /** The file of the session that a sub-agent's file belongs to, or that session's id, where its path tells. */
  parentAt?(path: string): string | undefined;
  /** The folder in which a session's sub-agents would be. */
  subAgentFolder?(path: string, replay: Replay): string;
  /** The command that writes a session as a file, where the agent keeps none. */
  exportCommand?: string;
  /** The model as the agent's log shows that it was used. */
  loggedAs?(model: Model, replay: Replay): Model;
  /** The tokens that it sends again after a compaction without logging them. */
  resentAfter?(replay: Replay, compaction: RecordedCompaction): number;
}
