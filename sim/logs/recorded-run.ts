import { Kind } from "../conversation/conversation.ts";
import { FRAMING_TOKENS } from "../conversation/estimate.ts";
import { plural } from "../format.ts";
import type { LogItem, LogMessage } from "./log.ts";
import { type Call, promptOf, type RecordedCompaction, type RecordedRequest, type RecordedRun } from "./replay.ts";

/** How many requests after its entry a compaction is looked for. */
const LATEST_EFFECT = 4;

/** Splits a log's items into the conversation's messages and what the agent did around them. */
export function separateRun(
  items: LogItem[],
  calls: Call[],
  notes: string[],
): { messages: LogMessage[]; recorded: RecordedRun } {
  const messages: LogMessage[] = [];
  const requests: RecordedRequest[] = [];
  const compactions: RecordedCompaction[] = [];
  const cuts = new Map<LogMessage | null, number | null>();
  for (const item of items) if (item.type === "compaction") cuts.set(item.firstKept, null);
  const listed = new Set<Call>();
  let level: string | null = null;
  let requestedLevel: string | null = null;
  let contextEdited = false;
  let answered = false;

  for (const item of items) {
    if (item.type === "thinking-level") level = item.level;
    else if (item.type === "context-edit") contextEdited = true;
    else if (item.type === "message") {
      if (cuts.has(item)) cuts.set(item, messages.length);
      if (item.request && promptOf(item.request) > 0) {
        const previous = requests.at(-1);
        const { input, cacheRead, cacheWrite, output, model, cost, cacheWrite1h } = item.request;
        const { payer, service, isRegional, day, statedMiss, junk, id } = item.request;
        listed.add(item.request);
        // Written out, because a spread makes each of them several times as large.
        requests.push({
          message: messages.length,
          input,
          cacheRead,
          cacheWrite,
          output,
          start: 0,
          model,
          cost,
          cacheWrite1h,
          payer,
          service,
          isRegional,
          day,
          statedMiss,
          junk,
          id,
          modelChanged: previous !== undefined && previous.model !== model,
          thinkingChanged: previous !== undefined && requestedLevel !== level,
          contextEdited,
        });
        requestedLevel = level;
        contextEdited = false;
      }
      answered ||= item.kind === Kind.Answer;
      messages.push(item);
    } else if (!answered) {
      // A continued session opens with the summary of a conversation that is not in this file.
      if (item.summary) messages.push(item.summary);
    } else {
      compactions.push({
        after: messages.length - 1,
        firstKept: cuts.get(item.firstKept) ?? null,
        summaryChars: item.summary?.chars ?? 0,
        summaryTokens: item.summary ? item.summary.tokens - FRAMING_TOKENS.message : 0,
        carriedTokens: item.carriedTokens,
        tokensBefore: item.tokensBefore,
        reason: item.reason,
        promptAfter: null,
      });
    }
  }
  const recorded = { requests, compactions, otherCalls: calls.filter((call) => !listed.has(call)) };
  findEffects(recorded, notes);
  return { messages, recorded };
}

/** Finds the first request to send each compacted context. Some agents compact in the background and switch later. */
function findEffects({ requests, compactions }: RecordedRun, notes: string[]): void {
  let next = 0;
  let late = 0;
  compactions.forEach((compaction, index) => {
    while (next < requests.length && requests[next].message <= compaction.after) next++;
    const end = compactions[index + 1]?.after ?? Number.POSITIVE_INFINITY;
    const following = requests.slice(next, next + LATEST_EFFECT).filter((request) => request.message <= end);
    const before = next > 0 ? promptOf(requests[next - 1]) : 0;
    const effect = following.find((request) => promptOf(request) < before) ?? following[0];
    if (!effect) return;
    compaction.promptAfter = promptOf(effect);
    if (effect === following[0]) return;
    compaction.after = effect.message - 1;
    late++;
  });
  if (late > 0) {
    notes.push(
      `The prompt shrank only some requests after ${plural(late, "compaction")}, so the replay moves the cut there.`,
    );
  }
}
