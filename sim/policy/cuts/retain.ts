import { isTyped, Kind } from "../../conversation/conversation.ts";
import { estimateOf } from "../../engine/measures.ts";
import { count, flag, tokens } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Retainer } from "../parts.ts";
import { stepAtOrAfter } from "./boundary.ts";

export const retainBlock = defineBlock({
  type: "standard",
  title: "Old messages that stay",
  about: "Pins the first messages, as OpenHands does, or keeps what the user typed, as Codex does.",
  params: {
    head: count("Pinned at the start", 0, "Messages never cut. A pinned call keeps its results.", { slider: [0, 20] }),
    userTokens: tokens("Old user messages kept", 0, "A budget, by estimate, filled newest first.", {
      slider: [0, 100_000],
    }),
    finalAnswers: flag("Final answers too", false, "The answer that ended each turn shares that budget."),
  },
  create: ({ head, userTokens, finalAnswers }): Retainer => ({
    head: (live) => (head === 0 ? 0 : stepAtOrAfter(live, Math.min(head, live.count))),
    pick(live, from, to) {
      const picked: number[] = [];
      let left = userTokens;
      for (let index = to - 1; index >= from && left > 0; index--) {
        const kind = live.kind(index);
        const isFinal = finalAnswers && kind === Kind.Answer && !live.isResult(index + 1);
        if (!isFinal && !isTyped(kind)) continue;
        // By its stored size, even where its thinking is no longer sent.
        left -= estimateOf(live.session.charsAt(live.position(index)));
        if (left >= 0) picked.push(index);
      }
      return picked.reverse();
    },
  }),
});
