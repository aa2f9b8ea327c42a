import type { Conversation, ConversationEvent, Size } from "../conversation/conversation.ts";
import type { Plugins, Reach, Reason } from "../policy/interfaces.ts";
import type { PolicySpec } from "../policy/policy.ts";
import type { CacheSettings, Model } from "../provider/model.ts";
import type { Usage } from "../provider/prices.ts";
import type { Receipt } from "../provider/provider.ts";
import type { Assumptions } from "./assumptions.ts";
import type { Context } from "./context.ts";
import type { Ledger } from "./ledger.ts";
import { Live } from "./live.ts";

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
}

/** The state of things at a step. */
export interface Moment {
  /** Seconds since the conversation began. */
  time: number;
  /** The conversation message being handled. Every policy passes the same ones, so this lines runs up. */
  at: number;
  /** The session's length, and what was sent of it. */
  stored: number;
  context: Context;
  model: Model;
  /** The trigger's threshold, if it has one. */
  threshold: number | null;
}

export type InsertedKind = "reread" | "warming" | "continue";

export interface Request extends Moment, Receipt {
  type: "request";
  /** The assistant message asked for; `null` for an inserted request, which has a `kind`. */
  message: number | null;
  kind: InsertedKind | null;
  promptTokens: number;
  accepted: boolean;
  rejection: "overflow" | "orphaned-tool-result" | null;
  /** True when this rejection ended its span. */
  failedSpan: boolean;
  cost: number;
  /** What the meter read at the last check since the request before, if there was one. */
  meterTokens: number | null;
}

export interface SummaryCall extends Usage {
  model: string;
  cost: number;
}

/** What is known when a compaction is asked for, whether or not one follows. */
export interface Attempt extends Moment {
  reason: Reason;
  /** The trigger's own account of why it fired; "" for other reasons and in a totals-only run. */
  why: string;
  afterRequests: number;
  /** The meter's reading, and the provider's true count. */
  tokensBefore: number;
  promptBefore: number;
  calls: SummaryCall[];
}

/** Its `context` is the one that it made. */
export interface Compaction extends Attempt {
  type: "compaction";
  before: Context;
  /** Stored positions: the end of the pinned head, a split turn's start, the cut, and where the walk back met its budget. */
  headEnd: number;
  turnStartAt: number | null;
  cutAt: number;
  reachedAt: number | null;
  /** The cut's rule in words; "" in a totals-only run. */
  rule: string;
  firstKept: number | null;
  isSplitTurn: boolean;
  midSpan: boolean;
  summarized: number;
  turnPrefix: number;
  /** The tail from the cut on. */
  keptEstimate: number;
  keptTokens: number;
  promptAfter: number;
  fromHook: boolean;
  summaryChars: number;
  /** What the summarizer was shown of the old messages; `null` if there was no summarizer. */
  reach: Reach | null;
  /** From `/compact <instructions>`. */
  instructions: string | null;
}

export type SkipCause = "nothing-to-cut" | "cancelled" | "summary-overflow" | "too-little" | "would-grow" | "gave-up";

/** A compaction that was asked for and did not happen. */
export interface Skip extends Attempt {
  type: "skip";
  cause: SkipCause;
  /** For "summary-overflow": the call's size and the limit that it broke. */
  overflow: { tokens: number; limit: number } | null;
}

export interface EventStep extends Moment {
  type: "event";
  event: ConversationEvent;
}

export type Step = Request | Compaction | Skip | EventStep;

export interface Totals {
  requests: number;
  compactions: number;
  splitTurns: number;
  midSpanCuts: number;
  failedSpans: number;
  peakPromptTokens: number;
  /** Tokens of the accepted requests; summary calls have their own totals. */
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  /** USD: the sum of the five parts below. */
  cost: number;
  inputCost: number;
  cacheReadCost: number;
  cacheWriteCost: number;
  outputCost: number;
  summaryCost: number;
  summaryCalls: number;
  summaryInput: number;
  summaryOutput: number;
  rejected: number;
  /** Compactions that were asked for and did not happen. */
  skipped: number;
  /** Edits of a file whose contents had left the context. */
  rereads: number;
  /** Time spent reading prompts, on a local model. */
  prefillSeconds: number;
  seconds: number;
}

export interface Run {
  setup: Setup;
  /** The system prompt in the model's tokens. */
  system: Size;
  /** Holds the stored session. */
  ledger: Ledger;
  /** The context at the end. */
  context: Context;
  /** Both are empty in a totals-only run. */
  steps: Step[];
  requests: Request[];
  compactions: Compaction[];
  totals: Totals;
  /** Why the policy's own code ended the run early. */
  error: string | null;
  /** Set on a log's own run, whose requests are as the provider billed them. */
  recorded?: true;
}

/** What was being sent at a step. */
export function liveAt(run: Run, moment: Pick<Moment, "context" | "stored">): Live {
  return new Live(run.ledger, run.system, moment.context, moment.stored);
}
