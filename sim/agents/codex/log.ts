import { Kind } from "../../conversation/conversation.ts";
import { estimateTokens, FRAMING_TOKENS } from "../../conversation/estimate.ts";
import { readUsage, serviceNamed, type UsageNames } from "../../logs/formats/api-usage.ts";
import { addAnswerItem, isAnswerItem, isOutputItem, readOutputItem } from "../../logs/formats/response-items.ts";
import type { Logging } from "../../logs/log.ts";
import {
  type LineFormat,
  type Log,
  type LogItem,
  type LogMessage,
  type LogReader,
  newCompaction,
} from "../../logs/log.ts";
import { MessageMaker, plainText, setHiddenThinking } from "../../logs/messages.ts";
import { type Call, hasLoggedBlocks, promptOf } from "../../logs/replay.ts";
import {
  asCount,
  asFields,
  asJsonText,
  asList,
  asText,
  asTime,
  type Fields,
  isFields,
  valueAt,
} from "../../logs/values.ts";
import { UserTurns } from "./turns.ts";

const RECORD_TYPES = new Set<unknown>(["session_meta", "turn_context", "response_item", "event_msg", "compacted"]);
/** A fork writes out its parent's history without a pause as long as this, and no request is answered as fast. */
const COPYING_MILLISECONDS = 500;
const USAGE: UsageNames = {
  prompt: "input_tokens",
  cacheRead: "cached_input_tokens",
  cacheWrite: "cache_write_input_tokens",
  output: "output_tokens",
};

export const codex: LineFormat = {
  recognises: (record) => RECORD_TYPES.has(record.type) && isFields(record.payload),
  createReader: () => new CodexReader(),
  strangeKind({ type, payload }) {
    const event = asFields(payload).type;
    if (type === "event_msg") return event === "token_count" ? null : asText(event);
    return RECORD_TYPES.has(type) || type === "token_usage_record" ? null : asText(type);
  },
};

/** A reviewer and other helpers of Codex's own name their parent beside their source. */
function parentOf(meta: Fields): string | undefined {
  const helper = valueAt(meta, "source.subagent");
  const parent = helper ? (valueAt(helper, "thread_spawn.parent_thread_id") ?? meta.parent_thread_id) : null;
  return asText(parent) || undefined;
}

class CodexReader implements LogReader {
  private readonly maker = new MessageMaker();
  private readonly items: LogItem[] = [];
  private readonly calls: Call[] = [];
  private readonly counted = new Set<string>();
  private readonly reasoningTokens = new Map<LogMessage, number>();
  private readonly turns = new UserTurns();
  /** The answer that further items belong to. */
  private open: LogMessage | null = null;
  private turnJustStarted = false;
  private readyTime: number | null = null;
  private lastTotal: unknown = null;
  private model: string | null = null;
  private system: string | null = null;
  private contextWindow: number | null = null;
  private compactions = 0;
  private session: string | null = null;
  private parent: string | undefined;
  private service: string | undefined;
  /** While a fork copies: the time of its last record, or of the fork if the copies keep their earlier times. */
  private copiedAt: number | null = null;
  /** The last usage record, which a `token_count` may say again. */
  private recorded: { call: Call; response: unknown; answer: LogMessage | null } | null = null;

  add(record: Fields): void {
    const payload = asFields(record.payload);
    const time = asTime(record.timestamp);
    if (this.copiedAt !== null && time !== null)
      this.copiedAt = time - this.copiedAt < COPYING_MILLISECONDS ? Math.max(time, this.copiedAt) : null;
    if (record.type === "response_item") this.addItem(payload, time);
    else if (record.type === "event_msg") this.addEvent(payload, time);
    else if (record.type === "token_usage_record") this.addUsageRecord(payload, time);
    else if (record.type === "compacted") this.addCompaction(payload, time);
    else if (record.type === "turn_context") this.startTurn(payload);
    else if (record.type === "session_meta") {
      this.system ??= asText(asFields(payload.base_instructions).text) || null;
      // A fork with a `history_base` points into its parent's file, and copies nothing.
      const isFork =
        this.session === null ? payload.forked_from_id && !payload.history_base : payload.id !== this.session;
      if (isFork && this.calls.length === 0) this.copiedAt ??= time;
      if (this.session === null) this.parent = parentOf(payload);
      this.session ??= asText(payload.id);
    }
  }

  finish(): Log {
    for (const [answer, tokens] of this.reasoningTokens) setHiddenThinking(answer, tokens);
    this.turns.markUntyped();
    for (const item of this.calls.length > 0 ? this.items : []) {
      if (item.type === "message" && item.kind === Kind.Answer && !item.request) item.kind = Kind.Aborted;
    }
    const { items, system, calls, compactions, contextWindow, model } = this;
    const first = calls.find((call) => call.model)?.model ?? model;
    for (const call of calls) call.model ??= first;
    const origin = { id: this.session || undefined, parent: this.parent };
    return { format: "codex", items, system, calls, compactions, contextWindow, model, ...origin };
  }

  private startTurn(context: Fields): void {
    this.model = asText(context.model) || this.model;
    if ("service_tier" in context) this.service = serviceNamed(context.service_tier);
    this.items.push({ type: "thinking-level", level: asText(context.effort) });
    if (this.open?.request) this.open = null;
    this.turnJustStarted = true;
  }

  private addItem(item: Fields, time: number | null): void {
    if (isAnswerItem(item)) {
      // With no usage to close an answer, whatever followed it does.
      if (this.calls.length === 0 && this.items.at(-1) !== this.open) this.open = null;
      this.open ??= this.startAnswer();
      this.open.time = time;
      addAnswerItem(this.maker, this.open, item);
    } else if (isOutputItem(item)) this.items.push(readOutputItem(this.maker, item, time));
    else if (item.role === "user") {
      const message = this.maker.user(time, item.content);
      this.turns.addItem(message, plainText(item.content), this.items.length);
      this.items.push(message);
    } else if (item.type === "message") this.items.push(this.maker.create(Kind.Injected, time, item.content));
    else return;
    this.readyTime = time;
  }

  private addEvent(event: Fields, time: number | null): void {
    const info = asFields(event.info);
    this.contextWindow = asCount(info.model_context_window ?? event.model_context_window) || this.contextWindow;
    if (event.type === "token_count") this.addTokenCount(info, time);
    else if (event.type === "thread_settings_applied")
      this.service = serviceNamed(asFields(event.thread_settings).service_tier);
    else if (event.type === "user_message") this.turns.addEvent(asText(event.message));
    else if (event.type === "task_started" || event.type === "turn_aborted") this.open = null;
    else if (event.type === "thread_rolled_back") {
      this.items.length = this.turns.rollBack(asCount(event.num_turns)) ?? this.items.length;
      this.open = null;
    }
  }

  /** One that closes no answer is a summary's, or some other call's. */
  private addUsageRecord(record: Fields, time: number | null): void {
    const call = readUsage(record.usage, USAGE, record.model ?? this.model);
    const total = asFields(record.thread_token_usage).total_tokens;
    if (!this.addCall(call, record.response_id ?? total)) return;
    const closes = this.open && !this.open.request;
    this.recorded = { call, response: record.response_id, answer: closes ? this.open : null };
    if (closes) this.closeAnswer(call, record.usage, time);
    else call.purpose = "other";
  }

  private addTokenCount(info: Fields, time: number | null): void {
    const total = asFields(info.total_token_usage).total_tokens;
    if (total === undefined || total === this.lastTotal) return;
    this.lastTotal = total;
    const call = readUsage(info.last_token_usage, USAGE, this.model);
    if (promptOf(call) === 0 && !call.junk) return;
    const known = this.recorded?.call;
    if (known && promptOf(known) === promptOf(call) && known.output === call.output) {
      if (known.purpose !== "other") return;
      known.purpose = undefined;
      this.closeAnswer(known, info.last_token_usage, time);
    } else if (this.addCall(call, total)) this.closeAnswer(call, info.last_token_usage, time);
  }

  /** False for one that has been counted. */
  private addCall(call: Call, name: unknown): boolean {
    call.id = `${this.session} ${asJsonText(name)} ${promptOf(call)} ${call.output}`;
    if (this.counted.has(call.id)) return false;
    this.counted.add(call.id);
    if (this.copiedAt !== null) call.payer = "parent";
    if (this.service) call.service = this.service;
    this.calls.push(call);
    return true;
  }

  private closeAnswer(call: Call, usage: unknown, time: number | null): void {
    // Early versions start every request with a turn context, and log its usage before its items.
    const itemsFollow = this.turnJustStarted && !this.open;
    const answer = this.open && !this.open.request ? this.open : this.startAnswer();
    answer.time ??= time;
    answer.request = call;
    this.reasoningTokens.set(answer, asCount(asFields(usage).reasoning_output_tokens));
    this.open = itemsFollow ? answer : null;
  }

  private startAnswer(): LogMessage {
    const answer = this.maker.create(Kind.Answer, null);
    answer.startTime = this.readyTime;
    this.items.push(answer);
    this.turnJustStarted = false;
    return answer;
  }

  private addCompaction(payload: Fields, time: number | null): void {
    const { recorded } = this;
    if (
      recorded &&
      (recorded.call.purpose || (recorded.response && recorded.response === payload.compaction_response_id))
    ) {
      recorded.call.purpose = "summary";
      if (recorded.answer) recorded.answer.request = null;
    }
    const history = asList(payload.replacement_history).map(asFields);
    // With neither a summary in words nor an encrypted one, the answers that it kept are all the summary there is.
    const isEncrypted = history.some(({ type }) => asText(type).startsWith("compaction"));
    const answers = payload.message || isEncrypted ? [] : history.filter(({ role }) => role === "assistant");
    const summary = asText(payload.message) || answers.map(({ content }) => plainText(content)).join("\n");
    let carriedTokens = 0;
    for (const item of history.filter((each) => !answers.includes(each))) {
      const text = plainText(item.content);
      if (text && !(summary && text.includes(summary))) carriedTokens += estimateTokens(text) + FRAMING_TOKENS.message;
    }
    const last = this.calls.findLast((call) => !call.purpose);
    this.items.push(
      newCompaction({
        summary: summary ? this.maker.create(Kind.Injected, time, summary) : null,
        carriedTokens,
        tokensBefore: last ? promptOf(last) + last.output : null,
      }),
    );
    this.compactions++;
    this.open = null;
    this.readyTime = time;
  }
}

export const codexLogging: Logging = {
  title: "Codex",
  format: "codex",
  policy: "codex",
  places({ CODEX_HOME }) {
    const roots = (CODEX_HOME || "~/.codex").split(",");
    const logs = roots.flatMap((root) => [`${root}/sessions`, `${root}/archived_sessions`]);
    return { logs, settings: [`${roots[0]}/config.toml`] };
  },
  // A sub-agent's rollout is filed under the day on which it began.
  subAgentFolder: (path) => path.replace(/([/\\]\d{4}[/\\]\d\d[/\\]\d\d)?[/\\]?[^/\\]*$/, "") || ".",
  // Its logged hits take in the last answer.
  loggedAs: (model, replay) => (hasLoggedBlocks(model, replay) ? { ...model, cachesOutput: true } : model),
};
