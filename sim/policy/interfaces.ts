import type { Conversation, Size } from "../conversation/conversation.ts";
import type { Summary } from "../engine/context.ts";
import type { Shrink } from "../engine/ledger.ts";
import type { Live } from "../engine/live.ts";
import type { Model } from "../provider/model.ts";

export type Reason = "threshold" | "overflow" | "manual";
export type CheckPoint = "turnStart" | "beforeRequest" | "afterStep" | "turnEnd" | "idle";

/** What a meter can see. */
export interface Gauge {
  readonly live: Live;
  /** The provider's count of the last answered request; `null` after a compaction or a hidden attempt. */
  readonly lastPrompt: number | null;
  readonly lastOutput: number;
  /** Pi's estimate of the messages stored since that answer. */
  readonly newerEstimate: number;
  /** The provider's count of the request that would be sent now. */
  readonly promptTokens: number;
}

/** How full the agent believes its context is. */
export interface Meter {
  read(gauge: Gauge): number;
}

/** What compacting now would do, in USD; on a local model, in seconds. */
export interface Quote {
  /** The summary calls, and writing the new prefix to the cache. */
  cost: number;
  savingPerRequest: number;
}

export interface Check {
  readonly point: CheckPoint;
  /** The meter's reading. */
  readonly tokens: number;
  readonly window: number;
  readonly live: Live;
  /** The conversation message being handled. */
  readonly at: number;
  /** Both so far. */
  readonly requests: number;
  readonly compactions: number;
  /** `null` when there is nothing to cut. */
  quote(): Quote | null;
}

/** Decides when to compact. */
export interface Trigger {
  fires(check: Check): boolean;
  /** Why it fired, with its numbers, as a clause: "184,120 > 200,000 − 16,384". */
  explain?(check: Check): string;
  /** The reading at which it fires, if there is one, for the chart and the warnings. */
  threshold?(window: number): number;
  /** Asks for an "idle" check when the user has been away this long since the last request began. */
  idleSeconds?: number;
}

export interface CutRequest {
  live: Live;
  reason: Reason;
  window: number;
  /** The meter's reading. */
  tokens: number;
  /** How many messages the policy pins at the start. */
  head: number;
  /** False between a final answer and the next user message. */
  midSpan: boolean;
}

export interface CutPoint {
  /** The first live message kept: 0 changes nothing, `live.count` keeps nothing. */
  keepFrom: number;
  /** Where the budget ran out, before the cut moved to a legal place. */
  reachedAt?: number;
}

/** Decides where to cut. */
export interface Cut {
  find(request: CutRequest): CutPoint;
  /** The rule with its numbers, as a clause: "walk back until 20,000 estimated tokens are kept". */
  rule?(window: number): string;
}

/** Chooses old messages that stay although they are before the cut. */
export interface Retainer {
  head(live: Live): number;
  /** Live indexes from `from` up to `to`, in order. */
  pick(live: Live, from: number, to: number): number[];
}

/** Shortens results as they arrive, or old ones when a compaction is due. */
export interface Cap {
  /** The characters kept of a conversation's result. */
  onArrival(conversation: Conversation, message: number): number;
  /** The share of what is kept that comes from the start; the rest comes from the end. */
  headShare(tool: string): number;
  trim: Shrink;
  /** The live index before which results are trimmed. */
  trimBefore(live: Live): number;
}

/** Replaces old results with a placeholder. */
export interface Mask {
  point: "beforeRequest" | "turnEnd";
  shrink: Shrink;
  /** The live index before which results are masked. It never moves back. */
  maskBefore(gauge: Gauge): number;
}

/** The live messages `from` up to `cut` are replaced; on a split turn, those from `turnStart` are the turn prefix. */
export interface Preparation {
  live: Live;
  from: number;
  turnStart: number | null;
  cut: number;
}

/** How much of the old messages a summarizer is shown. */
export interface Reach {
  /** Each result is cut to its first so many characters; `null` if whole. */
  resultChars: number | null;
  /** Messages stored before this position are left out, and the previous summary with them. 0 if none is. */
  from: number;
  /** True when the previous summary is carried over word for word, not rewritten. */
  keepsPrevious?: boolean;
}

export interface PlannedCall {
  input: number;
  output: number;
  /** Which prompt it extends, and so can read from the cache. */
  extends: "live" | "previous-call" | null;
}

export interface SummaryPlan {
  calls: PlannedCall[];
  tokens: number;
  fileListChars: number;
  reach: Reach;
}

/** Decides what the summary costs and how long it is. */
export interface Summarizer {
  /** Another model's name, or "" for the conversation's. */
  model: string;
  /** `null` drops the old messages with no summary. */
  plan(preparation: Preparation): SummaryPlan | null;
}

export interface BeforeCompactEvent extends Preparation {
  reason: Reason;
  instructions: string | null;
  tokensBefore: number;
  previousSummary: Summary | null;
  /** The conversation message being handled. */
  at: number;
  /** Seconds since the conversation began. */
  time: number;
  model: Model;
  /** Bills a summary call with this much input, and gives the size of its answer; `null` if it overflows. */
  callModel(inputTokens: number, options?: { model?: string; maxTokens?: number }): Size | null;
}

/** Leave out `summary` to let the policy's summarizer write it. */
export type BeforeCompactResult = undefined | { cancel: true } | { keepFrom?: number; summary?: string | Size };
export type BeforeCompact = (event: BeforeCompactEvent) => BeforeCompactResult;

/** Code that takes the place of a policy's blocks. It may keep state, so make it afresh for each run. */
export interface Plugins {
  trigger?: Trigger;
  cut?: Cut;
  summarizer?: Summarizer;
  beforeCompact?: BeforeCompact;
}

/** A fault in a policy's own code. It ends that run, which is still a result. */
export class PolicyError extends Error {
  override name = "PolicyError";
}
