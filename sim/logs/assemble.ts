import { type Conversation, emptyColumns, Kind, type Size, withColumns } from "../conversation/conversation.ts";
import { formatCount, plural } from "../format.ts";
import { InputError } from "../input-error.ts";
import type { Log, LogMessage } from "./log.ts";
import { MAX_STORED_CHARS } from "./messages.ts";
import { MAX_TOOLS, NameTable } from "./names.ts";
import { withResultsAfterCalls } from "./order.ts";
import { separateRun } from "./recorded-run.ts";
import { promptOf, type RecordedRequest, type RecordedRun, type Replay } from "./replay.ts";
import { applyTrueSizes, repairPlaceholderOutput } from "./true-sizes.ts";
import { MAX_COUNT } from "./values.ts";

export function assembleReplay(log: Log): Replay {
  const { totals, contextWindow } = log;
  const notes = [...log.notes];
  const { messages, recorded } = separateRun(withResultsAfterCalls(log.items), notes);
  if (messages.length === 0) throw new InputError("This log holds no messages, so there is nothing to replay.");

  const placeholders = totals.format === "claude-code" ? repairPlaceholderOutput(messages, recorded.requests) : 0;
  if (placeholders > 0) {
    notes.push(
      `The logged output count of ${plural(placeholders, "answer")} is a placeholder. The replay estimates it from the text; the totals are as logged.`,
    );
  }
  const system = applyTrueSizes(messages, recorded, log.system);
  const conversation = toConversation(messages, system, log.system);
  for (const request of recorded.requests) conversation.outputTokens[request.message] = request.output;
  setTimes(conversation, messages, recorded.requests);
  notes.push(...describeGaps(messages, recorded.requests.length, totals.requests));
  notes.push(...describeShrinks(recorded));
  const model = commonestModel(recorded.requests) ?? log.model ?? null;
  const provider = log.providers?.get(model);
  const modelKey = provider && model ? `${provider}/${model}` : undefined;
  return { format: totals.format, conversation, totals, skipped: [], notes, model, modelKey, contextWindow, recorded };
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

/** A request starts when the message before its answer is complete, so a logged start replaces that message's time. */
function setTimes(conversation: Conversation, messages: LogMessage[], requests: RecordedRequest[]): void {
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
}

function describeGaps(messages: LogMessage[], recordedRequests: number, allRequests: number): string[] {
  const notes: string[] = [];
  const answers = messages.filter((message) => message.kind === Kind.Answer).length;
  if (allRequests > answers) {
    notes.push(
      `The totals include ${plural(allRequests - answers, "request")} on abandoned branches, which the replay leaves out.`,
    );
  }
  if (recordedRequests < answers) {
    notes.push(
      `No usage was logged for ${plural(answers - recordedRequests, "answer")}, so sizes there are estimated from the text.`,
    );
  }
  if (messages.every((message) => message.time === null)) {
    notes.push("The log has no times, so the cache never expires in the replay.");
  }
  if (messages.some((message) => message.words === null)) {
    notes.push(
      `Only the first ${formatCount(MAX_STORED_CHARS)} characters are kept for reading. Later messages have their true sizes and filler text.`,
    );
  }
  return notes;
}

function describeShrinks({ requests, compactions }: RecordedRun): string[] {
  const compacted = new Set(compactions.map((compaction) => compaction.promptAfter));
  let count = 0;
  let tokens = 0;
  for (let index = 1; index < requests.length; index++) {
    const prompt = promptOf(requests[index]);
    const shrink = promptOf(requests[index - 1]) - prompt;
    if (shrink <= 0 || compacted.has(prompt)) continue;
    count++;
    tokens += shrink;
  }
  if (count === 0) return [];
  return [
    `The logged prompt shrank ${plural(count, "time")} without a compaction, by ${plural(tokens, "token")} in all, as when reasoning or old results are dropped. The replay keeps everything, so its prompts are larger from there on.`,
  ];
}

function commonestModel(requests: RecordedRequest[]): string | null {
  const counts = new Map<string | null, number>();
  for (const { model } of requests) if (model) counts.set(model, (counts.get(model) ?? 0) + 1);
  let commonest: string | null = null;
  for (const [model, count] of counts) if (count > (counts.get(commonest) ?? 0)) commonest = model;
  return commonest;
}
