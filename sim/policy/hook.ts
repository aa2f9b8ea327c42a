import type { Size } from "../conversation/conversation.ts";
import { estimateTokens } from "../conversation/estimate.ts";
import { estimateOf, TOKENS } from "../engine/measures.ts";
import type { Edit, Editing, Occasion, View } from "../engine/policy.ts";
import { awaited } from "../engine/policy.ts";
import type { Model } from "../engine/provider/model.ts";
import { inputLimit } from "../engine/provider/provider.ts";
import type { BeforeCompact, BeforeCompactEvent, BeforeCompactResult, Draft, Preparation } from "./parts.ts";
import { summaryIn } from "./parts.ts";

/** About 100 characters introduce a summary to the model. */
export const SUMMARY_FRAMING_TOKENS = 25;

/** An extension's step before a compaction, as the policy calls it. */
export interface Hook {
  beforeCompact: BeforeCompact;
  /** What a model writes when the extension calls one, and which model that is unless it names another. */
  answerTokens: number;
  findModel(view: View, name?: string): Model;
  /** As in `Surroundings`. */
  summaryTokens: number;
}

/** Asks the extension, and has its calls to a model billed even if it then throws. */
export function* askHook(
  hook: Hook,
  view: View,
  preparation: Preparation,
  occasion: Occasion,
): Editing<(BeforeCompactResult & { shownTokens: number }) | undefined> {
  const { reason, instructions, tokensBefore } = occasion;
  const { at, time, model } = view;
  const fixed = hook.summaryTokens;
  const calls: Edit[] = [];
  let shownTokens = 0;
  const callModel: BeforeCompactEvent["callModel"] = (
    input,
    { model: name, maxTokens = Number.POSITIVE_INFINITY } = {},
  ) => {
    const called = hook.findModel(view, name);
    if (fixed === 0 && input > inputLimit(called)) return null;
    const output = fixed || Math.min(maxTokens, hook.answerTokens);
    calls.push({ type: "call", calls: [{ input, output, extends: null }], model: called });
    shownTokens += input;
    return { tokens: output, chars: 4 * output };
  };
  const previousSummary = summaryIn(view.live.context);
  const event = { ...preparation, reason, instructions, tokensBefore, previousSummary, at, time, model, callModel };
  try {
    const answer = yield* awaited(hook.beforeCompact(event));
    return answer ? { ...answer, shownTokens } : undefined;
  } finally {
    yield* calls;
  }
}

/** A summary that an extension supplied. One without words is taken to be of the newest tokens that a model was paid to read. */
export function suppliedSummary(
  { summaryTokens }: Hook,
  supplied: string | Size,
  { live, from, firstKept }: Preparation,
  shownTokens: number,
): Draft {
  if (typeof supplied !== "string") {
    const hasAll = shownTokens >= live.sumNotes((note) => note.tokens) + live.sum(TOKENS, from, firstKept);
    const reach = {
      resultChars: null,
      from: hasAll ? 0 : Math.max(1, live.position(live.fitBack(TOKENS, shownTokens, firstKept))),
    };
    return { tokens: supplied.tokens, chars: supplied.chars, reach };
  }
  // A fixed summary size promises four characters a token, framing included.
  const tokens = summaryTokens > 0 ? estimateOf(supplied.length) : estimateTokens(supplied) + SUMMARY_FRAMING_TOKENS;
  return { tokens, chars: supplied.length, text: supplied };
}
