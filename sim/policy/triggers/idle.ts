import { formatCount, formatDuration } from "../../format.ts";
import { seconds, tokens } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Trigger } from "../parts.ts";

export const idleTrigger = defineBlock({
  type: "idle",
  title: "When the user is away",
  about:
    "Compacts during a break, when the cache is about to be lost anyway. It cannot know whether the user comes back.",
  params: {
    after: seconds(
      "Away for",
      240,
      "Counted from the last request. Under the cache's lifetime, the summary call can still read it.",
      {
        basic: true,
        slider: [30, 3600],
      },
    ),
    atLeast: tokens("Only above", 60_000, "A smaller context is left alone.", { basic: true, slider: [0, 500_000] }),
  },
  create: ({ after, atLeast }): Trigger => ({
    idleSeconds: after,
    fires: (check) => check.point === "idle" && check.tokens >= atLeast,
    // The idle point is never passed over.
    setAlarm() {},
    explain: (check) => `After ${formatDuration(after)} idle, ${formatCount(check.tokens)} ≥ ${formatCount(atLeast)}`,
  }),
});
