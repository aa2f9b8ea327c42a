import { placeOf } from "../conversation/conversation.ts";
import type { Usage } from "../engine/provider/prices.ts";
import type { Call, RecordedRun } from "../logs/replay.ts";
import { callsOf, STATED_MISSES, sumTotals } from "../logs/replay.ts";
import type { Trace } from "../logs/trace.ts";
import { replayToTrace } from "../logs/trace.ts";
import type { Run } from "../policy/run.ts";
import { sum } from "../sum.ts";

/** What a tested program sends before the conversation's messages: its system prompt and its tools. */
export function headOf({ requests, ledger }: Run): number {
  const first = requests.find(({ accepted }) => accepted);
  return first ? Math.max(0, first.promptTokens - sum(ledger.tape.tokens.subarray(0, first.at))) : 0;
}

/** A tested run as a trace that carries what was billed: sizes and times, and no text of the program's. */
export function traceOfRun(run: Run): Trace {
  const { setup, requests, compactions, steps, ledger } = run;
  const { conversation, model } = setup;
  const accepted = requests.filter((each) => each.accepted);
  const callOf = (
    { input, cacheRead, cacheWrite, output, cost }: Usage & { cost: number },
    name = model.name,
  ): Call => ({
    input,
    cacheRead,
    cacheWrite,
    output,
    cost,
    model: name,
    cacheWrite1h: null,
  });
  const own = accepted.filter(({ message }) => message !== null);
  const summaries = steps.flatMap((step) => (step.type === "compaction" || step.type === "skip" ? step.calls : []));
  const recorded: RecordedRun = {
    requests: own.map((request) => ({
      ...callOf(request),
      message: request.at,
      start: request.time,
      statedMiss: STATED_MISSES.find((cause) => cause === request.miss),
      modelChanged: false,
      thinkingChanged: false,
      contextEdited: false,
    })),
    compactions: compactions.map(({ at, firstKept, summary, tokensBefore, promptAfter, reason }) => ({
      after: at - 1,
      firstKept,
      summaryChars: summary?.chars ?? 0,
      summaryTokens: summary?.tokens ?? 1,
      carriedTokens: 0,
      tokensBefore,
      reason,
      promptAfter,
    })),
    otherCalls: [
      ...accepted
        .filter(({ message }) => message === null)
        .map((each): Call => ({ ...callOf(each), purpose: "other" })),
      ...summaries.map((call): Call => ({ ...callOf(call, call.model), purpose: "summary" })),
    ],
  };
  // A trace holds the provider's own counts, and ends where the program did.
  const length = placeOf(conversation, own.at(-1)?.at ?? 0) + 1;
  const tokens = ledger.tape.tokens.slice(0, length);
  const head = headOf(run);
  const played = { ...conversation, length, tokens, events: [], system: { chars: 4 * head, tokens: head } };
  recorded.compactions = recorded.compactions.filter(({ after }) => after < length);
  const totals = sumTotals("trace", callsOf(recorded), recorded.compactions.length);
  return replayToTrace({
    format: "trace",
    conversation: played,
    totals,
    skipped: [],
    notes: [],
    model: model.name,
    contextWindow: model.window,
    recorded,
  });
}
