import type { Editing, View } from "../../engine/policy.ts";
import { awaited } from "../../engine/policy.ts";
import { plural } from "../../format.ts";
import { count } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import { findCut, replacement, written } from "../compaction.ts";
import type { MakeStrategy, Summary } from "../parts.ts";
import { isSummary } from "../parts.ts";

export const hierarchical = defineBlock({
  type: "hierarchical",
  title: "Summaries of summaries",
  about:
    "Leaves each summary as it is, and summarizes summaries only when they pile up. The lossless-claw plug-in does this.",
  params: {
    pile: count("Merge every", 4, "So many summaries of one level become one of the next.", {
      basic: true,
      min: 2,
      slider: [2, 12],
    }),
  },
  create:
    ({ pile }): MakeStrategy =>
    (compactor) => {
      /** Here a summary's generation is its level: 1 for one of messages. */
      function* merged(view: View, summaries: Summary[]): Editing<Summary[]> {
        const piled = summaries.slice(-pile);
        if (piled.length < pile || piled.some(({ generation }) => generation !== piled[0].generation)) return summaries;
        const end = piled[pile - 1].source?.to ?? 0;
        const live = view.live.with([...piled, ...view.live.slice(view.live.indexAt(end))]);
        const summary = yield* written(compactor, view, { live, from: 0, turnStart: null, firstKept: 0 });
        return summary ? yield* merged(view, [...summaries.slice(0, -pile), summary]) : summaries;
      }

      return {
        *compact(view, occasion) {
          const plan = yield* awaited(findCut(compactor, view, occasion.reason, occasion.tokensBefore));
          const { live } = view;
          // The writer is shown the old messages, and none of the summaries.
          const newest =
            typeof plan === "string"
              ? null
              : yield* written(compactor, view, { ...plan, live: live.with(live.slice(0)) });
          if (typeof plan === "string" || !newest) return null;
          const earlier = live.notes.filter(isSummary);
          const summaries = yield* merged(view, [...earlier, newest]);
          const merging = summaries.length <= earlier.length ? "Summaries had piled up, and are merged into it. " : "";
          const why = `${merging}The prompt now has ${plural(summaries.length, "summary", "summaries")}.`;
          yield { ...replacement(compactor, view, plan, summaries, occasion), why };
          return true;
        },
      };
    },
});
