import { TOKENS } from "../../engine/measures.ts";
import { formatPercent } from "../../format.ts";
import { count, share } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Cut } from "../parts.ts";
import { stepAtOrAfter } from "./boundary.ts";

export const countShareCut = defineBlock({
  type: "count-share",
  title: "Shrink to a share",
  about: "Shrinks to a share of the messages, and of the window if that is full too. OpenHands halves its events so.",
  params: {
    share: share("Shrink to", 0.5, "The share left, counting the system prompt, the head and the summary.", {
      basic: true,
    }),
    messages: count("Of at most", 80, "The share is taken of no more messages than this.", {
      min: 1,
      slider: [4, 400],
    }),
  },
  guarantees: () => ["pairs-intact"],
  create: ({ share, messages }): Cut => ({
    rule: () => `shrink to ${formatPercent(share)} of the messages`,
    find({ live, head, tokens, window }) {
      const items = Math.min(messages, 1 + live.notes.length + live.count);
      const systemHeadAndSummary = head + 2;
      const byCount = live.count - Math.max(0, Math.floor(share * items) - systemHeadAndSummary);
      const room = Math.floor(share * window) - live.system.tokens - live.sum(TOKENS, 0, head);
      const reachedAt = Math.max(0, byCount, tokens >= window ? live.fitBack(TOKENS, Math.max(0, room)) : 0);
      return { firstKept: reachedAt === 0 ? 0 : stepAtOrAfter(live, reachedAt), reachedAt };
    },
  }),
});
