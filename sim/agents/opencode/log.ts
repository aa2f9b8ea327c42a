import { Kind } from "../../conversation/conversation.ts";
import { carriesUsage, readUsage, type UsageNames } from "../../logs/formats/api-usage.ts";
import type { Logging } from "../../logs/log.ts";
import { type Log, type LogCompaction, type LogItem, type LogMessage, newCompaction } from "../../logs/log.ts";
import { MessageMaker, setHiddenThinking } from "../../logs/messages.ts";
import { type Call, promptOf } from "../../logs/replay.ts";
import {
  asAmount,
  asCount,
  asFields,
  asList,
  asText,
  asTime,
  type Fields,
  isFields,
  valueAt,
} from "../../logs/values.ts";
import { quote } from "../../settings/names.ts";
import { sumOf } from "../../sum.ts";

const USAGE: UsageNames = {
  input: "tokens.input",
  cacheRead: "tokens.cache.read",
  cacheWrite: "tokens.cache.write",
  output: ["tokens.output", "tokens.reasoning"],
  cost: "cost",
};

/** What `opencode export` prints: the session, and each message with its parts. */
export function readOpenCodeExport(document: Fields): Log | null {
  const given = asList(document.messages).map(asFields);
  const isSecond = given.some(({ type, time }) => SECOND_TYPES.has(type) && isFields(time));
  if (!isSecond && !given.some(({ info, parts }) => "role" in asFields(info) && Array.isArray(parts))) return null;
  const session = asFields(document.info);
  const reader = new OpenCodeReader(asTime(valueAt(session, "time.created")) ?? 0);
  for (const { info, parts } of isSecond ? given.flatMap(inFirstForm) : given)
    reader.add(asFields(info), asList(parts).map(asFields));
  const { items, calls, compactions, providers } = reader;
  const strange = isSecond ? given.filter((each) => !SECOND_TYPES.has(each.type) && carriesUsage(each)) : [];
  return {
    format: "opencode",
    items,
    calls,
    compactions,
    providers,
    // Only the session's own total has its title's call, and the summary calls that were made before an upgrade.
    statedCost: isSecond && coversAll(asAmount(session.cost), calls) ? asAmount(session.cost) : null,
    id: asText(session.id) || undefined,
    parent: asText(session.parentID) || undefined,
    version: isSecond ? 2 : 1,
    unread: [...new Set(strange.map(({ type }) => `messages of the kind ${quote(type)}`))],
  };
}

/** A fork's total may hold its copies, and one on a subscription lacks whatever was logged as free. */
const coversAll = (total: number | null, calls: readonly Call[]): boolean =>
  calls.every(({ payer, cost }) => !payer && cost) && (total ?? 0) > sumOf(calls, ({ cost }) => cost ?? 0);

const SECOND_TYPES = new Set<unknown>(["user", "assistant", "compaction", "synthetic", "shell", "system"]);

/** Version 2 has flat messages. Each says what one or two of version 1 do. */
function inFirstForm(message: Fields): Fields[] {
  const { type, id, time, model, content } = message;
  const info = { ...message, modelID: asFields(model).id, providerID: asFields(model).providerID };
  if (type === "assistant") return [{ info, parts: asList(content).map(asFields).map(partInFirstForm) }];
  if (type === "compaction") {
    const [auto, tail_start_id] = [message.reason !== "manual", valueAt(message, "metadata.keepID")];
    return [
      { info: { role: "user", time }, parts: [{ type, auto, overflow: message.reason === "overflow", tail_start_id }] },
      {
        info: { ...info, summary: true, error: message.status !== "completed" },
        parts: [{ type: "text", text: message.summary }],
      },
    ];
  }
  const text = message.text ?? valueAt(message, "output.output") ?? message.output;
  const parts = [{ type: "text", text, synthetic: type !== "user" }];
  return SECOND_TYPES.has(type) ? [{ info: { id, role: "user", time }, parts }] : [];
}

function partInFirstForm(part: Fields): Fields {
  if (part.type !== "tool") return part;
  const { input, content, error } = asFields(part.state);
  const time = { end: valueAt(part, "time.completed") };
  const state = { input, output: content, error: asFields(error).message ?? error, time };
  return { type: "tool", callID: part.id, tool: part.name, state };
}

const textOf = (parts: Fields[], type: string): string[] =>
  parts.filter((part) => part.type === type && !part.ignored).map((part) => asText(part.text));

class OpenCodeReader {
  readonly items: LogItem[] = [];
  readonly calls: Call[] = [];
  readonly providers = new Map<string | null, string>();
  compactions = 0;
  private readonly maker = new MessageMaker();
  private readonly byId = new Map<unknown, LogMessage | null>();
  /** Asked for, and waiting for its summary. */
  private requested: LogCompaction | null = null;

  /** A fork holds copies of its parent's messages, which are older than it is. */
  constructor(private readonly createdAt: number) {}

  add(info: Fields, parts: Fields[]): void {
    if (info.id !== undefined && this.byId.has(info.id)) return;
    this.byId.set(info.id, info.role === "user" ? this.addUser(info, parts) : this.addAnswer(info, parts));
  }

  private addUser(info: Fields, parts: Fields[]): LogMessage | null {
    const request = parts.find(({ type }) => type === "compaction");
    if (request) {
      const reason = request.overflow ? "overflow" : request.auto ? "threshold" : "manual";
      this.requested = newCompaction({ reason, firstKept: this.byId.get(request.tail_start_id ?? null) ?? null });
      return null;
    }
    const content = textOf(parts, "text").map((text) => ({ text }));
    const message = this.maker.user(asTime(valueAt(info, "time.created")), content);
    if (parts.every(({ synthetic }) => synthetic)) message.kind = Kind.Injected;
    this.items.push(message);
    return message;
  }

  private addAnswer(info: Fields, parts: Fields[]): LogMessage | null {
    const [start, end] = ["time.created", "time.completed"].map((path) => asTime(valueAt(info, path)));
    const call = this.addCall(info, start);
    const answer = this.maker.create(call ? Kind.Answer : Kind.Aborted, end ?? start, textOf(parts, "text"));
    if (info.summary === true) {
      if (call) call.purpose = "summary";
      if (info.error) return null;
      this.items.push({ ...(this.requested ?? newCompaction({})), summary: answer });
      answer.kind = Kind.Injected;
      this.requested = null;
      this.compactions++;
      return null;
    }
    for (const text of textOf(parts, "reasoning")) this.maker.addThinking(answer, text);
    setHiddenThinking(answer, asCount(valueAt(info, "tokens.reasoning")));
    const results = parts
      .filter(({ type }) => type === "tool")
      .map(({ callID, tool, state }) => {
        const { input, output, error, time } = asFields(state);
        this.maker.addCall(answer, callID, asText(tool), input);
        return this.maker.result(asTime(asFields(time).end), callID, output ?? error);
      });
    if (!call && answer.chars === 0) return null;
    // Some local servers report no usage at all, and their answers are still requests.
    Object.assign(answer, { request: call, startTime: start, kind: call || !info.error ? Kind.Answer : Kind.Aborted });
    this.items.push(answer, ...results);
    return answer;
  }

  private addCall(info: Fields, start: number | null): Call | null {
    const call = readUsage(info, USAGE, info.modelID);
    if (promptOf(call) + call.output === 0 && !call.junk) return null;
    // Older versions count the reasoning in the output as well, which their total shows.
    const reasoning = asCount(valueAt(info, "tokens.reasoning"));
    if (asCount(valueAt(info, "tokens.total")) === promptOf(call) + call.output - reasoning) call.output -= reasoning;
    call.id = asText(info.id) || undefined;
    this.providers.set(call.model, asText(info.providerID));
    if (start !== null && start < this.createdAt) call.payer = "parent";
    this.calls.push(call);
    return call;
  }
}

export const opencodeLogging: Logging = {
  title: "OpenCode",
  format: "opencode",
  policy: "opencode",
  places({ XDG_DATA_HOME, XDG_CONFIG_HOME, OPENCODE_DB, OPENCODE_CONFIG, OPENCODE_CONFIG_DIR }) {
    const database = OPENCODE_DB || "opencode.db";
    const isAbsolute = /^([/\\~]|\w:)/.test(database);
    const filesIn = (folder: string): string[] => [`${folder}/opencode.json`, `${folder}/opencode.jsonc`];
    return {
      logs: [isAbsolute ? database : `${XDG_DATA_HOME || "~/.local/share"}/opencode/${database}`],
      settings: [
        ...filesIn(`${XDG_CONFIG_HOME || "~/.config"}/opencode`),
        ...(OPENCODE_CONFIG ? [OPENCODE_CONFIG] : []),
        ...(OPENCODE_CONFIG_DIR ? filesIn(OPENCODE_CONFIG_DIR) : []),
      ],
    };
  },
  exportCommand: "opencode export",
};
