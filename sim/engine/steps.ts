import type { ConversationEvent } from "../conversation/conversation.ts";
import type { Context } from "./context.ts";
import type { InsertedKind, Occasion, Overflow, Rejection, SkipCause } from "./policy.ts";
import type { Model } from "./provider/model.ts";
import type { PricedCall, Receipt } from "./provider/provider.ts";
import type { CompactionEntry } from "./session.ts";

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

/** The same number. One that has been a float stays one in V8, at 16 more bytes in each object that holds it. */
const unboxed = (count: number): number => ((count | 0) === count ? count | 0 : count);

/** A class, so that a million of them share one compact shape. */
export class Request implements Moment, Receipt {
  readonly type = "request";
  time: number;
  at: number;
  stored: number;
  context: Context;
  model: Model;
  threshold: number | null;
  /** The assistant message asked for; `null` for an inserted request, which has a `kind`. */
  message: number | null;
  promptTokens: number;
  accepted: boolean;
  /** True when this rejection ended its turn. */
  failedTurn = false;
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
  sharedTokens: number;
  miss: Receipt["miss"];
  /** What the policy read at its last check since the request before, if there was one. */
  meterTokens: number | null;

  constructor(
    moment: Moment,
    public kind: InsertedKind | null,
    promptTokens: number,
    receipt: Receipt,
    public cost: number,
    public rejection: Rejection | null,
    meterTokens: number | null,
  ) {
    this.time = moment.time;
    this.at = moment.at;
    this.stored = moment.stored;
    this.context = moment.context;
    this.model = moment.model;
    this.threshold = moment.threshold === null ? null : unboxed(moment.threshold);
    this.message = kind === null ? moment.at : null;
    this.promptTokens = unboxed(promptTokens);
    this.accepted = rejection === null;
    this.input = unboxed(receipt.input);
    this.cacheRead = unboxed(receipt.cacheRead);
    this.cacheWrite = unboxed(receipt.cacheWrite);
    this.output = unboxed(receipt.output);
    this.sharedTokens = unboxed(receipt.sharedTokens);
    this.miss = receipt.miss;
    this.meterTokens = meterTokens === null ? null : unboxed(meterTokens);
  }
}

/** What is known when a compaction is asked for, whether or not one follows. */
export interface Attempt extends Moment, Occasion {
  afterRequests: number;
  calls: readonly PricedCall[];
  /** How long the user waits for them. */
  waitSeconds: number;
}

/** Its `context` is the one that it made. */
export interface Compaction extends Attempt, CompactionEntry {
  /** Stored positions: the end of the pinned head, a split turn's start, and where the walk back met its budget. */
  headEnd: number;
  turnStartAt: number | null;
  reachedAt: number | null;
  /** The cut's rule in words; "" in a totals-only run. */
  rule: string;
  /** The conversation's first message kept. */
  firstKept: number | null;
  isSplitTurn: boolean;
  midTurn: boolean;
  summarized: number;
  turnPrefix: number;
  /** The tail from the first kept message on. */
  keptEstimate: number;
  keptTokens: number;
  promptAfter: number;
  summaryChars: number;
}

/** A compaction that was asked for and did not happen. */
export interface Skip extends Attempt {
  type: "skip";
  cause: SkipCause;
  overflow: Overflow | null;
}

export interface EventStep extends Moment {
  type: "event";
  event: ConversationEvent;
}

export type Step = Request | Compaction | Skip | EventStep;
