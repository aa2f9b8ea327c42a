import { type Conversation, Kind } from "../conversation/conversation.ts";
import { listedModel, priceOn } from "../engine/provider/listed-models.ts";
import {
  type Call,
  LOG_FORMATS,
  type LogFormat,
  type LogTotals,
  PAYERS,
  PURPOSES,
  RECORDED_REASONS,
  type RecordedCompaction,
  type RecordedRequest,
  type Replay,
  STATED_MISSES,
  sumTotals,
  USAGE_PARTS,
} from "./replay.ts";
import { TraceFields } from "./trace-fields.ts";
import { NameTable } from "./values.ts";

/** The `recorded` part of a trace. A field that is 0, false or unknown may be left out of a request. */
export interface TraceRecord {
  model: string | null;
  contextWindow: number | null;
  totals: Omit<LogTotals, "format">;
  requests: Partial<RecordedRequest>[];
  compactions: RecordedCompaction[];
  otherCalls?: Partial<Call>[];
  statedCost?: number;
  agent?: LogFormat;
  version?: number;
}

const SERVICES = ["fast", "priority", "flex", "batch"];
/** Enough to keep each below any price tier. */
const MOST_INFERRED_CALLS = 10_000;

/** A trace does not say when its session ran, so it has only the day on which a call's price began. */
function pricedFrom({ model, day }: Call): Pick<Call, "day"> {
  const price = model && day ? priceOn(model, day) : undefined;
  return price ? { day: price.from } : {};
}

export function toTraceRecord({ model, contextWindow, totals, recorded, agent, version }: Replay): TraceRecord {
  const privateModels = new NameTable();
  // A fine-tune's or a gateway's id can name its owner, so only a listed model keeps its name.
  const shareable = (id: string | null) => id && (listedModel(id)?.name ?? `model-${privateModels.numberOf(id)}`);
  const usual = shareable(model);
  const sharedCall = (call: Call): Partial<Call> => ({
    ...Object.fromEntries(
      [...USAGE_PARTS, "purpose", "payer"].map((name) => [name, call[name as keyof Call]]).filter(([, value]) => value),
    ),
    ...(call.model !== model && { model: shareable(call.model) }),
    ...(call.cost !== null && { cost: call.cost }),
    ...(call.cacheWrite1h !== null && { cacheWrite1h: call.cacheWrite1h }),
    ...(call.service && SERVICES.includes(call.service) && { service: call.service }),
    ...(call.isRegional && { isRegional: true }),
    ...(call.statedMiss && { statedMiss: call.statedMiss }),
    ...pricedFrom(call),
    ...(call.junk && { junk: "a count was no number" }),
  });
  const requests = recorded.requests.map((request) => {
    const shared: Partial<RecordedRequest> = { message: request.message, ...sharedCall(request) };
    if (request.start) shared.start = request.start;
    for (const name of ["modelChanged", "thinkingChanged", "contextEdited"] as const) {
      if (request[name]) shared[name] = true;
    }
    return shared;
  });
  const { format: _, ...counts } = totals;
  const { compactions, statedCost } = recorded;
  const otherCalls = recorded.otherCalls?.map(sharedCall);
  return { model: usual, contextWindow, totals: counts, requests, compactions, otherCalls, statedCost, agent, version };
}

export function readTraceRecord(
  record: TraceFields,
  conversation: Conversation,
): Pick<Replay, "model" | "contextWindow" | "totals" | "recorded" | "agent" | "version"> {
  const model = record.optionalText("model");
  const totals = readTotals(record.object("totals"));
  const requests = readRequests(record.list("requests"), conversation, model);
  const call = new TraceFields("recorded.otherCalls");
  return {
    model,
    contextWindow: record.optionalCount("contextWindow"),
    totals,
    agent: record.has("agent") ? LOG_FORMATS[record.choice("agent", LOG_FORMATS)] : undefined,
    version: record.optionalCount("version") ?? undefined,
    recorded: {
      requests,
      compactions: readCompactions(record.list("compactions"), conversation),
      otherCalls: record.has("otherCalls")
        ? record.list("otherCalls").map((value, index) => readCall(call.of(value, index), model))
        : inferredCalls(totals, requests, model),
      statedCost: record.optionalAmount("statedCost") ?? undefined,
    },
  };
}

/** A trace without `otherCalls` has its abandoned branches only in its totals. */
function inferredCalls(totals: LogTotals, requests: readonly Call[], model: string | null): Call[] {
  const listed = sumTotals("trace", requests, 0).usage;
  const length = Math.min(totals.requests - requests.length, MOST_INFERRED_CALLS);
  const [input, cacheRead, cacheWrite, output] = USAGE_PARTS.map(
    (part) => Math.max(0, totals.usage[part] - listed[part]) / length,
  );
  if (!(input + cacheRead + cacheWrite > 0)) return [];
  return Array.from({ length }, () => ({
    input,
    cacheRead,
    cacheWrite,
    output,
    model,
    cost: null,
    cacheWrite1h: null,
  }));
}

function readCall(call: TraceFields, model: string | null): Call {
  const [input, cacheRead, cacheWrite, output] = USAGE_PARTS.map((part) => Math.round(call.optionalAmount(part) ?? 0));
  return {
    input,
    cacheRead,
    cacheWrite,
    output,
    model: call.optionalText("model") ?? model,
    cost: call.optionalAmount("cost"),
    cacheWrite1h: call.optionalAmount("cacheWrite1h"),
    purpose: call.has("purpose") ? PURPOSES[call.choice("purpose", PURPOSES)] : undefined,
    payer: call.has("payer") ? PAYERS[call.choice("payer", PAYERS)] : undefined,
    service: call.optionalText("service") ?? undefined,
    isRegional: call.flag("isRegional") || undefined,
    day: call.optionalText("day") ?? undefined,
    statedMiss: call.has("statedMiss") ? STATED_MISSES[call.choice("statedMiss", STATED_MISSES)] : undefined,
    junk: call.optionalText("junk") ?? undefined,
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
      ...readCall(request, model),
      start: request.optionalAmount("start", Number.MAX_SAFE_INTEGER) ?? 0,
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
