import { type Conversation, emptyColumns, type Size, withColumns } from "../conversation/conversation.ts";
import { InputError } from "../input-error.ts";
import type { Log, LogMessage } from "./log.ts";
import { describeCalls, describeGaps } from "./notes.ts";
import { withResultsAfterCalls } from "./order.ts";
import { settlePrices } from "./pricing.ts";
import { separateRun } from "./recorded-run.ts";
import { type Call, type RecordedRequest, type Replay, sumTotals } from "./replay.ts";
import { applyTrueSizes, withPlaceholderOutput } from "./true-sizes.ts";
import { heaviest, MAX_COUNT, MAX_TOOLS, NameTable } from "./values.ts";

export function assembleReplay(log: Log): Replay {
  const { format, calls, contextWindow = null, system: systemText = null } = log;
  const totals = sumTotals(format, calls, log.compactions);
  totals.requests = log.requests ?? totals.requests;
  const notes = [...(log.notes ?? []), ...settlePrices(log)];
  const { messages, recorded } = separateRun(withResultsAfterCalls(log.items), calls, notes);
  if (messages.length === 0) throw new InputError("This log holds no messages, so there is nothing to replay.");
  recorded.statedCost = log.statedCost || undefined;

  const placeholders = withPlaceholderOutput(messages, log.mayHavePlaceholders ? recorded.requests : []);
  const system = applyTrueSizes(messages, recorded, systemText, placeholders);
  const conversation = toConversation(messages, system, systemText);
  for (const request of recorded.requests) conversation.outputTokens[request.message] = request.output;
  const startedAt = setTimes(conversation, messages, recorded.requests);
  notes.push(...describeCalls(recorded), ...describeGaps(messages, recorded, placeholders));
  const model = commonestModel(recorded.requests) ?? commonestModel(calls) ?? log.model ?? null;
  const provider = log.providers?.get(model);
  const modelKey = provider && model ? `${provider}/${model}` : undefined;
  const { id, parent, version, unread } = log;
  const origin = { startedAt, agent: format, id, parent, version, unread };
  return { format, conversation, totals, skipped: [], notes, model, modelKey, contextWindow, ...origin, recorded };
}

function toConversation(messages: LogMessage[], system: Size, systemText: string | null): Conversation {
  const columns = emptyColumns(messages.length);
  const tools = new NameTable(MAX_TOOLS);
  const files = new NameTable();
  messages.forEach((message, index) => {
    columns.kind[index] = message.kind;
    columns.chars[index] = Math.min(message.chars, MAX_COUNT);
    columns.tokens[index] = Math.min(message.tokens, MAX_COUNT);
    columns.thinkingChars[index] = message.thinkingChars;
    columns.thinkingTokens[index] = Math.min(message.thinkingTokens, MAX_COUNT);
    columns.argumentChars[index] = message.argumentChars;
    columns.argumentTokens[index] = Math.min(message.argumentTokens, MAX_COUNT);
    columns.toolCalls[index] = message.calls.length;
    message.calls.forEach((call, position) => {
      columns.tool[index + 1 + position] = tools.numberOf(call.name);
      columns.file[index + 1 + position] = files.numberOf(call.file);
    });
  });
  return withColumns(columns, {
    length: messages.length,
    system,
    recorded: true,
    tools: tools.names,
    files: files.names,
    facts: [],
    events: [],
    text: { type: "stored", system: systemText, messages: messages.map((message) => message.words) },
  });
}

/**
 * A request starts when the message before its answer is complete, so a logged start replaces that message's time.
 * Returns when the conversation began.
 */
function setTimes(conversation: Conversation, messages: LogMessage[], requests: RecordedRequest[]): number | undefined {
  const origin = messages.find((message) => message.time !== null)?.time ?? 0;
  let elapsed = 0;
  let next = 0;
  messages.forEach((message, index) => {
    if (requests[next]?.message === index) requests[next++].start = elapsed / 1000;
    const time = messages[index + 1]?.startTime ?? message.time ?? origin;
    const step = Math.min(Math.max(0, time - origin - elapsed), MAX_COUNT * 1000);
    conversation.seconds[index] = step / 1000;
    elapsed += step;
  });
  return origin || undefined;
}

function commonestModel(calls: Call[]): string | null {
  const named = calls.flatMap(({ model }) => model || []);
  return heaviest(named, String, () => 1)[0] ?? null;
}
