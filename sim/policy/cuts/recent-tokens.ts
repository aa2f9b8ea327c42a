import type { Live } from "../../engine/live.ts";
import { ESTIMATE, estimateOf } from "../../engine/measures.ts";
import { formatCount } from "../../format.ts";
import { flag, tokens } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Cut } from "../parts.ts";
import { summaryIn } from "../parts.ts";
import { stepAtOrAfter, stepAtOrBefore } from "./boundary.ts";

export const keepParam = tokens(
  "Keep recent",
  20_000,
  "Recent work kept word for word, by estimate: Pi's keepRecentTokens.",
  {
    basic: true,
    slider: [0, 120_000],
  },
);

/** Pi's walk back. A budget of 0 still stops only at a message with some size. */
export function walkBack(live: Live, keep: number): number | null {
  const reached = live.reachBack(ESTIMATE, Math.max(1, keep));
  if (reached !== null || summaryIn(live.context) !== null) return reached;
  // Until the first compaction, Pi's walk ends on the system prompt.
  return live.sum(ESTIMATE) + estimateOf(live.system.chars) >= keep ? 0 : null;
}

export const recentTokensCut = defineBlock({
  type: "recent-tokens",
  title: "Keep recent tokens",
  about: "Walks back until a budget is reached and cuts there, never at a tool result. This is Pi's cut.",
  params: {
    keep: keepParam,
    fallsBack: flag(
      "Fall back to the last step",
      true,
      "When the budget runs out in the final results. Before 0.86.0, Pi kept everything.",
    ),
  },
  guarantees: () => ["pairs-intact"],
  create: ({ keep, fallsBack }): Cut => ({
    rule: () => `walk back until ${formatCount(keep)} estimated tokens are kept`,
    find({ live, reason }) {
      const reachedAt = walkBack(live, keep);
      if (reachedAt === null) return { firstKept: 0 };
      const next = stepAtOrAfter(live, reachedAt);
      if (next === live.count && !fallsBack) return { firstKept: 0 };
      const place = next < live.count ? next : stepAtOrBefore(live, live.count - 1);
      // After a rejection the last message may be the one that does not fit, so it goes too.
      return { firstKept: reason === "overflow" && place === live.count - 1 ? live.count : place, reachedAt };
    },
  }),
});
