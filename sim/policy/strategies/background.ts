import { holds } from "../../engine/context.ts";
import type { Editing, Occasion, View } from "../../engine/policy.ts";
import { awaited } from "../../engine/policy.ts";
import { formatCount, formatDuration, formatPercent } from "../../format.ts";
import { share } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import { findCut, occasionOf, planAt, replacement, written } from "../compaction.ts";
import type { MakeStrategy, Summary } from "../parts.ts";

interface Job {
  summary: Summary;
  /** The positions of the first message summarized and of the first one kept, and how many compactions came before. */
  fromAt: number;
  firstKeptAt: number;
  compactions: number;
}

export const background = defineBlock({
  type: "background",
  title: "Summarize in the background",
  about: "Starts the summary early, works on, and swaps it in when it is ready. GitHub's Copilot SDK does this.",
  params: {
    start: share(
      "Start at",
      0.8,
      "A share of the window. If the trigger fires before the summary is ready, the user waits for it.",
      { basic: true, slider: [0.2, 1] },
    ),
  },
  create:
    ({ start }): MakeStrategy =>
    (compactor) => {
      let job: Job | null = null;

      /** Another compaction, or going back, leaves a summary of messages that are no longer there. */
      const isCurrent = ({ live, compactions }: View, { fromAt, firstKeptAt, ...made }: Job): boolean =>
        compactions === made.compactions && holds(live.context, fromAt) && holds(live.context, firstKeptAt - 1);

      function* begin(view: View, tokens: number): Editing {
        const plan = yield* awaited(findCut(compactor, view, "threshold", tokens));
        const summary = typeof plan === "string" ? null : yield* written(compactor, view, plan);
        if (typeof plan === "string" || !summary) return;
        const [fromAt, firstKeptAt] = [plan.live.position(plan.from), plan.live.position(plan.firstKept)];
        job = { summary, fromAt, firstKeptAt, compactions: view.compactions };
        const why = `${formatCount(tokens)} ≥ ${formatPercent(start)} of ${formatCount(view.window)}`;
        yield { type: "skip", occasion: occasionOf(compactor, view, "threshold", why), cause: "deferred" };
      }

      function* swapIn(view: View, { summary, fromAt, firstKeptAt }: Job, occasion: Occasion): Editing<boolean> {
        const { live, busySeconds } = view;
        job = null;
        const plan = planAt(compactor, view, live.indexAt(fromAt), live.indexAt(firstKeptAt));
        if (typeof plan === "string") return false;
        const why =
          busySeconds > 0
            ? `The summary was not ready, so the user waits ${formatDuration(busySeconds)}.`
            : "Nobody waits.";
        yield { ...replacement(compactor, view, plan, [summary], occasion), why };
        return true;
      }

      return {
        setAlarm(alarm, view) {
          if (job) alarm.afterSeconds(isCurrent(view, job) ? view.busySeconds : 0);
          else compactor.blocks.meter.alarmAt(Math.floor(start * view.window), alarm, view);
        },
        before(point, view) {
          if (job && !isCurrent(view, job)) job = null;
          if (job) {
            const isReady = typeof point === "string" && view.busySeconds === 0;
            return isReady
              ? swapIn(view, job, occasionOf(compactor, view, "threshold", "The background summary is ready"))
              : undefined;
          }
          if (point !== "afterStep" && point !== "turnEnd") return undefined;
          const tokens = compactor.blocks.meter.read(view);
          return tokens >= start * view.window ? begin(view, tokens) : undefined;
        },
        compact: (view, occasion) => (job ? swapIn(view, job, occasion) : undefined),
      };
    },
});
