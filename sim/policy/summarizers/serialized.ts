import type { Conversation } from "../../conversation/conversation.ts";
import { isResult } from "../../conversation/conversation.ts";
import type { Live } from "../../engine/live.ts";
import type { Measure } from "../../engine/measures.ts";
import { estimateOf, keyed, THINKING } from "../../engine/measures.ts";
import { Origin } from "../../engine/messages.ts";
import type { ModelCall } from "../../engine/provider/provider.ts";
import { onceEach } from "../../memo.ts";
import { chars, flag, tokens } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Summarizer } from "../parts.ts";
import { isSummary } from "../parts.ts";
import { outputParams, outputTokens } from "./length.ts";

/** A path joins the lists once, with the first message that works on it. */
const newPathChars = onceEach(({ file, files, length }: Conversation): Measure => {
  const added = new Int32Array(length);
  const isListed = new Uint8Array(files.length);
  for (let message = 0; message < length; message++) {
    if (file[message] !== 0 && !isListed[file[message]]) added[message] = files[file[message]].length + 1;
    isListed[file[message]] = 1;
  }
  return keyed("new paths", (_chars, _tokens, { source, origin }, position) =>
    origin[position] === Origin.Conversation ? added[source[position]] : 0,
  );
});

/** The sizes of the summaries being sent, of which most policies have one at most. */
function summariesIn({ notes }: Live): { tokens: number; fileListChars: number } {
  const total = { tokens: 0, fileListChars: 0 };
  for (const note of notes) {
    if (!isSummary(note)) continue;
    total.tokens += note.tokens;
    total.fileListChars += note.fileListChars;
  }
  return total;
}

export const serializedSummarizer = defineBlock({
  type: "serialized",
  title: "Fresh call, history as text",
  about: "Flattens the old messages into one new prompt, which shares nothing with the cache. Pi and OpenCode do this.",
  params: {
    ...outputParams,
    resultChars: chars(
      "Results cut to",
      2000,
      "The summarizer sees only the start of each result. 0 means all of it.",
      {
        slider: [0, 20_000],
      },
    ),
    lastTokens: tokens("Only the last", 0, "The summarizer sees only this much of the old messages. 0 means all.", {
      slider: [0, 100_000],
    }),
    thinking: flag("Include thinking", false, "Pi included it before 1.2.0."),
    instructions: tokens("Instructions", 300, "The prompt around the messages.", { slider: [0, 2000] }),
    turnPrefixSize: tokens(
      "Turn prefix summary",
      0,
      "A split turn's start gets a call of its own, of this length. 0 means one call.",
      {
        assumed: true,
        slider: [0, 5000],
      },
    ),
    fileLists: flag("List files", false, "Appends the paths read and changed, which every later summary inherits."),
  },
  guarantees: () => ["fresh-call"],
  create(values): Summarizer {
    const { resultChars, lastTokens, thinking, instructions, turnPrefixSize, fileLists } = values;
    const asText = keyed(`as text ${resultChars} ${thinking}`, (size, whole, session, position, form) => {
      if (isResult(session.kind[position])) {
        return resultChars > 0 && size > resultChars ? Math.ceil((whole * resultChars) / size) : whole;
      }
      const { thinkingChars } = session.conversation;
      const thought = THINKING(size, whole, session, position, form);
      if (!thinking) return whole - thought;
      // Thinking that ordinary requests leave out has no tokens, but its text is still stored.
      return thought > 0 || session.origin[position] !== Origin.Conversation
        ? whole
        : whole + estimateOf(thinkingChars[session.source[position]]);
    });
    return {
      model: values.model,
      plan({ live, from, turnStart, firstKept }) {
        const previous = summariesIn(live);
        const shownFrom = lastTokens > 0 ? Math.max(from, live.fitBack(asText, lastTokens, firstKept)) : from;
        const historyEnd = turnPrefixSize > 0 ? Math.max(shownFrom, turnStart ?? firstKept) : firstKept;
        const calls: ModelCall[] = [];
        // With only a turn prefix to summarize, the previous summary is carried over as it is, so it grows.
        let written = previous.tokens - estimateOf(previous.fileListChars);
        const keepsPrevious = historyEnd === shownFrom && historyEnd < firstKept;
        if (!keepsPrevious) {
          const carried = shownFrom === from ? previous.tokens : 0;
          written = outputTokens(values, live);
          calls.push({
            input: instructions + carried + live.sum(asText, shownFrom, historyEnd),
            output: written,
            extends: null,
          });
        }
        if (historyEnd < firstKept) {
          written += turnPrefixSize;
          calls.push({
            input: instructions + live.sum(asText, historyEnd, firstKept),
            output: turnPrefixSize,
            extends: null,
          });
        }
        const { conversation } = live.session;
        const listsFiles = fileLists && conversation.files.length > 1;
        const fileListChars = listsFiles
          ? previous.fileListChars + live.sum(newPathChars(conversation), from, firstKept)
          : 0;
        const reach = {
          resultChars: resultChars || null,
          from: shownFrom === from ? 0 : live.position(shownFrom),
          keepsPrevious,
        };
        return { calls, tokens: written + estimateOf(fileListChars), fileListChars, reach };
      },
    };
  },
});
