import { type Conversation, Kind } from "../conversation/conversation.ts";
import { NameTable } from "./names.ts";
import {
  type LogTotals,
  RECORDED_REASONS,
  type RecordedCompaction,
  type RecordedRequest,
  type Replay,
} from "./replay.ts";
import { TraceFields } from "./trace-fields.ts";

/** The `recorded` part of a trace. A field that is 0, false or unknown may be left out of a request. */
export interface TraceRecord {
  model: string | null;
  contextWindow: number | null;
  totals: Omit<LogTotals, "format">;
  requests: Partial<RecordedRequest>[];
  compactions: RecordedCompaction[];
}

const MODEL_WORDS =
  "claude|opus|sonnet|haiku|gpt|o|codex|oss|gemini|pro|flash|lite|mini|nano|max|fast|turbo|chat|preview|latest|deepseek|reasoner|qwen|coder|kimi|k|glm|grok|llama|mistral|v|r";
const PUBLIC_MODEL_PART = new RegExp(`^(?:${MODEL_WORDS})?\\d{0,8}[ob]?$`);

/** A fine-tune's or a gateway's id can name its owner, so only ids made of public words and numbers pass. */
function publicModelId(model: string): string | null {
  const id = model.slice(model.lastIndexOf("/") + 1).replace(/^(?:\w+\.)?anthropic\.|:\d$/g, "");
  return /^[a-z]/.test(id) && id.split(/[-.@]/).every((part) => PUBLIC_MODEL_PART.test(part)) ? id : null;
}

export function toTraceRecord({ model, contextWindow, totals, recorded }: Replay): TraceRecord {
  const privateModels = new NameTable();
  const shareable = (id: string | null) => id && (publicModelId(id) ?? `model-${privateModels.numberOf(id)}`);
  const { format: _, ...counts } = totals;
  const usual = shareable(model);
  const requests = recorded.requests.map((request) => {
    const { message, cost, cacheWrite1h } = request;
    const shared: Partial<RecordedRequest> = { message };
    for (const name of ["input", "cacheRead", "cacheWrite", "output", "start"] as const) {
      if (request[name]) shared[name] = request[name];
    }
    for (const name of ["modelChanged", "thinkingChanged", "contextEdited"] as const) {
      if (request[name]) shared[name] = true;
    }
    if (request.model !== model) shared.model = shareable(request.model);
    if (cost !== null) shared.cost = cost;
    if (cacheWrite1h !== null) shared.cacheWrite1h = cacheWrite1h;
    return shared;
  });
  return { model: usual, contextWindow, totals: counts, requests, compactions: recorded.compactions };
}

export function readTraceRecord(
  record: TraceFields,
  conversation: Conversation,
): Pick<Replay, "model" | "contextWindow" | "totals" | "recorded"> {
  const model = record.optionalText("model");
  return {
    model,
    contextWindow: record.optionalCount("contextWindow"),
    totals: readTotals(record.object("totals")),
    recorded: {
      requests: readRequests(record.list("requests"), conversation, model),
      compactions: readCompactions(record.list("compactions"), conversation),
    },
  };
}

function readTotals(totals: TraceFields): LogTotals {
  const usage = totals.object("usage");
  const sum = (name: string) => usage.count(name, Number.MAX_SAFE_INTEGER);
  return {
    format: "trace",
    requests: totals.count("requests"),
    compactions: totals.count("compactions"),
    peakPromptTokens: totals.count("peakPromptTokens", Number.MAX_SAFE_INTEGER),
    usage: { input: sum("input"), cacheRead: sum("cacheRead"), cacheWrite: sum("cacheWrite"), output: sum("output") },
    skippedLines: totals.count("skippedLines"),
  };
}

function readRequests(list: unknown[], conversation: Conversation, model: string | null): RecordedRequest[] {
  const request = new TraceFields("recorded.requests");
  let earliest = 0;
  return list.map((value, index) => {
    const message = request.of(value, index).count("message");
    if (message < earliest || conversation.kind[message] !== Kind.Answer) {
      throw request.mistake("message", "must be the index of an answer, later than the one before");
    }
    earliest = message + 1;
    return {
      message,
      input: request.optionalCount("input") ?? 0,
      cacheRead: request.optionalCount("cacheRead") ?? 0,
      cacheWrite: request.optionalCount("cacheWrite") ?? 0,
      output: request.optionalCount("output") ?? 0,
      start: request.optionalAmount("start", Number.MAX_SAFE_INTEGER) ?? 0,
      model: request.optionalText("model") ?? model,
      cost: request.optionalAmount("cost"),
      cacheWrite1h: request.optionalAmount("cacheWrite1h"),
      modelChanged: request.flag("modelChanged"),
      thinkingChanged: request.flag("thinkingChanged"),
      contextEdited: request.flag("contextEdited"),
    };
  });
}

function readCompactions(list: unknown[], conversation: Conversation): RecordedCompaction[] {
  const compaction = new TraceFields("recorded.compactions");
  let earliest = 0;
  return list.map((value, index) => {
    const after = compaction.of(value, index).count("after", conversation.length - 1);
    if (after < earliest) throw compaction.mistake("after", "must not be earlier than the one before");
    earliest = after;
    return {
      after,
      firstKept: compaction.optionalCount("firstKept", after),
      summaryChars: compaction.count("summaryChars"),
      summaryTokens: compaction.count("summaryTokens"),
      carriedTokens: compaction.optionalCount("carriedTokens") ?? 0,
      tokensBefore: compaction.optionalCount("tokensBefore"),
      reason: RECORDED_REASONS[compaction.choice("reason", RECORDED_REASONS)],
      promptAfter: compaction.optionalCount("promptAfter", Number.MAX_SAFE_INTEGER),
    };
  });
}
