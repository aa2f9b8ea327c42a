import { flag, share, tokens, type ValuesOf } from "../settings/param.ts";

export const assumptionParams = {
  summaryTokens: tokens(
    "Fixed summary size",
    0,
    "Makes every policy's summaries exactly this long, and their calls never fail. 0 leaves it to the policy.",
    { assumed: true, slider: [0, 20_000] },
  ),
  fade: share("Facts fade", 0.15, "The chance that a summary drops a fact that it was shown, at each compaction.", {
    assumed: true,
  }),
  loggedResets: flag(
    "Carry over a log's resets",
    true,
    "Where a replayed log lost its cache for a reason that is not the policy's, every policy loses it too.",
  ),
  rereads: flag(
    "Charge for re-reading",
    false,
    "Before editing a file whose contents have left the context, the agent reads it again: one more request.",
    { assumed: true },
  ),
};

export type Assumptions = ValuesOf<typeof assumptionParams>;
