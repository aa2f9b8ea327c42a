import { isResult } from "../conversation/conversation.ts";
import type { Live } from "../engine/live.ts";
import { CHARS, ESTIMATE, estimateOf, keyed, TOKENS, withoutThinking } from "../engine/measures.ts";
import { Origin } from "../engine/messages.ts";
import { choice, flag, times } from "../settings/param.ts";
import { defineBlock } from "./block.ts";
import type { Meter } from "./parts.ts";

export const usageMeter = defineBlock({
  type: "usage",
  title: "Last reported usage",
  about:
    "Trusts the provider's count of the last request, and estimates when there is none. Pi, Codex and OpenCode do this.",
  params: {
    output: flag("Count the last answer", true, "Adds the output of the last request to its prompt."),
    newer: flag("Estimate newer messages", true, "Adds an estimate of what has arrived since."),
    charsPerToken: times("Characters a token", 4, "In that estimate. Claude Code uses 3.", {
      min: 0.1,
      slider: [1, 6],
    }),
    estimates: flag("Estimate without a report", true, "Otherwise it reads nothing after a rejection, as Codex does."),
  },
  create({ output, newer, charsPerToken, estimates }): Meter {
    const most = Math.max(1, 4 / charsPerToken);
    // The most that a message can add to a reading: reported, as an answer's output, or estimated.
    const growth = keyed(`usage at ${charsPerToken}`, (chars, tokens, { conversation, source }, position) =>
      Math.max(tokens, conversation.outputTokens[source[position]], Math.ceil(most * estimateOf(chars))),
    );
    const read: Meter["read"] = ({ live, reported }) => {
      if (reported === null) return estimates ? live.promptEstimate : 0;
      const since = newer ? live.ledger.sum(ESTIMATE, null, reported.answerAt + 1, live.position(live.count)) : 0;
      return reported.promptTokens + (output ? reported.output : 0) + Math.ceil((4 * since) / charsPerToken);
    };
    return {
      read,
      // One token early, for the rounding of a division.
      alarmAt: (tokens, alarm, view) => alarm.after(growth, tokens - 1 - Math.max(read(view), view.promptTokens)),
    };
  },
});

const ASSUMED_ID_CHARS = 30;
const CALL = '{"name":"","args":,"id":"","type":"tool_call"},'.length + ASSUMED_ID_CHARS;

/** LangChain's count: the text, the list of calls as JSON, and each result's call id, but no thinking. */
const WITH_CALL_JSON = keyed("with calls as JSON", (chars, _tokens, session, position, form) => {
  const { conversation, kind, origin, source } = session;
  if (isResult(kind[position])) return chars + ASSUMED_ID_CHARS;
  if (origin[position] !== Origin.Conversation) return chars;
  const calls = conversation.toolCalls[source[position]];
  return withoutThinking(chars, session, position, form) + (calls > 0 ? 1 + calls * CALL : 0);
});

export const estimateMeter = defineBlock({
  type: "estimate",
  title: "Estimate from characters",
  about: "Divides the characters by a constant and never asks the provider. LangChain does this; Cline calibrates it.",
  params: {
    charsPerToken: times("Characters a token", 4, "The divisor. The total is rounded up.", {
      min: 0.1,
      slider: [1, 6],
    }),
    scope: choice(
      "Counts",
      "request",
      { request: "The whole request", history: "History only" },
      "History leaves out the system prompt and tools.",
    ),
    callJson: flag(
      "Count calls as JSON",
      false,
      "Takes in call ids and the JSON around calls, and leaves out thinking.",
    ),
    calibrate: flag("Calibrate", false, "Scales the estimate up to the last reported prompt, by at most four times."),
  },
  create({ charsPerToken, scope, callJson, calibrate }): Meter {
    const size = callJson ? WITH_CALL_JSON : CHARS;
    const charsIn = (live: Live): number =>
      (scope === "request" ? live.system.chars : 0) + live.sumNotes((note) => note.chars) + live.sum(size);
    return {
      read({ live, reported }) {
        const estimate = Math.ceil(charsIn(live) / charsPerToken);
        return calibrate && reported ? Math.min(4 * estimate, Math.max(estimate, reported.promptTokens)) : estimate;
      },
      alarmAt(tokens, alarm, { live, reported, promptTokens }) {
        alarm.after(size, Math.floor((tokens - 1) * charsPerToken) - charsIn(live));
        if (calibrate) alarm.after(TOKENS, tokens - Math.max(promptTokens, reported?.promptTokens ?? 0));
      },
    };
  },
});

export const exactMeter = defineBlock({
  type: "exact",
  title: "The true count",
  about: "Knows what the provider would count, as a server does, or an agent with the model's tokenizer.",
  params: {},
  create: (): Meter => ({
    read: (view) => view.promptTokens,
    alarmAt: (tokens, alarm, view) => alarm.after(TOKENS, tokens - view.promptTokens),
  }),
});
