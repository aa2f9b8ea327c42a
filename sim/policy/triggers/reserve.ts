import { formatCount } from "../../format.ts";
import { tokens } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Trigger } from "../parts.ts";

export const reserveTrigger = defineBlock({
  type: "reserve",
  title: "Window minus a reserve",
  about: "Compacts when less than a fixed reserve of the window is free. This is Pi's trigger.",
  params: {
    reserve: tokens("Reserve", 16_384, "Room kept free for the next answer: Pi's reserveTokens.", {
      basic: true,
      slider: [0, 160_000],
    }),
  },
  guarantees: () => ["only-at-threshold"],
  create: ({ reserve }): Trigger => ({
    fires: (check) => check.tokens > check.window - reserve,
    setAlarm: (alarm, view, meter) => meter.alarmAt(view.window - reserve + 1, alarm, view),
    threshold: (window) => window - reserve,
    explain: (check) => `${formatCount(check.tokens)} > ${formatCount(check.window)} − ${formatCount(reserve)}`,
  }),
});
