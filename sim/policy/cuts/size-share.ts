import { CHARS } from "../../engine/measures.ts";
import { formatPercent } from "../../format.ts";
import { share } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Cut } from "../interfaces.ts";
import { lastTurnBoundary, pendingFrom, turnAtOrAfter } from "./boundary.ts";

export const sizeShareCut = defineBlock({
  type: "size-share",
  title: "Keep a share, in whole turns",
  about: "Cuts at the first user message that leaves no more than a share of the characters. This is Gemini CLI's cut.",
  params: { share: share("Share kept", 0.3, "Of the history's characters, the summary included.", { basic: true }) },
  guarantees: () => ["pairs-intact", "whole-turns"],
  create: ({ share }): Cut => ({
    rule: () => `keep at most ${formatPercent(share)} of the characters, from a user message on`,
    find(request) {
      const { live } = request;
      const end = pendingFrom(request);
      const total = live.sumNotes((note) => note.chars) + live.sum(CHARS, 0, end);
      const reachedAt = live.fitBack(CHARS, share * total, end);
      return { keepFrom: turnAtOrAfter(live, reachedAt) ?? lastTurnBoundary(request), reachedAt };
    },
  }),
});
