import type { Size } from "../conversation/conversation.ts";
import type { Unpaired } from "./changes.ts";
import type { Segment } from "./context.ts";
import type { Live } from "./live.ts";
import type { Measure } from "./measures.ts";
import type { Cap } from "./messages.ts";
import type { Model } from "./provider/model.ts";
import type { Prices } from "./provider/prices.ts";
import type { ModelCall, PricedCall, Receipt } from "./provider/provider.ts";

export type Rejection = "overflow" | Unpaired;

export type Lack = "lostSystem" | "lostUser" | "outgrownUser";

/** What the provider said of an answered request. */
export interface Reported {
  readonly promptTokens: number;
  readonly output: number;
  /** The stored position of its answer. */
  readonly answerAt: number;
}

/** All that a policy may know. It is always of the present, so it changes as soon as an edit is applied. */
export interface View {
  /** The messages being sent. */
  readonly live: Live;
  /** The provider's count of the request that would be sent now. */
  readonly promptTokens: number;
  readonly model: Model;
  readonly window: number;
  /** The conversation message being handled. */
  readonly at: number;
  /** Seconds since the conversation began. */
  readonly time: number;
  /** False between a final answer and the next user message. */
  readonly midTurn: boolean;
  /** Both so far. */
  readonly requests: number;
  readonly compactions: number;
  /** Of the last answered request; `null` once a rejection or a loss of messages has outdated it. */
  readonly reported: Reported | null;
  /** Seconds until the calls that it has made in the background are answered; 0 if they are. */
  readonly busySeconds: number;
  /** USD a token, for the request that would be sent now. */
  readonly prices: Prices;
  /** What these calls would cost now. */
  price(calls: readonly ModelCall[], model: Model): PricedCall[];
  /** Records a size that the policy has read and let pass, for the next step's sentence. */
  noteReading(tokens: number): void;
  /** Records that the next request lacks the system prompt, or the user's newest words. */
  noteLack(what: Lack): void;
}

/** What a size is read from. */
export type Readable = Pick<View, "live" | "reported" | "promptTokens">;

/** Says when a policy must next be asked. Of several alarms the earliest counts, and one that is early does no harm. */
export interface Alarm {
  /** Once the messages that are stored from now on add up to this much, by a measure that has a key. */
  after(measure: Measure, amount: number): void;
  afterSeconds(seconds: number): void;
  now(): void;
}

/** The moments between messages at which a policy is asked. */
export type CheckPoint = "turnStart" | "beforeRequest" | "afterStep" | "turnEnd" | "idle";

/** A check point, or something that calls for an answer. */
export type Point =
  | CheckPoint
  /** The provider refused a request, after so many retries of it. Without a "retry" edit, the turn fails. */
  | { rejection: Rejection; retries: number }
  /** The user typed `/compact`. */
  | { instructions: string | null };

export type Reason = "threshold" | "overflow" | "manual";

/** Why a policy set about compacting. */
export interface Occasion {
  reason: Reason;
  /** Its own account, with its numbers; "" if it gave none, and in a totals-only run. */
  why: string;
  /** The prompt's size as the agent saw it, and as the provider would count it. */
  tokensBefore: number;
  promptBefore: number;
  /** From `/compact <instructions>`. */
  instructions: string | null;
}

/** The live messages `from` up to `firstKept` go; on a split turn, those from `turnStart` are the turn prefix. */
export interface CutSpan {
  from: number;
  turnStart: number | null;
  firstKept: number;
}

/** Where a cut fell, and how it was found. */
export interface CutMade extends CutSpan {
  /** Where the walk back met its budget. */
  reachedAt?: number;
  rule?: string;
  fromHook?: boolean;
}

/** The last two are no failure: the calls wrote a summary for later, or a fork's brief. */
export type SkipCause =
  | "nothing-to-cut"
  | "cancelled"
  | "ignored"
  | "summary-overflow"
  | "too-little"
  | "would-grow"
  | "gave-up"
  | "deferred"
  | "forked";

/** A call's size, and the limit that it broke. */
export type Overflow = { tokens: number; limit: number };

export type InsertedKind = "reread" | "warming" | "continue" | "delegate";

/** Sends other segments from now on. If messages go, it is a compaction, and the engine works out a `cut` left unsaid. */
export interface Replace {
  type: "replace";
  with: readonly Segment[];
  /** What to send in place of the system prompt; `null` for the conversation's own. */
  system?: Size | null;
  /** What it does, as a sentence. */
  why?: string;
  occasion?: Occasion;
  cut?: CutMade;
}

/** How the next request fares, for a real program, whose prompt and cache are on the wire. */
export type Billed = { type: "billed"; promptTokens: number } & (
  | { rejection: Rejection }
  | { receipt: Receipt; promptCost: number }
);

export type Edit =
  | Replace
  | Billed
  /** Bills calls to a model. With no compaction after them, they go on in the background. */
  | { type: "call"; calls: readonly ModelCall[]; model?: Model }
  /** Sends the context once more. The answer is billed, and not stored. */
  | { type: "request"; kind: "continue" | "delegate"; output: number }
  /** Works on in a context with a cache of its own, until a "join" returns to this one and adds what was stored. */
  | { type: "fork"; with: readonly Segment[]; why?: string }
  | { type: "join" }
  /** Records a compaction that was called for and not made. */
  | { type: "skip"; occasion?: Occasion; cause: SkipCause; overflow?: Overflow }
  /** Stores a rejected attempt: hidden, or as an empty answer that later requests send. */
  | { type: "store-attempt"; hidden: boolean }
  | { type: "retry" }
  | { type: "fail-turn" };

/** Each edit is applied before the next is taken, so a generator sees its effect. A promise among them is waited for. */
export type Edits = Iterable<Edit | Promise<void>>;

/** A part of a policy that makes edits on its way to a result. */
export type Editing<Result = void> = Generator<Edit | Promise<void>, Result>;

/** Decides what is sent. One is made for each run, so it may keep state. */
export interface Policy {
  at(point: Point, view: View): MaybeAsync<Edits | undefined>;
  /**
   * Promises to make no edit at a check point before the alarm rings, so that the engine can pass over those points.
   * Without this, the policy is asked at every one.
   */
  setAlarm?(alarm: Alarm, view: View): void;
  readonly cap?: Cap;
  /** Whether its agent keeps the cache warm unless told not to. */
  readonly warms?: boolean;
  /** Asks for an "idle" point when the user has been away this long since the last request began. */
  readonly idleSeconds?: number;
  /** For the charts and the warnings: the size at which it compacts, if there is one. */
  threshold?(window: number): number | null;
  /** For the steps' sentences: the size that it would have read at a point that was passed over; `null` if none. */
  reading?(point: CheckPoint, view: Readable): number | null;
}

/** What a policy is told when it is made. */
export interface Surroundings {
  findModel(name: string): Model;
  /** The length of every summary, or 0 to leave that to the policy. */
  summaryTokens: number;
  /** False in a totals-only run, where nobody reads a `why`. */
  explains: boolean;
}

/** A fault in a policy's own code. It ends that run, which is still a result. */
export class PolicyError extends Error {
  override name = "PolicyError";
}

export type MaybeAsync<Value> = Value | PromiseLike<Value>;

export function isPromise<Value>(value: MaybeAsync<Value>): value is PromiseLike<Value> {
  return typeof value === "object" && typeof (value as PromiseLike<unknown> | null)?.then === "function";
}

/** `yield* awaited(x)` is `await x` for a generator, which stays synchronous for as long as nobody gives it a promise. */
export function* awaited<Value>(value: MaybeAsync<Value>): Generator<Promise<void>, Value> {
  if (!isPromise(value)) return value;
  const settling = Promise.allSettled([value]);
  let outcome!: PromiseSettledResult<Value>;
  yield settling.then(([settled]) => {
    outcome = settled;
  });
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

/** Goes on with a value at once, or when it arrives. */
export function andThen<Value, Next>(
  value: MaybeAsync<Value>,
  next: (value: Value) => MaybeAsync<Next>,
): MaybeAsync<Next> {
  return isPromise(value) ? value.then(next) : next(value);
}
