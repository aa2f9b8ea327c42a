import type { Size } from "../conversation/conversation.ts";
import type { Context, Note, Reach, Segment } from "../engine/context.ts";
import { isNote } from "../engine/context.ts";
import type { Live } from "../engine/live.ts";
import type { Cap } from "../engine/messages.ts";
import type {
  Alarm,
  CheckPoint,
  CutSpan,
  Editing,
  Edits,
  MaybeAsync,
  Occasion,
  Point,
  Readable,
  Reason,
  View,
} from "../engine/policy.ts";
import type { ModelCall } from "../engine/provider/provider.ts";
import type { Compactor } from "./compaction.ts";

/** How full the agent believes its context is. */
export interface Meter {
  read(view: Readable): number;
  /** Sets an alarm that rings before it can read this much. */
  alarmAt(tokens: number, alarm: Alarm, view: Readable): void;
}

/** What compacting now would do, in USD; on a local model, in seconds. */
export interface Quote {
  /** The summary calls, and writing the new prefix to the cache. */
  cost: number;
  savingPerRequest: number;
}

export interface Check extends Pick<View, "window" | "live" | "at" | "requests" | "compactions" | "reported"> {
  readonly point: CheckPoint;
  /** The meter's reading. */
  readonly tokens: number;
  /** `null` when there is nothing to cut. */
  quote(): Quote | null;
}

/** Decides when to compact. */
export interface Trigger {
  fires(check: Check): MaybeAsync<boolean>;
  /** Why it fired, with its numbers, as a clause: "184,120 > 200,000 − 16,384". */
  explain?(check: Check): string;
  /** The reading at which it fires, if there is one, for the chart and the warnings. */
  threshold?(window: number): number;
  /** Sets an alarm that rings before it can fire. Without this, it is asked at every check point. */
  setAlarm?(alarm: Alarm, view: View, meter: Meter): void;
  /** Asks for an "idle" check when the user has been away this long since the last request began. */
  idleSeconds?: number;
}

export interface CutRequest extends Pick<View, "window" | "live" | "midTurn"> {
  reason: Reason;
  /** The meter's reading. */
  tokens: number;
  /** How many messages the policy pins at the start. */
  head: number;
  /** After a rejection: the tokens by which the request was too long. */
  excess: number;
}

export interface CutPoint {
  /** The first live message kept: 0 changes nothing, `live.count` keeps nothing. */
  firstKept: number;
  /** Where the budget ran out, before the cut moved to a legal place. */
  reachedAt?: number;
  /** A user message that is said again after the cut, in place of a request to continue. */
  repeats?: Repeat;
}

export interface Repeat {
  /** The index of the message, or of the one after it if the policy wrote it. */
  at: number;
  isTyped: boolean;
  note: Note;
}

/** Decides where to cut. */
export interface Cut {
  find(request: CutRequest): MaybeAsync<CutPoint>;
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
export interface ResultCap extends Cap {
  /** The context with old results trimmed; `null` if no more of them are. */
  trimmed(live: Live): Segment[] | null;
}

/** Replaces old results with a placeholder. */
export interface Mask {
  point: "beforeRequest" | "turnEnd";
  /** The context with more results masked; `null` if no more of them are. */
  masked(view: View): Segment[] | null;
  /** Sets an alarm that rings before that can be anything else. */
  setAlarm(alarm: Alarm, view: View): void;
}

export interface Preparation extends CutSpan {
  live: Live;
}

export interface SummaryPlan {
  calls: ModelCall[];
  tokens: number;
  fileListChars: number;
  reach: Reach;
}

/** Decides what the summary costs and how long it is. */
export interface Summarizer {
  /** Another model's name, or "" for the conversation's. */
  model: string;
  /** `null` drops the old messages with no summary. */
  plan(preparation: Preparation): MaybeAsync<SummaryPlan | null>;
}

export interface Summary extends Note {
  readonly kind: "summary";
  /** 1 for the first summary, 2 for a summary that folds it in, and so on. */
  readonly generation: number;
  /** The part of `chars` that lists files, which later summaries inherit. */
  readonly fileListChars: number;
  /** Known only when a hook or a trimmer wrote it. */
  readonly text: string | null;
}

/** What makes a summary: its words, or else what its writer was shown. */
export type Draft = Pick<Summary, "tokens"> &
  Partial<Pick<Summary, "chars" | "fileListChars" | "text"> & { reach: Reach }>;

export const isSummary = (segment: Segment): segment is Summary => isNote(segment) && segment.kind === "summary";

/** The newest summary that a context sends. */
export function summaryIn({ notes }: Context): Summary | null {
  for (let index = notes.length - 1; index >= 0; index--)
    if (notes[index].kind === "summary") return notes[index] as Summary;
  return null;
}

export interface BeforeCompactEvent extends Preparation, Pick<View, "at" | "time" | "model"> {
  reason: Reason;
  instructions: string | null;
  tokensBefore: number;
  previousSummary: Summary | null;
  /** Bills a summary call with this much input, and gives the size of its answer; `null` if it overflows. */
  callModel(inputTokens: number, options?: { model?: string; maxTokens?: number }): Size | null;
}

/** Leave out `summary` to let the policy's summarizer write it. */
export type BeforeCompactResult = undefined | { cancel?: boolean; firstKept?: number; summary?: string | Size };
export type BeforeCompact = (event: BeforeCompactEvent) => MaybeAsync<BeforeCompactResult>;

/** What a composed policy does besides its trigger and its cut, which stay on as the last resort. */
export interface Strategy {
  /** Edits to make at a point, before the policy's own. */
  before?(point: Point, view: View): Edits | undefined;
  /** Sets an alarm that rings before there can be any. Without this, `before` is asked at every point. */
  setAlarm?(alarm: Alarm, view: View): void;
  /**
   * Takes the place of the usual compaction when the trigger fires, unless it gives nothing. Its work returns
   * whether it compacted, or `null` to fall back on the usual one.
   */
  compact?(view: View, occasion: Occasion): Editing<boolean | null> | undefined;
}

export type MakeStrategy = (compactor: Compactor) => Strategy;
