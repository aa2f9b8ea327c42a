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
};

/** Older versions write a session as one document. */
export function readGeminiChat(document: Fields): Log | null {
  if (!("projectHash" in document)) return null;
  const reader = new GeminiReader();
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

  add(record: Fields): void {
    for (const message of asList(valueAt(record, "$set.messages"))) this.addMessage(asFields(message));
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
    return { format: "gemini", items, calls: [...calls.values()], compactions: this.compactions };
  }

  private addMessage(record: Fields): void {
    if (record.type !== "user" && record.type !== "gemini") return;
    const { id = this.records.size } = record;
    const earlier = this.records.get(id);
    if (!earlier) this.order.push({ id });
    this.records.set(id, { ...record, tokens: record.tokens ?? earlier?.tokens });
  }

  private rewind(id: unknown): void {
    const index = this.order.findLastIndex((entry) => entry.id === id);
    if (index >= 0) this.order.length = index;
  }

  /** Messages written just before others are removed are a compaction's. Without any, it is a step back. */
  private remove(ids: unknown[]): void {
    const removed = new Set(ids);
    const last = this.order.findLastIndex(({ id }) => removed.has(id) || this.records.get(id)?.tokens);
    const written = this.order.splice(last + 1);
    if (written.length === 0) {
      while (removed.has(this.order.at(-1)?.id ?? null)) this.order.pop();
      return;
    }
    const firstKept = ids[ids.length - (written.length - MESSAGES_BEFORE_COPIES)];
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
  place: { root: ".gemini", logs: ["tmp"] },
};
