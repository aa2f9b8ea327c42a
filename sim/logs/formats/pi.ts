import { Kind } from "../../conversation/conversation.ts";
import { formatDollars, plural } from "../../format.ts";
import {
  type LineFormat,
  type Log,
  type LogItem,
  type LogMessage,
  type LogReader,
  type LogRequest,
  newCompaction,
} from "../log.ts";
import { MessageMaker, plainText } from "../messages.ts";
import { promptOf, sumTotals } from "../replay.ts";
import { pathTo, Tree, type TreeNode } from "../tree.ts";
import { asAmount, asCount, asFields, asJsonText, asList, asText, asTime, type Fields } from "../values.ts";

interface Entry {
  item: LogItem | null;
  /** What a compaction keeps from, or what a context edit changes. */
  target?: TreeNode<Entry>;
  system?: Fields;
}

const VERSION_1_TYPES = new Set<unknown>(["message", "compaction", "model_change", "thinking_level_change"]);

export const pi: LineFormat = {
  // A message entry is enough, so that a damaged header loses nothing.
  recognises: (record) =>
    record.type === "session" || (record.type === "message" && "role" in asFields(record.message)),
  createReader: () => new PiReader(),
};

class PiReader implements LogReader {
  private readonly maker = new MessageMaker();
  private readonly tree = new Tree<Entry>();
  private readonly requests: LogRequest[] = [];
  private readonly providers = new Map<string | null, string>();
  private leaf: TreeNode<Entry> | null = null;
  /** Version 1 has no ids and numbers its entries, the header being 0. */
  private position = 0;
  private compactions = 0;
  private otherCalls = 0;
  private otherCost = 0;

  add(record: Fields): void {
    if (record.type === "session") {
      const level = asText(record.thinkingLevel);
      if (level) this.tree.add(undefined, undefined, { item: { type: "thinking-level", level } });
      return;
    }
    const linked = typeof record.id === "string" && "parentId" in record;
    if (!linked && !VERSION_1_TYPES.has(record.type)) return;
    const entry = this.readEntry(record);
    const node = this.tree.add(linked ? record.id : ++this.position, record.parentId, entry);
    if (entry.item || record.type === "message") this.leaf = node;
    if (record.usage) {
      this.otherCalls++;
      this.otherCost += loggedCost(asFields(record.usage)) ?? 0;
    }
  }

  finish(): Log {
    const path = pathTo(this.leaf);
    const notes: string[] = [];
    if (this.otherCalls > 0) {
      const calls = plural(this.otherCalls, "other call");
      notes.push(
        `The totals leave out ${calls} (summaries, cache warming) logged at ${formatDollars(this.otherCost)}.`,
      );
    }
    return {
      items: itemsOf(path),
      system: systemPrompt(path),
      totals: sumTotals("pi", this.requests, this.compactions),
      contextWindow: null,
      providers: this.providers,
      notes,
    };
  }

  private readEntry(record: Fields): Entry {
    const time = asTime(record.timestamp);
    switch (record.type) {
      case "message": {
        const message = asFields(record.message);
        return message.role === "system" ? { item: null, system: message } : { item: this.readMessage(message, time) };
      }
      case "custom_message":
      case "branch_summary":
        return { item: this.maker.create(Kind.Injected, time, record.content ?? record.summary) };
      case "thinking_level_change":
        return { item: { type: "thinking-level", level: asText(record.thinkingLevel) } };
      case "context_edit":
        return { item: { type: "context-edit" }, target: this.tree.get(record.targetId) };
      case "compaction": {
        this.compactions++;
        const summary = this.maker.create(Kind.Injected, time, record.summary);
        return {
          item: newCompaction({ summary, tokensBefore: asCount(record.tokensBefore) || null }),
          target: this.tree.get(record.firstKeptEntryId ?? record.firstKeptEntryIndex),
        };
      }
      default:
        return { item: null };
    }
  }

  private readMessage(message: Fields, logged: number | null): LogMessage | null {
    const time = logged ?? asTime(message.timestamp);
    switch (message.role) {
      case "user":
        return this.maker.user(time, message.content);
      case "assistant":
        return this.readAnswer(message, time);
      case "toolResult":
        return this.maker.result(time, message.toolCallId, message.content);
      case "bashExecution":
        if (message.excludeFromContext) return null;
        return this.maker.create(Kind.Injected, time, [message.command, message.output]);
      case "custom":
      case "hookMessage":
      case "branchSummary":
        return this.maker.create(Kind.Injected, time, message.content ?? message.summary);
      default:
        return null;
    }
  }

  private readAnswer(message: Fields, time: number | null): LogMessage {
    const usage = asFields(message.usage);
    const request: LogRequest = {
      input: asCount(usage.input),
      cacheRead: asCount(usage.cacheRead),
      cacheWrite: asCount(usage.cacheWrite),
      output: asCount(usage.output),
      model: asText(message.model) || null,
      cost: loggedCost(usage),
      cacheWrite1h: asAmount(usage.cacheWrite1h),
    };
    const billed = promptOf(request) + request.output > 0;
    // Some local servers report no usage at all, and their answers are still requests.
    const failed = !billed && (message.stopReason === "aborted" || message.stopReason === "error");
    const answer = this.maker.create(failed ? Kind.Aborted : Kind.Answer, time, message.content);
    answer.startTime = asTime(message.timestamp);
    if (billed) {
      answer.request = request;
      this.requests.push(request);
      this.providers.set(request.model, asText(message.provider));
    }
    return answer;
  }
}

function loggedCost(usage: Fields): number | null {
  return asAmount(asFields(usage.cost).total);
}

function itemsOf(path: TreeNode<Entry>[]): LogItem[] {
  const items: LogItem[] = [];
  // A cut may fall on an entry that is no message; it then keeps from the next one that is.
  const nextMessage = new Map<TreeNode<Entry> | undefined, LogMessage>();
  const cuts = new Set(path.map((node) => node.value.target));
  let waiting: TreeNode<Entry>[] = [];
  let hidAttempt = false;
  for (const node of path) {
    const { item, target } = node.value;
    if (cuts.has(node)) waiting.push(node);
    if (!item || (isFailedAttempt(item) && item.chars === 0)) continue;
    if (item.type === "context-edit" && isFailedAttempt(target?.value.item)) {
      hidAttempt = true;
      continue;
    }
    if (item.type === "message" && waiting.length > 0) {
      for (const cut of waiting) nextMessage.set(cut, item);
      waiting = [];
    } else if (item.type === "compaction") {
      item.firstKept = nextMessage.get(target) ?? null;
      if (hidAttempt) item.reason = "overflow";
    }
    hidAttempt = false;
    items.push(item);
  }
  return items;
}

function isFailedAttempt(item: LogItem | null | undefined): item is LogMessage & { kind: typeof Kind.Aborted } {
  return item?.type === "message" && item.kind === Kind.Aborted;
}

/** Later system messages only patch the first. */
function systemPrompt(path: TreeNode<Entry>[]): string | null {
  const system = path.find((node) => node.value.system)?.value.system;
  if (!system) return null;
  const sections = Object.values(asFields(system.sections)).map(asText);
  return [plainText(system.content), ...sections, ...asList(system.toolsAdded).map(asJsonText)]
    .filter(Boolean)
    .join("\n\n");
}
