import type { Size } from "../conversation/conversation.ts";
import { estimateTokens } from "../conversation/estimate.ts";
import { estimateOf, TOKENS } from "../engine/measures.ts";
import type { Edit, Occasion, View } from "../engine/policy.ts";
import type { Model } from "../engine/provider/model.ts";
import { inputLimit } from "../engine/provider/provider.ts";
import type { BeforeCompactEvent, Draft, Preparation } from "./parts.ts";
import { summaryIn } from "./parts.ts";

/** About 100 characters introduce a summary to the model. */
export const SUMMARY_FRAMING_TOKENS = 25;

/** One call of an extension's `beforeCompact`: what it is told, and what its summary can hold. */
export class Extension {
  /** What it has paid a model to read. */
  private shownTokens = 0;

  constructor(
    /** What a model writes when the extension calls one. */
    private readonly answerTokens: number,
    /** As in `Surroundings`. */
    private readonly summaryTokens: number,
    private readonly findModel: (name?: string) => Model,
    /** Its calls are added here. */
    private readonly edits: Edit[],
  ) {}

  eventFor(view: View, preparation: Preparation, occasion: Occasion): BeforeCompactEvent {
    const { reason, instructions, tokensBefore } = occasion;
    const { at, time, model } = view;
    const previousSummary = summaryIn(view.live.context);
    return {
      ...preparation,
      reason,
      instructions,
      tokensBefore,
      previousSummary,
      at,
      time,
      model,
      callModel: this.callModel,
    };
  }

  /** A summary without words is taken to be of the newest tokens that a model was paid to read. */
  draftOf(supplied: string | Size, { live, from, firstKept }: Preparation): Draft {
    const { shownTokens } = this;
    if (typeof supplied !== "string") {
      const hasAll = shownTokens >= live.context.noteTokens + live.sum(TOKENS, from, firstKept);
      const reach = {
        resultChars: null,
        from: hasAll ? 0 : Math.max(1, live.position(live.fitBack(TOKENS, shownTokens, firstKept))),
      };
      return { tokens: supplied.tokens, chars: supplied.chars, reach };
    }
    // A fixed summary size promises four characters a token, framing included.
    const tokens =
      this.summaryTokens > 0 ? estimateOf(supplied.length) : estimateTokens(supplied) + SUMMARY_FRAMING_TOKENS;
    return { tokens, chars: supplied.length, text: supplied };
  }

  private readonly callModel: BeforeCompactEvent["callModel"] = (
    input,
    { model: name, maxTokens = Number.POSITIVE_INFINITY } = {},
  ) => {
    const model = this.findModel(name);
    if (this.summaryTokens === 0 && input > inputLimit(model)) return null;
    const output = this.summaryTokens || Math.min(maxTokens, this.answerTokens);
    this.edits.push({ type: "call", calls: [{ input, output, extends: null }], model });
    this.shownTokens += input;
    return { tokens: output, chars: 4 * output };
  };
}
