import { defineBlock } from "../block.ts";
import type { Cap, Mask } from "../interfaces.ts";

export const noCap = defineBlock({
  type: "none",
  title: "Leave results whole",
  about: "A result of any size enters the context.",
  params: {},
  create: (): Cap => ({
    onArrival: (conversation, message) => conversation.chars[message],
    headShare: () => 1,
    trim: (session, position) => session.chars[position],
    trimBefore: () => 0,
  }),
});

export const noMask = defineBlock({
  type: "none",
  title: "Mask nothing",
  about: "Old results stay until a compaction removes them.",
  params: {},
  create: (): Mask | null => null,
});
