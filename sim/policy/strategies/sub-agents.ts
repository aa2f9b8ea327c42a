import type { Note } from "../../engine/context.ts";
import { clipped, isNote, isRange, Source } from "../../engine/context.ts";
import type { Live } from "../../engine/live.ts";
import { FINAL_ANSWERS, STEPS, USER_MESSAGES } from "../../engine/measures.ts";
import type { Editing, View } from "../../engine/policy.ts";
import { inputLimit } from "../../engine/provider/provider.ts";
import { plural } from "../../format.ts";
import { count, tokens } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import { occasionOf, summaryOf } from "../compaction.ts";
import { stepAtOrBefore } from "../cuts/boundary.ts";
import type { MakeStrategy, Summary } from "../parts.ts";

/** The instruction to write a brief or a report, and the parent's words as it passes on a final answer. */
const ASKING_TOKENS = 100;
const RELAY_TOKENS = 100;

export const subAgents = defineBlock({
  type: "sub-agents",
  title: "Hand tool work to sub-agents",
  about:
    "Runs a stretch of tool work in a context of its own, and keeps only a report of it. Claude Code's sub-agents do this.",
  params: {
    after: count("Hand over after", 5, "Steps that the main agent takes itself, in a turn and after each report.", {
      basic: true,
      min: 4,
      slider: [4, 40],
    }),
    steps: count(
      "Steps a sub-agent",
      40,
      "It also returns when the turn ends, or when the trigger fires on its own context.",
      { basic: true, min: 1, slider: [2, 100] },
    ),
    brief: tokens("Brief", 500, "All that the sub-agent is told of the work so far.", {
      assumed: true,
      min: 1,
      slider: [50, 5000],
    }),
    report: tokens("Report", 800, "All that the main agent is told of the sub-agent's work.", {
      assumed: true,
      min: 1,
      slider: [50, 5000],
    }),
  },
  create:
    ({ after, steps, brief, report }): MakeStrategy =>
    (compactor) => {
      /** Steps are counted from this position on. */
      let countedFrom = 0;
      const stepsTaken = ({ ledger, session }: Live): number => ledger.sum(STEPS, null, countedFrom, session.length);
      /** The position of the first message that the main agent has not seen. */
      let handedAt = 0;
      const newestStep = (live: Live): number => stepAtOrBefore(live, live.count - 1);

      /** The agent writes it at the end of its own prompt, so the call reads the cache. */
      function* write(view: View, from: number, to: number, size: number, notes: readonly Note[]): Editing<Summary> {
        const { live, promptTokens, model } = view;
        const input = Math.min(promptTokens + ASKING_TOKENS, inputLimit(model));
        yield { type: "call", calls: [{ input, output: size, extends: "live" }] };
        const source = new Source(
          notes,
          live.context,
          live.position(from),
          live.position(to),
          { resultChars: null, from: 0 },
          size,
        );
        return { ...summaryOf(compactor, { live, from, turnStart: null, firstKept: to }, { tokens: size }), source };
      }

      function* handOver(view: View): Editing {
        const { live } = view;
        const note = yield* write(view, 0, newestStep(live), brief, live.notes);
        countedFrom = handedAt = live.session.length;
        const why = `A sub-agent takes over, with the last step and a brief of ${plural(brief, "token")}.`;
        yield { type: "fork", with: [{ ...note, kind: "brief" }, ...live.slice(newestStep(live))], why };
      }

      function* takeBack(view: View, why: string): Editing<boolean> {
        const from = view.live.indexAt(handedAt);
        const end = newestStep(view.live);
        const note = from < end ? yield* write(view, from, end, report, []) : null;
        countedFrom = view.live.session.length;
        yield { type: "join" };
        if (!note) return false;
        const { live } = view;
        const own = live.context.segments.map((segment) =>
          isRange(segment) ? clipped(segment, 0, handedAt) : segment,
        );
        const segments = [
          ...own.filter((segment) => isNote(segment) || segment.from < segment.to),
          note,
          ...live.slice(newestStep(live)),
        ];
        yield {
          type: "replace",
          with: segments,
          occasion: occasionOf(compactor, view, "threshold", why),
          why: "That is the sub-agent's report: the main agent never saw those messages.",
        };
        if (!view.midTurn) yield { type: "request", kind: "delegate", output: RELAY_TOKENS };
        return true;
      }

      return {
        setAlarm(alarm, { live }) {
          alarm.after(STEPS, (live.context.parent ? steps : after) - stepsTaken(live));
          alarm.after(FINAL_ANSWERS, 1);
          alarm.after(USER_MESSAGES, 1);
        },
        before(point, view) {
          if (point === "beforeRequest") return undefined;
          if (point !== "afterStep") countedFrom = view.live.session.length;
          const taken = stepsTaken(view.live);
          if (!view.live.context.parent)
            return taken >= after && view.promptTokens < inputLimit(view.model) ? handOver(view) : undefined;
          return point !== "afterStep" || taken >= steps ? takeBack(view, "The sub-agent is done") : undefined;
        },
        compact: (view, occasion) => (view.live.context.parent ? takeBack(view, occasion.why) : undefined),
      };
    },
});
