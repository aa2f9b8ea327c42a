import { MESSAGES } from "../../engine/measures.ts";
import { formatCount } from "../../format.ts";
import { count } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Check, Trigger } from "../parts.ts";

const itemsOf = ({ live }: Pick<Check, "live">): number => live.count + live.notes.length;

export const countTrigger = defineBlock({
  type: "count",
  title: "Number of messages",
  about: "Counts messages, the summary among them, whatever their size. OpenHands does this.",
  params: { messages: count("Compact at", 80, "The number of messages.", { basic: true, min: 1, slider: [4, 400] }) },
  create: ({ messages }): Trigger => ({
    fires: (check) => itemsOf(check) >= messages,
    setAlarm: (alarm, view) => alarm.after(MESSAGES, messages - itemsOf(view)),
    explain: (check) => `${formatCount(itemsOf(check))} messages ≥ ${formatCount(messages)}`,
  }),
});
