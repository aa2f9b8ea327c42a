import type { Size } from "../conversation/conversation.ts";
import { estimateTokens } from "../logs/estimate.ts";
import type { BeforeCompact, BeforeCompactResult, Preparation, Reason } from "../policy/interfaces.ts";
import { inputLimit } from "../provider/provider.ts";
import type { Summary } from "./context.ts";
import { estimateOf } from "./measures.ts";
import type { SummaryCall } from "./run.ts";
import type { RunState } from "./state.ts";
import { billCalls, summaryModel } from "./summary-calls.ts";

/** About 100 characters introduce a summary to the model. */
export const SUMMARY_FRAMING_TOKENS = 25;
const DEFAULT_ANSWER_TOKENS = 1800;

export interface Occasion {
  reason: Reason;
  instructions: string | null;
  tokensBefore: number;
  /** Collects the calls that are billed on the way. */
  calls: SummaryCall[];
}

export function askHook(
  state: RunState,
  hook: BeforeCompact,
  preparation: Preparation,
  occasion: Occasion,
): BeforeCompactResult {
  const { reason, instructions, tokensBefore, calls } = occasion;
  const fixed = state.setup.assume.summaryTokens;
  return hook({
    ...preparation,
    reason,
    instructions,
    tokensBefore,
    previousSummary: preparation.live.context.summary,
    at: state.at,
    time: state.time,
    model: state.provider.model,
    callModel(input, { model: name, maxTokens = Number.POSITIVE_INFINITY } = {}) {
      const model = summaryModel(state, name);
      if (fixed === 0 && input > inputLimit(model)) return null;
      const output = fixed || Math.min(maxTokens, Number(state.setup.policy.summarizer.size ?? DEFAULT_ANSWER_TOKENS));
      calls.push(...billCalls(state, [{ input, output, extends: null }], model));
      return { tokens: output, chars: 4 * output };
    },
  });
}

export function hookSummary(state: RunState, supplied: string | Size): Summary {
  const generation = (state.live.context.summary?.generation ?? 0) + 1;
  if (typeof supplied !== "string")
    return { tokens: supplied.tokens, chars: supplied.chars, generation, fileListChars: 0, text: null };
  // A fixed summary size promises four characters a token, framing included.
  const tokens =
    state.setup.assume.summaryTokens > 0
      ? estimateOf(supplied.length)
      : estimateTokens(supplied) + SUMMARY_FRAMING_TOKENS;
  return { tokens, chars: supplied.length, generation, fileListChars: 0, text: supplied };
}
