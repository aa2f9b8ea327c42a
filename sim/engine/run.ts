import type { Conversation, ConversationEvent, Size } from "../conversation/conversation.ts";
import type { Plugins } from "../policy/plugins.ts";
import type { PolicySpec } from "../policy/spec.ts";
import { createPolicy } from "../policy/spec.ts";
import type { Words } from "../policy/trimmer/words.ts";
import type { Arena } from "./arena.ts";
import type { Assumptions } from "./assumptions.ts";
import type { BillLine } from "./bill.ts";
import type { Context } from "./context.ts";
import { Live } from "./live.ts";
import type { Recall } from "./loss/recall.ts";
import type { Policy } from "./policy.ts";
import type { CacheSettings, Model } from "./provider/model.ts";
import type { Compaction, Moment, Request, Step } from "./steps.ts";
import type { Ledger } from "./tape.ts";
import type { Totals } from "./totals.ts";

/** Everything that decides a run. */
export interface Setup {
  conversation: Conversation;
  policy: PolicySpec;
  model: Model;
  /** Finds the model that an event switches to, or that writes summaries. */
  findModel(name: string): Model;
  cache: CacheSettings;
  assume: Assumptions;
  /** In addition to the conversation's own. */
  events: readonly ConversationEvent[];
  plugins?: Plugins;
  /** Left out only by the page, whose first load has no use for it. */
  words?: Words;
}

export interface RunOptions {
  /**
   * False keeps only totals and compactions, which is all that a sweep needs. "trouble" leaves out the requests that
   * went well, which is enough for warnings.
   */
  record?: boolean | "trouble";
  /** Memory to borrow. The run is good only until the arena is reclaimed. */
  arena?: Arena;
}

export interface Run {
  setup: Setup;
  /** The system prompt in the first model's tokens. */
  system: Size;
  /** Holds the stored session. */
  ledger: Ledger;
  /** Knows what any of the run's contexts holds of what was said. */
  recall: Recall;
  /** The context at the end. */
  context: Context;
  /** Both are empty in a totals-only run. */
  steps: Step[];
  requests: Request[];
  compactions: Compaction[];
  totals: Totals;
  /** All that it paid for, in a totals-only run too. What the lines leave of its cost, a log paid outside the conversation. */
  bill: readonly BillLine[];
  /** Why the policy's own code ended the run early. */
  error: string | null;
  /** Set on a log's own run, whose requests are as the provider billed them. */
  recorded?: true;
  /** On that run too: the share by which the simulator misses its cost. */
  simulatorError?: number;
}

/** What was being sent at a step. */
export function liveAt(run: Pick<Run, "ledger">, moment: Pick<Moment, "context" | "stored">): Live {
  return new Live(run.ledger, moment.context, moment.stored);
}

/** A setup's policy, made afresh. */
export function policyOf({ policy, plugins, findModel, assume, words }: Setup, explains: boolean): Policy {
  return createPolicy(policy, plugins, { findModel, summaryTokens: assume.summaryTokens, explains }, words);
}
