import { Kind } from "../../conversation/conversation.ts";
import { readUsage, type UsageNames } from "../../logs/formats/api-usage.ts";
import type { Logging } from "../../logs/log.ts";
import { type Log, type LogCompaction, type LogItem, type LogMessage, newCompaction } from "../../logs/log.ts";
import { MessageMaker, setHiddenThinking } from "../../logs/messages.ts";
import { type Call, promptOf } from "../../logs/replay.ts";
import { asCount, asFields, asList, asText, asTime, type Fields, valueAt } from "../../logs/values.ts";

const USAGE: UsageNames = {
  input: "tokens.input",
  cacheRead: "tokens.cache.read",
  cacheWrite: "tokens.cache.write",
  output: ["tokens.output", "tokens.reasoning"],
  cost: "cost",
};

/** What `opencode export` prints: the session, and each message with its parts. */
export function readOpenCodeExport(document: Fields): Log | null {
  const messages = asList(document.messages).map(asFields);
  if (!messages.some(({ info, parts }) => "role" in asFields(info) && Array.isArray(parts))) return null;
  const reader = new OpenCodeReader(asTime(valueAt(document, "info.time.created")) ?? 0);
  for (const { info, parts } of messages) reader.add(asFields(info), asList(parts).map(asFields));
  const { items, calls, compactions } = reader;
  return { format: "opencode", items, calls, compactions };
}

const textOf = (parts: Fields[], type: string): string[] =>
  parts.filter((part) => part.type === type && !part.ignored).map((part) => asText(part.text));

class OpenCodeReader {
  readonly items: LogItem[] = [];
  readonly calls: Call[] = [];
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
    if (start !== null && start < this.createdAt) call.payer = "parent";
    this.calls.push(call);
    return call;
  }
}

export const opencodeLogging: Logging = {
  title: "OpenCode",
  format: "opencode",
  policy: "opencode",
  place: { root: ".local/share", variable: "XDG_DATA_HOME", logs: ["opencode/opencode.db"] },
  exportCommand: "opencode export",
};
