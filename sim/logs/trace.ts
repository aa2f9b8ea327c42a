import {
  type Conversation,
  type ConversationEvent,
  emptyColumns,
  Kind,
  type MessageColumns,
  ROLE_NAMES,
  Role,
  type RoleName,
  refuseTooManyMessages,
  roleOf,
  type Size,
  withColumns,
} from "../conversation/conversation.ts";
import { checkVersion } from "../settings/read-values.ts";
import { MAX_RESULTS } from "./order.ts";
import { type Replay, sumTotals } from "./replay.ts";
import { isWellKnownTool } from "./tools.ts";
import { TraceFields } from "./trace-fields.ts";
import { readTraceRecord, type TraceRecord, toTraceRecord } from "./trace-record.ts";
import { asFields, MAX_TOOLS, NameTable } from "./values.ts";

const TRACE_FORMAT = "cutpoint-trace";
const TRACE_VERSION = 1;
const MAX_PATH_CHARS = 4096;

/** Indexed by `Kind`. */
const KIND_NAMES = [
  "typed",
  "pasted",
  "injected",
  "answer",
  "aborted",
  "fileRead",
  "fileEdit",
  "fileWrite",
  "log",
  "output",
] as const;
/** Indexed by `Role`. */
const USUAL_KIND = [Kind.Typed, Kind.Answer, Kind.Output];
const OPTIONAL_COUNTS = [
  "thinkingChars",
  "thinkingTokens",
  "argumentChars",
  "argumentTokens",
  "outputTokens",
  "lines",
  "bytes",
] as const;

export interface TraceMessage extends Size, Partial<Record<(typeof OPTIONAL_COUNTS)[number], number>> {
  role: RoleName;
  seconds?: number;
  toolCalls?: number;
  tool?: string;
  compactAfter?: boolean;
  kind?: (typeof KIND_NAMES)[number];
  /** Equal numbers mean the same file. */
  file?: number;
  /** The length of that file's path, at its first mention. Pi lists paths in its summaries. */
  pathChars?: number;
}

/** A conversation as sizes and times. It holds no text, so it is safe to share. */
export interface Trace {
  format: typeof TRACE_FORMAT;
  version: number;
  system: Size;
  messages: TraceMessage[];
  recorded?: TraceRecord;
}

export function isTrace(json: unknown): boolean {
  return asFields(json).format === TRACE_FORMAT;
}

export function readTrace(json: unknown): Conversation {
  const trace = new TraceFields("").of(json);
  if (!isTrace(json)) throw trace.mistake("format", `must be "${TRACE_FORMAT}"`);
  checkVersion(trace.count("version"), TRACE_VERSION, "trace format");
  const system = trace.object("system");
  const messages = trace.list("messages");
  refuseTooManyMessages(messages.length);

  const columns = emptyColumns(messages.length);
  const tools = new NameTable(MAX_TOOLS);
  const files = [""];
  const fileNumbers = new Map<number, number>();
  const events: ConversationEvent[] = [];
  const message = new TraceFields("messages");
  let answer: number | null = null;
  for (let index = 0; index < messages.length; index++) {
    const role = message.of(messages[index], index).choice("role", ROLE_NAMES);
    readSizes(message, role, columns, index);
    if (role === Role.ToolResult) {
      if (answer === null) throw message.mistake("", "is a tool result with no assistant message before it");
      if (index - answer > MAX_RESULTS) throw message.mistake("", "is one tool result too many for one answer");
      columns.toolCalls[answer]++;
      columns.tool[index] = tools.numberOf(message.optionalText("tool") ?? "");
      const file = message.optionalCount("file");
      if (file && !fileNumbers.has(file)) fileNumbers.set(file, files.push(standInPath(file, message)) - 1);
      if (file) columns.file[index] = fileNumbers.get(file) ?? 0;
    } else answer = role === Role.Assistant ? index : null;
    if (message.flag("compactAfter")) events.push({ type: "compact", after: answer ?? index });
  }
  return withColumns(columns, {
    length: messages.length,
    system: { chars: system.count("chars"), tokens: system.count("tokens") },
    recorded: true,
    tools: tools.names,
    files,
    facts: [],
    events,
    text: { type: "none" },
  });
}

function standInPath(file: number, message: TraceFields): string {
  const name = `file-${file}`;
  const chars = message.optionalCount("pathChars", MAX_PATH_CHARS) || name.length;
  return chars < name.length ? name.slice(-chars) : name + "_".repeat(chars - name.length);
}

function readSizes(message: TraceFields, role: number, columns: MessageColumns, index: number): void {
  const kind = message.has("kind") ? message.choice("kind", KIND_NAMES) : USUAL_KIND[role];
  if (roleOf(kind) !== role) throw message.mistake("kind", `does not go with the role ${ROLE_NAMES[role]}`);
  columns.kind[index] = kind;
  columns.chars[index] = message.count("chars");
  columns.tokens[index] = message.count("tokens");
  columns.seconds[index] = message.optionalAmount("seconds") ?? 0;
  // Only checked: the results that follow are what is counted.
  message.optionalCount("toolCalls");
  for (const name of OPTIONAL_COUNTS) if (message.has(name)) columns[name][index] = message.count(name);
  if (columns.thinkingChars[index] + columns.argumentChars[index] > columns.chars[index]) {
    throw message.mistake("chars", "is less than its thinkingChars and argumentChars");
  }
  if (columns.thinkingTokens[index] + columns.argumentTokens[index] > columns.tokens[index]) {
    throw message.mistake("tokens", "is less than its thinkingTokens and argumentTokens");
  }
}

/** Of the conversation's events, only a manual compaction has a place in a trace. */
export function toTrace(conversation: Conversation): Trace {
  const tools = conversation.tools.map((name, number) => (isWellKnownTool(name) ? name : `tool-${number}`));
  const messages: TraceMessage[] = [];
  const mentioned = new Set([0]);
  for (let index = 0; index < conversation.length; index++) {
    const kind = conversation.kind[index];
    const role = roleOf(kind);
    const message: TraceMessage = {
      role: ROLE_NAMES[role],
      chars: conversation.chars[index],
      tokens: conversation.tokens[index],
    };
    if (kind !== USUAL_KIND[role]) message.kind = KIND_NAMES[kind];
    if (conversation.seconds[index]) message.seconds = conversation.seconds[index];
    if (conversation.toolCalls[index]) message.toolCalls = conversation.toolCalls[index];
    if (conversation.tool[index]) message.tool = tools[conversation.tool[index]];
    const file = conversation.file[index];
    if (file) message.file = file;
    if (!mentioned.has(file)) message.pathChars = Math.min(MAX_PATH_CHARS, conversation.files[file].length);
    mentioned.add(file);
    for (const name of OPTIONAL_COUNTS) if (conversation[name][index]) message[name] = conversation[name][index];
    messages.push(message);
  }
  for (const event of conversation.events) {
    if (event.type === "compact" && messages[event.after]) messages[event.after].compactAfter = true;
  }
  const { chars, tokens } = conversation.system;
  return { format: TRACE_FORMAT, version: TRACE_VERSION, system: { chars, tokens }, messages };
}

/** A trace that also carries what the log recorded. */
export function replayToTrace(replay: Replay): Trace {
  return { ...toTrace(replay.conversation), recorded: toTraceRecord(replay) };
}

export function traceToReplay(json: unknown): Replay {
  const conversation = readTrace(json);
  const trace = new TraceFields("").of(json);
  const answers = conversation.kind.filter((kind) => kind === Kind.Answer).length;
  const record = trace.has("recorded")
    ? readTraceRecord(trace.object("recorded"), conversation)
    : {
        totals: { ...sumTotals("trace", [], conversation.events.length), requests: answers },
        model: null,
        contextWindow: null,
        recorded: { requests: [], compactions: [] },
      };
  return { format: "trace", conversation, skipped: [], notes: [], ...record };
}
