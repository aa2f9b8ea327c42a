import { TOKENS } from "../../engine/measures.ts";
import { tokens } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Cut } from "../parts.ts";
import { answerAtOrBefore } from "./boundary.ts";

export const lastStepCut = defineBlock({
  type: "last-step",
  title: "Keep the last step",
  about:
    "Keeps the last answer and what follows it. After a rejection it keeps more, so that the rest fits a summary call. This is Claude Code's cut.",
  params: {
    room: tokens("Room after a rejection", 5700, "What is summarized lies at least this far below the limit.", {
      slider: [0, 50_000],
    }),
  },
  guarantees: () => ["pairs-intact"],
  create: ({ room }): Cut => ({
    rule: () => "keep the last step",
    find({ live, excess }) {
      const reachedAt = excess > 0 ? (live.reachBack(TOKENS, excess + room) ?? 0) : live.count - 1;
      return { firstKept: answerAtOrBefore(live, reachedAt) };
    },
  }),
});
