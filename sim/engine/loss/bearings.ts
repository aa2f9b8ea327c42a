import { isResult } from "../../conversation/conversation.ts";
import { onceEach } from "../../memo.ts";
import { lastAtMost } from "../../search.ts";
import { holds } from "../context.ts";
import type { Live } from "../live.ts";
import type { Compaction } from "../steps.ts";
import type { Tape } from "../tape.ts";

/** A shorter result is an acknowledgement, and nothing to work from. */
const LEAST_TOKENS = 200;
/** The reading was measured in windows of this size and more. In a smaller one, an agent makes do with less. */
const MEASURED_WINDOW = 200_000;

/** A tape's results that can be worked from. */
const workingResultsOf = onceEach(({ conversation: { length }, kind, tokens }: Tape) => {
  const isWorking = (message: number): boolean => isResult(kind[message]) && tokens[message] >= LEAST_TOKENS;
  let count = 0;
  for (let message = 0; message < length; message++) if (isWorking(message)) count++;
  const results = new Int32Array(count);
  for (let message = length - 1; message >= 0; message--) if (isWorking(message)) results[--count] = message;
  return results;
});

/**
 * The results that an agent reads again to find its feet after a compaction, newest first. It works from `budget`
 * tokens of its newest results. Those that are still sent, whole or as a stub, and what the policy adds back count
 * towards that. It never refills more than half of the room that the compaction made.
 */
export function bearingsLost(compaction: Compaction, { session, context, ledger }: Live, budget: number): number[] {
  const { before, stored, summary, promptBefore, promptAfter } = compaction;
  // A sub-agent's report takes nothing from the agent that gets it.
  if (summary?.source?.context.parent) return [];
  const { tokens } = ledger.tape;
  const results = workingResultsOf(ledger.tape);
  const lost: number[] = [];
  let wanted = budget * Math.min(1, context.model.window / MEASURED_WINDOW);
  let room = (promptBefore - promptAfter) / 2;
  for (const note of context.notes) if (note.kind === "reinjected") wanted -= note.tokens;
  for (let index = before.ranges.length - 1; index >= 0; index--) {
    const { from, to, form } = before.ranges[index];
    const isLeftOut = form?.leaves === "stub" || form?.leaves === "placeholder";
    const [first, end] = [session.messageFrom(from), session.messageFrom(Math.min(to, stored))];
    for (let place = lastAtMost(results, end - 1, -1); place >= 0 && results[place] >= first; place--) {
      const result = results[place];
      if (2 * wanted < LEAST_TOKENS) return lost;
      // A result that would overshoot by more than it helps is left.
      if (tokens[result] > 2 * wanted) continue;
      const position = session.positionOf(result);
      if (position === null) continue;
      wanted -= tokens[result];
      if (isLeftOut || holds(context, position)) continue;
      room -= tokens[result];
      if (room < 0) return lost;
      lost.push(result);
    }
  }
  return lost;
}
