import { Kind } from "../../conversation/conversation.ts";
import type { Note } from "../../engine/context.ts";
import type { Live } from "../../engine/live.ts";
import { ESTIMATE, keyed, lineBreaks } from "../../engine/measures.ts";
import { formatCount } from "../../format.ts";
import { chars, choice, flag, share, tokens } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import { promptsIn } from "../layout.ts";
import type { Cut, CutRequest, Repeat } from "../parts.ts";
import {
  boundaryGuarantees,
  boundaryParams,
  lastTurnBoundary,
  snapToBoundary,
  turnAtOrAfter,
  turnAtOrBefore,
} from "./boundary.ts";

export const fitTokensCut = defineBlock({
  type: "fit-tokens",
  title: "Keep what fits a budget",
  about: "Keeps the longest tail that stays under a budget tied to the window. OpenCode and sliding windows do this.",
  params: {
    share: share("Budget", 0.25, "A share of the window, once the margin is taken off it.", { basic: true }),
    margin: tokens("Margin", 0, "Taken off the window first.", { slider: [0, 100_000] }),
    atLeast: tokens("Budget at least", 0, "The smallest budget.", { slider: [0, 100_000] }),
    atMost: tokens("Budget at most", 0, "The largest budget. 0 means no limit.", { slider: [0, 200_000] }),
    ...boundaryParams,
    ifAllFits: choice(
      "If everything fits",
      "nothing",
      { nothing: "Do nothing", "last-turn": "Keep the unfinished turn", everything: "Summarize everything" },
      "What to do when the budget covers every message.",
    ),
    json: chars("JSON around a part", 0, "Weighs messages as JSON, with this much around each text, call and result.", {
      slider: [0, 500],
    }),
    byTurns: flag(
      "Count in turns",
      false,
      "Nothing before the first user message is kept. After a rejection, the budget is for what precedes the last one, which is then said again.",
    ),
  },
  guarantees: (values) =>
    boundaryGuarantees(values).filter((promise) => promise !== "whole-turns" || values.ifAllFits !== "everything"),
  create(values): Cut {
    const budget = (window: number): number => {
      const tied = Math.max(values.atLeast, Math.floor(values.share * (window - values.margin)));
      return values.atMost > 0 ? Math.min(values.atMost, tied) : tied;
    };
    const asJson = keyed(`as JSON with ${values.json}`, (size, _tokens, session, position) => {
      const calls =
        session.kind[position] === Kind.Answer ? session.conversation.toolCalls[session.source[position]] : 0;
      return size + lineBreaks(size, session, position) + values.json * (1 + calls);
    });
    const fitBack = ({ live, window }: CutRequest, end?: number): number =>
      values.json > 0 ? live.fitBack(asJson, 4 * budget(window), end) : live.fitBack(ESTIMATE, budget(window), end);
    return {
      rule: (window) => `keep what fits in ${formatCount(budget(window))} estimated tokens`,
      find(request) {
        const { live, reason } = request;
        const repeats = (values.byTurns && reason === "overflow" && repeatIn(live)) || undefined;
        const reachedAt = fitBack(request, repeats?.at);
        const earliest = values.byTurns ? firstPromptIn(live) : 0;
        const firstKept = Math.max(snapToBoundary(request, reachedAt, values), earliest);
        if (repeats)
          return { firstKept: firstKept > 0 && firstKept < repeats.at ? firstKept : live.count, reachedAt, repeats };
        if (reachedAt > 0 || earliest > 0) return { firstKept, reachedAt };
        if (values.ifAllFits === "nothing") return { firstKept: 0 };
        return { firstKept: values.ifAllFits === "everything" ? live.count : lastTurnBoundary(request) };
      },
    };
  },
});

/** Steps before the first user message belong to no turn, and OpenCode keeps only from a turn. */
const firstPromptIn = (live: Live): number =>
  Math.min(turnAtOrAfter(live, 0) ?? live.count, promptsIn(live)[0]?.at ?? live.count);

/** The last user message, typed or written by the policy, if there is one before it. */
function repeatIn(live: Live): Repeat | null {
  const written = promptsIn(live);
  const [typed, last] = [turnAtOrBefore(live, live.count), written.at(-1)];
  if (last && (typed === null || last.at > typed))
    return typed !== null || written.length > 1 ? { ...last, isTyped: false } : null;
  if (!typed || (written.length === 0 && turnAtOrBefore(live, typed - 1) === null)) return null;
  const note: Note = { kind: "repeated", role: "user", chars: live.chars(typed), tokens: live.tokens(typed) };
  return { at: typed, note, isTyped: true };
}
