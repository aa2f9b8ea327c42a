import type { Form } from "../../engine/context.ts";
import { THINKING, TURNS, USER_MESSAGES, withoutThinking } from "../../engine/measures.ts";
import { plural } from "../../format.ts";
import { count, tokens } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { MakeStrategy } from "../parts.ts";
import { shrunk } from "../pruners/size-cap.ts";

export const dropThinking = defineBlock({
  type: "drop-thinking",
  title: "Leave old thinking out",
  about:
    "Sends the answers of earlier turns without their thinking, which rewrites the cache from there. Anthropic's API can do this.",
  params: {
    turns: count("Keep it for", 0, "So many finished turns keep their thinking.", { basic: true, slider: [0, 20] }),
    minimumGain: tokens("Only to free", 0, "Waits until there is this much old thinking.", {
      basic: true,
      slider: [0, 50_000],
    }),
  },
  create:
    ({ turns, minimumGain }): MakeStrategy =>
    () => {
      const form: Form = {
        name: "without thinking",
        key: "without thinking",
        leaves: "all-but-thinking",
        chars: (session, position) => withoutThinking(session.chars[position], session, position),
        tokens: (whole, session, position) => whole - THINKING(0, whole, session, position),
      };
      return {
        setAlarm: (alarm) => alarm.after(USER_MESSAGES, 1),
        before(point, { live }) {
          if (point !== "turnStart") return undefined;
          const [from, to] = [live.endOf(form), turns === 0 ? live.count : (live.reachBack(TURNS, turns) ?? 0)];
          const gain = live.sum(THINKING, from, to);
          if (gain === 0 || gain < minimumGain) return undefined;
          return [
            {
              type: "replace",
              with: shrunk(live, from, to, form),
              why: `${plural(gain, "token")} of old thinking are left out.`,
            },
          ];
        },
      };
    },
});
