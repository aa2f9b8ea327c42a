// What a reader tells the user about a log: what it left out, estimated or could not use.

import { Kind } from "../conversation/conversation.ts";
import { formatCount, formatList, plural } from "../format.ts";
import { sumOf } from "../sum.ts";
import type { LogMessage } from "./log.ts";
import { MAX_STORED_CHARS } from "./messages.ts";
import { callsOf, isOwnRequest, type RecordedRequest, type RecordedRun, type Replay } from "./replay.ts";

const MOST_LINES_NAMED = 5;

/** What could not be read, so that the figures may be short. */
export function damageIn({ recorded, skipped, totals, unread = [] }: Replay): string[] {
  const junk = callsOf(recorded).filter((call) => call.junk);
  const lines = skipped.slice(0, MOST_LINES_NAMED).map(({ line, reason }) => `line ${line} (${reason})`);
  return [
    junk.length > 0 &&
      `The usage of ${plural(junk.length, "call")} is unusable: ${junk[0].junk}. The totals lack that figure.`,
    unread.length > 0 &&
      `There is usage in ${formatList(unread)}, which Cutpoint does not know. The bill may be short by that much.`,
    lines.length > 0 && `Skipped ${plural(totals.skippedLines, "line")}: ${lines.join(", ")}.`,
  ].filter((note) => note !== false);
}

export function describeCalls(recorded: RecordedRun): string[] {
  const copied = callsOf(recorded).filter(({ payer }) => payer === "parent").length;
  const abandoned = recorded.otherCalls?.filter(isOwnRequest).length ?? 0;
  return [
    copied > 0 && `It opens with ${plural(copied, "call")} copied from another session, which paid for them.`,
    abandoned > 0 &&
      `The bill has ${plural(abandoned, "request")} on abandoned branches. Policies replay the surviving branch, and are charged those as they were.`,
  ].filter((note) => note !== false);
}

export function describeGaps(
  messages: LogMessage[],
  { requests }: RecordedRun,
  placeholders: Set<RecordedRequest>,
): string[] {
  const unlogged = messages.filter(({ kind }) => kind === Kind.Answer).length - requests.length;
  const missing = sumOf(placeholders, ({ message, output }) => messages[message].tokens - output);
  return [
    placeholders.size > 0 &&
      `The output count of ${plural(placeholders.size, "answer")} is a placeholder, so the bill lacks about ${plural(missing, "token")} of output.`,
    unlogged > 0 &&
      `No usage was logged for ${plural(unlogged, "answer")}, so sizes there are estimated from the text.`,
    messages.every(({ time }) => time === null) &&
      "The log has no times, so in the replay the cache ages only during a pause that you add.",
    messages.some(({ words }) => words === null) &&
      `Only the first ${formatCount(MAX_STORED_CHARS)} characters are kept for reading. Later messages have their true sizes and filler text.`,
  ].filter((note) => note !== false);
}
