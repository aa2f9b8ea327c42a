import { NO_CAP } from "../engine/messages.ts";
import { defineBlock } from "./block.ts";
import type { Cut, MakeStrategy, Mask, ResultCap, Summarizer, Trigger } from "./parts.ts";

export const neverTrigger = defineBlock({
  type: "never",
  title: "Never",
  about: "Leaves compaction to /compact and to overflow.",
  params: {},
  create: (): Trigger => ({ fires: () => false, setAlarm() {} }),
});

export const noCut = defineBlock({
  type: "no-cut",
  title: "Keep everything",
  about: "Never cuts, even for /compact.",
  params: {},
  guarantees: () => ["pairs-intact", "whole-turns"],
  create: (): Cut => ({ rule: () => "keep everything", find: () => ({ firstKept: 0 }) }),
});

export const noSummary = defineBlock({
  type: "none",
  title: "No summary",
  about: "Drops the old messages. It costs nothing and remembers nothing.",
  params: {},
  guarantees: () => ["fresh-call"],
  create: (): Summarizer => ({ model: "", plan: () => null }),
});

export const noCap = defineBlock({
  type: "none",
  title: "Leave results whole",
  about: "A result of any size enters the context.",
  params: {},
  create: (): ResultCap => ({ ...NO_CAP, trimmed: () => null }),
});

export const noMask = defineBlock({
  type: "none",
  title: "Mask nothing",
  about: "Old results stay until a compaction removes them.",
  params: {},
  create: (): Mask | null => null,
});

export const noStrategy = defineBlock({
  type: "none",
  title: "Only compact",
  about: "Nothing happens until the trigger fires.",
  params: {},
  create: (): MakeStrategy => () => ({}),
});
