import { TOKENS } from "../../engine/measures.ts";
import { formatPercent, plural } from "../../format.ts";
import { count, share } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Cut } from "../parts.ts";
import { stepAtOrAfter, stepAtOrBefore } from "./boundary.ts";

export const oldestStepsCut = defineBlock({
  type: "oldest-steps",
  title: "Fold the oldest steps",
  about:
    "Takes only the oldest few steps, so that the summary rolls forward little and often. LangChain's summary buffer does this.",
  params: {
    steps: count("Steps folded", 10, "At each compaction.", { basic: true, min: 1, slider: [1, 100] }),
    share: share("Fold at least", 0.15, "A share of the messages' tokens, in case those steps are small."),
  },
  guarantees: () => ["pairs-intact"],
  create: ({ steps, share }): Cut => ({
    rule: () => `fold the oldest ${plural(steps, "step")}, and at least ${formatPercent(share)} of the tokens`,
    find({ live, head, reason }) {
      // After a rejection, a little may not be enough.
      const least = reason === "overflow" ? Math.max(0.5, share) : share;
      let firstKept = head;
      for (let step = 0; step < steps && firstKept < live.count; step++) firstKept = stepAtOrAfter(live, firstKept + 1);
      const enough = live.fitBack(TOKENS, (1 - least) * live.sum(TOKENS, head));
      const latest = reason === "overflow" ? live.count : stepAtOrBefore(live, live.count - 1);
      return { firstKept: Math.min(latest, stepAtOrAfter(live, Math.max(firstKept, enough))) };
    },
  }),
});
