import { isResult } from "../../conversation/conversation.ts";
import type { Live } from "../../engine/live.ts";
import {
  estimateOf,
  FINAL_ANSWERS,
  keyed,
  lineBreaks,
  MESSAGES,
  RESULTS,
  STEPS,
  TOKENS,
  TURNS,
} from "../../engine/measures.ts";
import type { View } from "../../engine/policy.ts";
import { chars, choice, count, flag, text, tokens } from "../../settings/param.ts";
import { defineBlock, nameList } from "../block.ts";
import { pendingFrom } from "../cuts/boundary.ts";
import type { Mask } from "../parts.ts";
import { shortened, shrunk } from "./size-cap.ts";

/** Gemini CLI weighs a result as JSON, with its own words around it. */
const AROUND_RESULT = 130;

const WITHOUT_CALLS = keyed("without calls", (size, _tokens, session, position) => {
  const message = session.messageAt(position);
  if (isResult(session.kind[position])) return size + lineBreaks(size, session, position) + AROUND_RESULT;
  return message === null ? size : size - session.conversation.argumentChars[message];
});

/** What awaits an answer is not yet in the history. */
const historyChars = (view: View): number =>
  view.live.sumNotes((note) => note.chars) + view.live.sum(WITHOUT_CALLS, 0, pendingFrom(view));

export const oldResultsMask = defineBlock({
  type: "old-results",
  title: "Mask old results",
  about:
    "Replaces old tool results with a placeholder and keeps their calls. SWE-agent, Gemini CLI and Anthropic's API do this.",
  params: {
    protect: count("Leave the newest", 10, "Results, unless another unit is chosen.", {
      basic: true,
      slider: [0, 100],
    }),
    unit: choice(
      "Counted in",
      "results",
      {
        results: "Results",
        steps: "Answered steps",
        messages: "Messages",
        turns: "Turns",
        tokens: "Tokens of results",
      },
      "What the protected stretch is measured in.",
    ),
    skipTurns: count("Skip the newest turns", 0, "Turns passed over before counting starts.", { slider: [0, 10] }),
    every: count("Move every", 1, "The boundary moves in batches of this many results, which spares the cache.", {
      min: 1,
      slider: [1, 100],
    }),
    minimumGain: tokens(
      "Only to free",
      0,
      "The boundary waits until this many estimated tokens of results lie behind it.",
      {
        slider: [0, 100_000],
      },
    ),
    above: tokens("Only above", 0, "The prompt size at which masking starts.", { slider: [0, 500_000] }),
    aboveChars: chars("Only above, in characters", 0, "The same for the history's text and results, without calls.", {
      slider: [0, 1_000_000],
    }),
    recomputed: flag(
      "Judge the unmasked prompt",
      false,
      "Once over that size, the boundary then moves on every request.",
      {
        assumed: true,
      },
    ),
    exempt: text("Never mask", "", "Tool names, separated by commas."),
    placeholder: chars("Placeholder", 40, "What is left of a result. A shorter result stays as it is.", {
      slider: [0, 1000],
    }),
    keepsStart: flag("Keep the start", false, "What is left is the result's own beginning."),
    point: choice(
      "Runs",
      "beforeRequest",
      { beforeRequest: "Before each request", turnEnd: "When a turn ends" },
      "When the boundary may move.",
    ),
  },
  guarantees: () => ["never-grows"],
  create(values): Mask {
    const { protect, unit, skipTurns, every, minimumGain, above, aboveChars, recomputed, exempt, placeholder } = values;
    const isExempt = nameList(exempt);
    const leaves = values.keepsStart ? undefined : "placeholder";
    const form = shortened("masked", `to ${placeholder} but ${exempt}`, leaves, (session, position) =>
      isExempt(session.toolAt(position)) ? Number.POSITIVE_INFINITY : placeholder,
    );
    const resultEstimate = keyed(`estimate of results but ${exempt}`, (size, _tokens, session, position) =>
      isResult(session.kind[position]) && !isExempt(session.toolAt(position)) ? estimateOf(size) : 0,
    );

    function protectedFrom(view: View): number {
      const { live } = view;
      const end = skipTurns > 0 ? (live.reachBack(TURNS, skipTurns) ?? 0) : live.count;
      if (unit === "turns") return protect === 0 ? end : (live.reachBack(TURNS, protect, end) ?? 0);
      if (unit === "messages") return live.fitBack(MESSAGES, protect, end);
      if (unit === "steps") return live.fitBack(STEPS, protect, Math.min(end, pendingFrom(view)));
      if (unit === "results") return live.fitBack(RESULTS, protect, end);
      // The model must see its newest message at least once, however large.
      return Math.min(live.fitBack(resultEstimate, protect, end), Math.max(0, live.count - 1));
    }

    function maskedAway(live: Live, masked: number): number {
      if (masked === 0) return 0;
      const whole = live.ledger.sum(TOKENS, null, live.position(0), live.position(masked - 1) + 1);
      return whole - live.sum(TOKENS, 0, masked);
    }

    return {
      point: values.point,
      masked(view) {
        const { live, promptTokens } = view;
        const masked = live.endOf(form);
        if (promptTokens + (recomputed ? maskedAway(live, masked) : 0) <= above) return null;
        if (aboveChars > 0 && historyChars(view) < aboveChars) return null;
        const boundary = protectedFrom(view);
        const due =
          live.sum(RESULTS, masked, boundary) >= every && live.sum(resultEstimate, masked, boundary) >= minimumGain;
        return due ? shrunk(live, masked, boundary, form) : null;
      },
      // Every condition must hold, so any one that does not yet is enough to sleep on.
      setAlarm(alarm, { live, promptTokens }) {
        if (values.point === "turnEnd") return alarm.after(FINAL_ANSWERS, 1);
        const masked = live.endOf(form);
        const tokensToGo = above + 1 - promptTokens - (recomputed ? maskedAway(live, masked) : 0);
        if (tokensToGo > 0) return alarm.after(TOKENS, tokensToGo);
        const charsToGo = aboveChars && aboveChars - live.sumNotes((note) => note.chars) - live.sum(WITHOUT_CALLS);
        if (charsToGo > 0) return alarm.after(WITHOUT_CALLS, charsToGo);
        const gainToGo = minimumGain && minimumGain - live.sum(resultEstimate, masked);
        if (gainToGo > 0) return alarm.after(resultEstimate, gainToGo);
        alarm.after(RESULTS, every + (unit === "results" ? protect : 0) - live.sum(RESULTS, masked));
      },
    };
  },
});
