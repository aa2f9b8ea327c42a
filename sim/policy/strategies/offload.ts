import { isResult } from "../../conversation/conversation.ts";
import type { Live } from "../../engine/live.ts";
import { estimateOf, keyed, RESULTS, TOKENS } from "../../engine/measures.ts";
import type { Editing, View } from "../../engine/policy.ts";
import { plural } from "../../format.ts";
import { chars, count, share, tokens } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { MakeStrategy } from "../parts.ts";
import { shortened, shrunk } from "../pruners/size-cap.ts";

export const offload = defineBlock({
  type: "offload",
  title: "Move results to a store",
  about:
    "Leaves a stub for a large or old result, and fetches it on need. LangChain's Deep Agents does this with large ones.",
  params: {
    largest: tokens("Largest result sent", 20_000, "By estimate. A larger one goes to the store as it arrives.", {
      basic: true,
      slider: [500, 30_000],
    }),
    protect: count("Leave the newest", 10, "So many results are never old.", { slider: [0, 100] }),
    batch: share(
      "Move old ones after",
      0.2,
      "Once the prompt has grown by this share of the window. Each move rewrites the cache.",
      { basic: true },
    ),
    stub: chars("Stub", 120, "What is left of a result: where to find it.", { min: 40, slider: [40, 2000] }),
  },
  create:
    ({ largest, protect, batch, stub }): MakeStrategy =>
    () => {
      const form = shortened("offloaded", `to ${stub}`, "stub", () => stub);
      const largeResults = keyed(`results over ${largest}`, (size, _tokens, { kind }, position) =>
        Number(isResult(kind[position]) && estimateOf(size) > largest),
      );
      let smallest = Number.POSITIVE_INFINITY;

      function* move(live: Live, from: number, to: number, what: string): Editing {
        const why = `${what} to a store, and a stub says where.`;
        yield { type: "replace", with: shrunk(live, from, to, form), why };
      }

      /** A result that was fetched is left alone, or it could never be read. */
      function newLargeResult(live: Live): number | null {
        for (let index = live.count - 1; index >= 0 && live.isResult(index); index--) {
          if (
            live.estimate(index) > largest &&
            live.form(index) !== form &&
            live.session.messageAt(live.position(index)) !== null
          )
            return index;
        }
        return null;
      }

      function* offloadDue(view: View, oldAreDue: boolean): Editing {
        for (let index = newLargeResult(view.live); index !== null; index = newLargeResult(view.live)) {
          yield* move(view.live, index, index + 1, `A result of ${plural(view.live.tokens(index), "token")} goes`);
        }
        if (!oldAreDue) return;
        const boundary = view.live.fitBack(RESULTS, protect);
        if (boundary > 0) yield* move(view.live, 0, boundary, `All but the newest ${plural(protect, "result")} go`);
        smallest = view.promptTokens;
      }

      return {
        setAlarm(alarm, { live, promptTokens, window }) {
          if (newLargeResult(live) !== null) alarm.now();
          // A prompt that has shrunk must be seen before it grows again.
          alarm.after(TOKENS, promptTokens < smallest ? 0 : Math.floor(smallest + batch * window) - promptTokens);
          alarm.after(largeResults, 1);
        },
        before(point, view) {
          if (point !== "afterStep") return undefined;
          smallest = Math.min(smallest, view.promptTokens);
          const oldAreDue = view.promptTokens - smallest >= batch * view.window;
          return oldAreDue || newLargeResult(view.live) !== null ? offloadDue(view, oldAreDue) : undefined;
        },
      };
    },
});
