import { Kind } from "../../conversation/conversation.ts";
import {
  type LineFormat,
  type Log,
  type LogCompaction,
  type LogItem,
  type LogMessage,
  type LogReader,
  newCompaction,
} from "../../logs/log.ts";
import { MessageMaker, setHiddenThinking } from "../../logs/messages.ts";
import { pathTo, Tree, type TreeNode } from "../../logs/tree.ts";
import { asCount, asFields, asJsonText, asList, asText, asTime, type Fields } from "../../logs/values.ts";
import { type ApiResponse, ClaudeCalls } from "./calls.ts";

const NOTHING: LogItem[] = [];
/** Usage in a user line or a progress line is a sub-agent's, which has a file of its own. */
const KNOWN_TYPES = new Set<unknown>(["assistant", "user", "progress", "attachment", "cost-state"]);

export const claudeCode: LineFormat = {
  recognises: (record) => "parentUuid" in record,
  createReader: () => new TranscriptReader(),
  strangeKind: ({ type }) => (KNOWN_TYPES.has(type) ? null : asText(type)),
};

/** Sidechains have a context of their own, so they are set aside, unless the file is a sub-agent's and has no other. */
class TranscriptReader implements LogReader {
  private readonly calls = new ClaudeCalls();
  private readonly main = new ChainReader();
  private sidechain: ChainReader | null = new ChainReader();

  private session: string | undefined;

  add(record: Fields): void {
    this.session = asText(record.sessionId) || this.session;
    const response = this.calls.add(record);
    if (record.isSidechain === true) this.sidechain?.add(record, response);
    else {
      this.main.add(record, response);
      if (this.main.hasMessages) this.sidechain = null;
    }
  }

  finish(): Log {
    const { sidechain } = this;
    const bill = this.calls.finish(sidechain !== null);
    const log = {
      format: "claude-code" as const,
      mayHavePlaceholders: true as const,
      ...bill,
      ...(sidechain ?? this.main).finish(),
    };
    return sidechain
      ? { ...log, parent: this.session ?? "", notes: ["This is a sub-agent's transcript."] }
      : { ...log, id: this.session };
  }
}

class ChainReader {
  private readonly maker = new MessageMaker();
  private readonly tree = new Tree<LogItem[]>();
  private readonly answers = new Map<ApiResponse, LogMessage>();
  private readonly thinkers = new Set<LogMessage>();
  private readonly results = new Map<string, LogMessage>();
  private readonly compactions: LogCompaction[] = [];
  private leaf: TreeNode<LogItem[]> | null = null;
  /** The place of a compaction that no answer has followed yet. */
  private boundary = 0;
  /** When the context last grew, which is when the next request can start. */
  private readyTime: number | null = null;

  get hasMessages(): boolean {
    return this.leaf !== null;
  }

  add(record: Fields, response: ApiResponse | null): void {
    // A resumed session can write its earlier lines again.
    if (this.tree.get(record.uuid) || !("uuid" in record || "message" in record)) return;
    const items = response ? this.readAnswerLine(record, response) : this.readRecord(record);
    // Only a message can start the conversation afresh; a boundary or a hook without a parent continues it.
    const newRoot = record.parentUuid === null && record.type === "user" && !record.isCompactSummary;
    const parent = newRoot ? null : (record.parentUuid ?? record.logicalParentUuid ?? undefined);
    // What follows a compaction may name a message from before it, and still continues from the summary.
    const skipsBoundary = (this.tree.get(parent)?.index ?? this.boundary) < this.boundary;
    const node = this.tree.add(record.uuid, skipsBoundary ? undefined : parent, items);
    if (items[0]?.type === "compaction") this.boundary = node.index;
    else if (response) this.boundary = 0;
    if (items.length > 0 && record.type !== "attachment") this.leaf = node;
  }

  finish(): Pick<Log, "items" | "compactions"> {
    for (const [response, answer] of this.answers) answer.request = response.calls[0];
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
    return { items: [...items], compactions: this.compactions.length };
  }

  private readRecord(record: Fields): LogItem[] {
    switch (record.type) {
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

  private readAnswerLine(record: Fields, response: ApiResponse): LogItem[] {
    const message = asFields(record.message);
    let answer = this.answers.get(response);
    if (!answer) {
      answer = this.maker.create(Kind.Answer, null);
      answer.startTime = this.readyTime;
      this.answers.set(response, answer);
    }
    answer.time = this.advance(record);
    this.maker.addContent(answer, message.content);
    if (asList(message.content).some(isHiddenThinking)) this.thinkers.add(answer);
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

function isHiddenThinking(item: unknown): boolean {
  const block = asFields(item);
  return block.type === "redacted_thinking" || (block.type === "thinking" && !block.thinking);
}
