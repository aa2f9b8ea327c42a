import { Kind } from "../../conversation/conversation.ts";
import { readUsage, type UsageNames } from "../../logs/formats/api-usage.ts";
import type { Logging } from "../../logs/log.ts";
import {
  type LineFormat,
  type Log,
  type LogItem,
  type LogMessage,
  type LogReader,
  newCompaction,
} from "../../logs/log.ts";
import { MessageMaker, setHiddenThinking } from "../../logs/messages.ts";
import type { Call } from "../../logs/replay.ts";
import { asCount, asFields, asJsonText, asList, asText, asTime, type Fields, valueAt } from "../../logs/values.ts";

const USAGE: UsageNames = { prompt: ["input", "tool"], cacheRead: "cached", output: ["output", "thoughts"] };
/** A compaction writes its summary and the model's thanks, and then a copy of each message that it keeps. */
const MESSAGES_BEFORE_COPIES = 2;

export const gemini: LineFormat = {
  recognises: (record) => ("projectHash" in record && !("messages" in record)) || record.type === "gemini",
  createReader: () => new GeminiReader(),
  strangeKind: ({ type }) => (type === undefined || type === "gemini" || type === "user" ? null : asText(type)),
};

/** Older versions write a session as one document. */
export function readGeminiChat(document: Fields): Log | null {
  if (!("projectHash" in document)) return null;
  const reader = new GeminiReader();
  reader.add({ projectHash: "", sessionId: document.sessionId });
  for (const message of asList(document.messages)) reader.add(asFields(message));
  return reader.finish();
}

/** A message is written again whenever it changes, so none is measured before the end. */
class GeminiReader implements LogReader {
  private readonly maker = new MessageMaker();
  private readonly records = new Map<unknown, Fields>();
  /** The ids of the surviving messages, and the compactions among them. */
  private readonly order: { id: unknown; firstKept?: unknown; isSummary?: boolean }[] = [];
  private compactions = 0;

  /** The ids of the messages that are being sent, and for a copy among them the id of its original. */
  private live = new Set<unknown>();
  private readonly originals = new Map<unknown, unknown>();
  private session: string | undefined;

  add(record: Fields): void {
    if ("projectHash" in record) this.session ??= asText(record.sessionId) || undefined;
    const history = asList(valueAt(record, "$set.messages")).map(asFields);
    if (history.length > 0) this.replaceHistory(history);
    const removed = asList(valueAt(record, "$patch.removeIds"));
    if (removed.length > 0) this.remove(removed);
    else if (record.$rewindTo) this.rewind(record.$rewindTo);
    else this.addMessage(record);
  }

  finish(): Log {
    const calls = new Map<unknown, Call>();
    for (const [id, { tokens, model }] of this.records) {
      if (tokens) calls.set(id, { ...readUsage(tokens, USAGE, model), id: asText(id) || undefined });
    }
    const made = new Map<unknown, LogMessage>();
    const items = this.order.flatMap(({ id, firstKept, isSummary }): LogItem[] => {
      const messages = this.messagesOf(this.records.get(id) ?? {}, calls.get(id) ?? null);
      made.set(id, messages[0]);
      return isSummary
        ? [newCompaction({ summary: messages[0] ?? null, firstKept: made.get(firstKept) ?? null })]
        : messages;
    });
    return { format: "gemini", items, calls: [...calls.values()], compactions: this.compactions, id: this.session };
  }

  /** Some versions write the whole history again: after a compaction, and also with nothing gone but old results. */
  private replaceHistory(history: Fields[]): void {
    const ids = new Set(history.map(({ id }) => id));
    const gone = [...this.live].filter((id) => !ids.has(id));
    const fresh = history.filter(({ id }) => !this.records.has(id));
    const isSummary = asJsonText(fresh[0]?.content).includes("state_snapshot") || fresh.length < gone.length;
    for (const message of history) this.addMessage(message);
    if (gone.length === 0) return;
    if (fresh.length === 0 || isSummary) this.remove(gone, history.find((each) => !fresh.includes(each))?.id);
    else {
      this.order.splice(-fresh.length);
      this.noteCopies(fresh, gone);
    }
    this.live = ids;
  }

  /** The copies are of the last of the messages that went. */
  private noteCopies(copies: readonly { id?: unknown }[], gone: readonly unknown[]): void {
    for (const [index, { id }] of copies.entries()) {
      const original = gone[gone.length - copies.length + index];
      this.originals.set(id, this.originals.get(original) ?? original);
    }
  }

  private addMessage(record: Fields): void {
    if (record.type !== "user" && record.type !== "gemini") return;
    const { id = this.records.size } = record;
    const earlier = this.records.get(id);
    if (!earlier) this.order.push({ id });
    if (!earlier) this.live.add(id);
    this.records.set(id, { ...record, tokens: record.tokens ?? earlier?.tokens });
  }

  private rewind(id: unknown): void {
    const index = this.order.findLastIndex((entry) => entry.id === id);
    if (index >= 0) for (const entry of this.order.splice(index)) this.live.delete(entry.id);
  }

  /** Messages written just before others are removed are a compaction's. Without any, it is a step back. */
  private remove(ids: unknown[], firstUntouched?: unknown): void {
    const removed = new Set(ids);
    for (const id of ids) this.live.delete(id);
    const last = this.order.findLastIndex(({ id }) => removed.has(id) || this.records.get(id)?.tokens);
    const written = this.order.splice(last + 1);
    if (written.length === 0) {
      while (this.order.length > 0 && removed.has(this.order.at(-1)?.id)) this.order.pop();
      return;
    }
    const copies = written.slice(MESSAGES_BEFORE_COPIES);
    this.noteCopies(copies, ids);
    const firstKept = this.originals.get(copies[0]?.id ?? firstUntouched) ?? firstUntouched;
    this.order.push({ id: written[0].id, firstKept, isSummary: true });
    this.compactions++;
  }

  private messagesOf(record: Fields, request: Call | null): LogMessage[] {
    const { type, content, thoughts, toolCalls, tokens } = record;
    const time = asTime(record.timestamp);
    // Results are also in the answer that called for them.
    if (type === "user")
      return asList(content).some((part) => asFields(part).functionResponse) ? [] : [this.maker.user(time, content)];
    const answer = this.maker.create(Kind.Answer, time, content);
    answer.request = request;
    for (const thought of asList(thoughts)) this.maker.addThinking(answer, asText(asFields(thought).description));
    setHiddenThinking(answer, asCount(asFields(tokens).thoughts));
    const results = asList(toolCalls)
      .map(asFields)
      .map(({ id, name, args, result, timestamp }) => {
        this.maker.addCall(answer, id, asText(name), args);
        const texts = asList(result).map((part) => asFields(valueAt(part, "functionResponse.response")));
        return this.maker.result(
          asTime(timestamp),
          id,
          texts.map((text) => asJsonText(text.output ?? text)),
        );
      });
    return [answer, ...results];
  }
}

export const geminiLogging: Logging = {
  title: "Gemini CLI",
  format: "gemini",
  policy: "gemini-cli",
  places({ GEMINI_CLI_HOME }) {
    const root = `${GEMINI_CLI_HOME || "~"}/.gemini`;
    return { logs: [`${root}/tmp`], settings: [`${root}/settings.json`] };
  },
  // A sub-agent's log is in a folder named after its parent's session.
  parentAt: (path) => /([^/\\]+)[/\\][^/\\]+$/.exec(path)?.[1],
  subAgentFolder: (path, { id }) => path.replace(/[^/\\]*$/, () => id?.replace(/[^\w-]/g, "") || "-"),
};
