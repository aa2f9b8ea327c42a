import type { Conversation, ConversationEvent } from "../conversation/conversation.ts";
import type { ValuesOf } from "../settings/param.ts";
import { count, flag, share, tokens } from "../settings/param.ts";
import type { CacheSettings, Model } from "./provider/model.ts";

const lossParams = {
  fade: share(
    "Facts fade",
    0.15,
    "The chance that a model leaves out a fact that it was shown, each time it writes a summary.",
    {
      assumed: true,
      plausible: [0.03, 0.3],
    },
  ),
  tokensPerFact: tokens(
    "Summary room a fact",
    25,
    "A summary holds at most one fact for every so many of its tokens.",
    {
      assumed: true,
      min: 1,
      slider: [10, 200],
      plausible: [15, 100],
    },
  ),
  neededResults: share(
    "Results that matter",
    0.5,
    "The share of file reads and command outputs with a passage that the next step needs.",
    {
      assumed: true,
      plausible: [0.2, 1],
    },
  ),
};

export type LossAssumptions = ValuesOf<typeof lossParams>;

export const assumptionParams = {
  summaryTokens: tokens(
    "Fixed summary size",
    0,
    "Makes every policy's summaries exactly this long, and their calls never fail. 0 leaves it to the policy.",
    { assumed: true, slider: [0, 20_000] },
  ),
  ...lossParams,
  loggedResets: flag(
    "Follow the log's cache",
    true,
    "A replayed request hits or misses the cache as the logged one did, unless the policy changes it. Off, the cache rules alone decide.",
  ),
  rereads: flag(
    "Charge for re-reading",
    true,
    "What the agent needs and no longer has, it reads again if it can, which takes a request. Off, these are only counted.",
    { assumed: true },
  ),
  bearings: tokens(
    "Reading after a compaction",
    20_000,
    "To find its feet, the agent needs this much of its newest results, and reads again those that a compaction took.",
    { assumed: true, slider: [0, 60_000], plausible: [9000, 40_000] },
  ),
  readRate: count(
    "Reading speed",
    5000,
    "Uncached tokens a second that a hosted model reads, for the time that a summary takes.",
    {
      assumed: true,
      min: 1,
      slider: [500, 20_000],
      plausible: [2000, 20_000],
    },
  ),
  writeRate: count("Writing speed", 60, "Tokens a second that a model writes, for the time that a summary takes.", {
    assumed: true,
    min: 1,
    slider: [10, 300],
    plausible: [25, 200],
  }),
};

export type Assumptions = ValuesOf<typeof assumptionParams>;

/** All that decides a run but its policy. */
export interface Conditions {
  conversation: Conversation;
  model: Model;
  /** Finds the model that an event switches to, or that writes summaries. */
  findModel(name: string): Model;
  cache: CacheSettings;
  assume: Assumptions;
  /** In addition to the conversation's own. */
  events: readonly ConversationEvent[];
}
