import { Kind } from "../../conversation/conversation.ts";
import { plural } from "../../format.ts";
import {
  type LineFormat,
  type Log,
  type LogCompaction,
  type LogItem,
  type LogMessage,
  type LogReader,
  newCompaction,
} from "../log.ts";
import { MessageMaker, setHiddenThinking } from "../messages.ts";
import { sumTotals } from "../replay.ts";
import { pathTo, Tree, type TreeNode } from "../tree.ts";
import { asCount, asFields, asJsonText, asList, asText, asTime, type Fields } from "../values.ts";
import { anthropicRequest } from "./api-usage.ts";

const NOTHING: LogItem[] = [];

export const claudeCode: LineFormat = {
  recognises: (record) => "parentUuid" in record,
  createReader: () => new TranscriptReader(),
};

/** Sidechains have a context of their own, so they are set aside, unless the file is a sub-agent's and has no other. */
class TranscriptReader implements LogReader {
  private readonly main = new ChainReader();
  private sidechain: ChainReader | null = new ChainReader();
  private readonly sidechainRequests = new Set<unknown>();

  add(record: Fields): void {
    if (record.isSidechain === true) {
      this.sidechain?.add(record);
      const message = asFields(record.message);
      if (record.type === "assistant" && !isSynthetic(message)) this.sidechainRequests.add(message.id);
    } else {
      this.main.add(record);
      if (this.main.hasMessages) this.sidechain = null;
    }
  }

  finish(): Log {
    if (this.sidechain) return { ...this.sidechain.finish(), notes: ["This is a sub-agent's transcript."] };
    const log = this.main.finish();
    if (this.sidechainRequests.size > 0) {
      const requests = plural(this.sidechainRequests.size, "request");
      log.notes.push(
        `Sub-agents made ${requests} in contexts of their own, which the totals and the replay leave out.`,
      );
    }
    return log;
  }
}

class ChainReader implements LogReader {
  private readonly maker = new MessageMaker();
  private readonly tree = new Tree<LogItem[]>();
  private readonly answers = new Map<unknown, LogMessage>();
  private readonly thinkers = new Set<LogMessage>();
  private readonly results = new Map<string, LogMessage>();
  private readonly compactions: LogCompaction[] = [];
  private leaf: TreeNode<LogItem[]> | null = null;
  /** When the context last grew, which is when the next request can start. */
  private readyTime: number | null = null;

  get hasMessages(): boolean {
    return this.leaf !== null;
  }

  add(record: Fields): void {
    // A resumed session can write its earlier lines again.
    if (this.tree.get(record.uuid) || !("uuid" in record || "message" in record)) return;
    const items = this.readRecord(record);
    // Only a message can start the conversation afresh; a boundary or a hook without a parent continues it.
    const newRoot = record.parentUuid === null && record.type === "user" && !record.isCompactSummary;
    const parent = newRoot ? null : (record.parentUuid ?? record.logicalParentUuid ?? undefined);
    const node = this.tree.add(record.uuid, parent, items);
    if (items.length > 0 && record.type !== "attachment") this.leaf = node;
  }

  finish(): Log {
    for (const answer of this.thinkers) {
      setHiddenThinking(answer, (answer.request?.output ?? 0) - answer.tokens + answer.thinkingTokens);
    }
    // Results can hang on side twigs of the chain, so they are found by their call and not by the walk.
    const items = new Set<LogItem>();
    for (const item of pathTo(this.leaf).flatMap((node) => node.value)) {
      if (items.has(item)) continue;
      items.add(item);
      for (const call of item.type === "message" ? item.calls : []) {
        const result = this.results.get(call.id);
        if (result) items.add(result);
      }
    }
    const requests = [...this.answers.values()].flatMap((answer) => answer.request ?? []);
    const totals = sumTotals("claude-code", requests, this.compactions.length);
    return { items: [...items], system: null, totals, contextWindow: null, notes: [] };
  }

  private readRecord(record: Fields): LogItem[] {
    switch (record.type) {
      case "assistant":
        return this.readAnswerLine(record);
      case "user":
        return this.readUser(record);
      case "attachment":
        return this.readAttachment(asFields(record.attachment), asTime(record.timestamp));
      case "system":
        if (record.subtype === "microcompact_boundary") return [{ type: "context-edit" }];
        return record.subtype === "compact_boundary" ? [this.readBoundary(record)] : NOTHING;
      default:
        return NOTHING;
    }
  }

  private readAnswerLine(record: Fields): LogItem[] {
    const message = asFields(record.message);
    if (isSynthetic(message)) return NOTHING;
    const id = message.id ?? record.requestId ?? Symbol();
    let answer = this.answers.get(id);
    if (!answer) {
      answer = this.maker.create(Kind.Answer, null);
      answer.startTime = this.readyTime;
      this.answers.set(id, answer);
    }
    answer.time = this.advance(record);
    this.maker.addContent(answer, message.content);
    if (asList(message.content).some(isHiddenThinking)) this.thinkers.add(answer);
    const request = anthropicRequest(asFields(message.usage), message.model);
    if (!answer.request || request.output > answer.request.output) answer.request = request;
    return [answer];
  }

  private readUser(record: Fields): LogItem[] {
    const time = this.advance(record);
    const { content } = asFields(record.message);
    const compaction = this.compactions.at(-1);
    if (record.isCompactSummary && compaction && !compaction.summary) {
      compaction.summary = this.maker.create(Kind.Injected, time, content);
      return NOTHING;
    }
    const messages = this.maker.resultsAndUser(time, content);
    for (const message of messages) {
      if (message.kind === Kind.Output) this.results.set(message.callId, message);
      else if (record.isMeta || record.isCompactSummary) message.kind = Kind.Injected;
    }
    if (!record.thinkingMetadata) return messages;
    const { level, disabled, maxThinkingTokens } = asFields(record.thinkingMetadata);
    return [{ type: "thinking-level", level: asJsonText([level, disabled, maxThinkingTokens]) }, ...messages];
  }

  /** The wording that the model gets is not logged, so only attachments with a text of their own become messages. */
  private readAttachment(attachment: Fields, time: number | null): LogItem[] {
    const type = asText(attachment.type);
    if (type === "queued_command") return [this.maker.user(time, attachment.prompt)];
    if (type.startsWith("hook_") && type !== "hook_additional_context") return NOTHING;
    const content = asFields(asFields(attachment.content).file).content ?? attachment.content;
    const message = this.maker.create(Kind.Injected, time, content);
    return message.chars > 0 ? [message] : NOTHING;
  }

  private readBoundary(record: Fields): LogCompaction {
    this.advance(record);
    const { trigger, preTokens, preservedSegment } = asFields(record.compactMetadata);
    const head = this.tree.get(asFields(preservedSegment).headUuid);
    const compaction = newCompaction({
      firstKept: head?.value.find((item) => item.type === "message") ?? null,
      tokensBefore: asCount(preTokens) || null,
      reason: trigger === "auto" ? "threshold" : trigger === "manual" ? "manual" : "unknown",
    });
    this.compactions.push(compaction);
    return compaction;
  }

  private advance(record: Fields): number | null {
    const time = asTime(record.timestamp);
    if (time !== null) this.readyTime = Math.max(time, this.readyTime ?? time);
    return time;
  }
}

function isSynthetic(message: Fields): boolean {
  return message.model === "<synthetic>";
}

function isHiddenThinking(item: unknown): boolean {
  const block = asFields(item);
  return block.type === "redacted_thinking" || (block.type === "thinking" && !block.thinking);
}
