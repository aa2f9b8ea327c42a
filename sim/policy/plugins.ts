import type { Policy } from "../engine/policy.ts";
import type { BeforeCompact, Cut, Summarizer, Trigger } from "./parts.ts";
import type { Trimmer } from "./trimmer/chat.ts";

/** Code that takes the place of a policy's blocks. Any of it may be async. It may keep state, so make it afresh for each run. */
export interface Plugins {
  trigger?: Trigger;
  cut?: Cut;
  summarizer?: Summarizer;
  beforeCompact?: BeforeCompact;
  /** A function from messages to messages. It takes the place of every block but the cap. */
  trimmer?: Trimmer;
  /** A whole policy. */
  policy?: Policy;
}
