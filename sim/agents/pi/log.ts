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
import { MessageMaker, plainText } from "../../logs/messages.ts";
import { type Call, promptOf } from "../../logs/replay.ts";
import { pathTo, Tree, type TreeNode } from "../../logs/tree.ts";
import { asCount, asFields, asJsonText, asList, asText, asTime, type Fields } from "../../logs/values.ts";

interface Entry {
  item: LogItem | null;
  /** What a compaction keeps from, or what a context edit changes. */
  target?: TreeNode<Entry>;
  system?: Fields;
}

const VERSION_1_TYPES = new Set<unknown>(["message", "compaction", "model_change", "thinking_level_change"]);

const USAGE: UsageNames = {
  input: "input",
  cacheRead: "cacheRead",
  cacheWrite: "cacheWrite",
  cacheWrite1h: "cacheWrite1h",
  output: "output",
  cost: "cost.total",
};

export const pi: LineFormat = {
  // A message entry is enough, so that a damaged header loses nothing.
  recognises: (record) =>
    record.type === "session" || (record.type === "message" && "role" in asFields(record.message)),
  createReader: () => new PiReader(),
  // Usage is read from the top of any entry, and from any message.
  strangeKind: ({ type, usage }) => (type === "message" || usage ? null : asText(type)),
};

class PiReader implements LogReader {
  private readonly maker = new MessageMaker();
  private readonly tree = new Tree<Entry>();
  private readonly calls: Call[] = [];
  private readonly providers = new Map<string | null, string>();
  private leaf: TreeNode<Entry> | null = null;
  /** Version 1 has no ids and numbers its entries, the header being 0. */
  private position = 0;
  private compactions = 0;
  private model: unknown = null;
  /** A fork opens with its parent's entries, which are older than its header. */
  private forkedAt = 0;
  private id: string | undefined;

  add(record: Fields): void {
    if (record.type === "session") {
      if (record.parentSession ?? record.branchedFrom) this.forkedAt = asTime(record.timestamp) ?? 0;
      this.id ??= asText(record.id) || undefined;
      const level = asText(record.thinkingLevel);
      if (level) this.tree.add(undefined, undefined, { item: { type: "thinking-level", level } });
      return;
    }
    const linked = typeof record.id === "string" && "parentId" in record;
    if (linked ? this.tree.get(record.id) : !VERSION_1_TYPES.has(record.type)) return;
    const entry = this.readEntry(record);
    const node = this.tree.add(linked ? record.id : ++this.position, record.parentId, entry);
    if (entry.item || record.type === "message") this.leaf = node;
    // A tool that calls a model puts the usage on its result.
    const message = asFields(record.message);
    const { usage, model } = record.usage || message.role === "assistant" ? record : message;
    if (usage) {
      const purpose = record.type === "compaction" || record.type === "branch_summary" ? "summary" : "other";
      this.addCall({ ...readUsage(usage, USAGE, model ?? this.model), purpose }, asTime(record.timestamp));
    }
  }

  finish(): Log {
    const path = pathTo(this.leaf);
    const { calls, compactions, providers } = this;
    // A fork that never went on is the parent's session under another name. A report still counts its calls once.
    if (calls.every(({ payer }) => payer)) for (const call of calls) delete call.payer;
    return {
      format: "pi",
      items: itemsOf(path),
      system: systemPrompt(path),
      calls,
      compactions,
      providers,
      id: this.id,
    };
  }

  private addCall(call: Call, time: number | null): void {
    if (time !== null) call.id = `${time} ${promptOf(call)} ${call.output}`;
    if (time !== null && time < this.forkedAt) call.payer = "parent";
    this.calls.push(call);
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
    const request = readUsage(message.usage, USAGE, message.model);
    const billed = promptOf(request) + request.output > 0 || request.junk !== undefined;
    // Some local servers report no usage at all, and their answers are still requests.
    const failed = !billed && (message.stopReason === "aborted" || message.stopReason === "error");
    const answer = this.maker.create(failed ? Kind.Aborted : Kind.Answer, time, message.content);
    answer.startTime = asTime(message.timestamp);
    if (billed) {
      answer.request = request;
      this.addCall(request, time);
      this.model = request.model;
      this.providers.set(request.model, asText(message.provider));
    }
    return answer;
  }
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

export const piLogging: Logging = {
  title: "Pi",
  format: "pi",
  policy: "pi",
  places({ PI_CODING_AGENT_DIR, PI_CODING_AGENT_SESSION_DIR }) {
    const root = PI_CODING_AGENT_DIR || "~/.pi/agent";
    const logs = [`${root}/sessions`, ...(PI_CODING_AGENT_SESSION_DIR ? [PI_CODING_AGENT_SESSION_DIR] : [])];
    return { logs, settings: [`${root}/settings.json`], logsKey: "sessionDir" };
  },
};
