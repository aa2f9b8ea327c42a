import type { Conversation, ConversationEvent } from "../conversation/conversation.ts";
import { isResult, isUser, Kind } from "../conversation/conversation.ts";
import { onceEach, Recent } from "../memo.ts";

/** What follows a message, once any results that it awaits are in. */
export type Happening = { after: number } & (
  | { event: ConversationEvent /** False for one of the conversation's own. */; isAdded: boolean }
  /** The user has paused, and nothing moves until then. */
  | { event: null; until: number }
);

// Its multiples, taken modulo 1, spread evenly: resets fall on the same messages under every policy.
const GOLDEN_RATIO = 0.6180339887498949;

/** Whether the request for an answer finds the cache reset, where that happens to a share of all requests. */
export const meetsReset = (answer: number, share: number): boolean => share > 0 && (answer * GOLDEN_RATIO) % 1 < share;

/** For each of `count` requests, the first from it on that passes a test; `count` if none does. */
export function firstFrom(count: number, passes: (request: number) => boolean): Int32Array {
  const firsts = new Int32Array(count + 1).fill(count, count);
  for (let request = count - 1; request >= 0; request--)
    firsts[request] = passes(request) ? request : firsts[request + 1];
  return firsts;
}

export const KEPT_VARIANTS = 4;

/** When everything happens, which no policy changes: the conversation's clock does not stop for a compaction. */
export class Timeline {
  /** By message: the time at which it is complete. */
  readonly completeAt: Float64Array;
  /** By message: how many of the conversation's requests are for answers before it. */
  readonly requestsBefore: Int32Array;
  readonly requests: number;
  /** By request: its answer, and when it is sent. One more element stands for the conversation's end. */
  readonly answers: Int32Array;
  readonly sentAt: Float64Array;
  readonly happenings: Happening[] = [];
  /** Whether the user ever goes back to an earlier message. */
  readonly branches: boolean;
  private readonly gaps = new Recent<number, Int32Array>(KEPT_VARIANTS);
  private readonly resets = new Recent<number, Int32Array>(KEPT_VARIANTS);

  constructor(
    private readonly conversation: Conversation,
    added: readonly ConversationEvent[],
  ) {
    const { length, kind, seconds } = conversation;
    this.requestsBefore = new Int32Array(length + 1);
    let requests = 0;
    for (let message = 0; message < length; this.requestsBefore[++message] = requests)
      if (kind[message] === Kind.Answer) requests++;
    this.requests = requests;
    this.completeAt = new Float64Array(length);
    this.answers = new Int32Array(requests + 1).fill(length, requests);
    this.sentAt = new Float64Array(requests + 1);

    const events = [...conversation.events, ...added].sort((a, b) => a.after - b.after);
    this.branches = events.some(({ type }) => type === "branch");
    let [time, paused, next] = [0, 0, 0];
    const sitOut = (after: number): void => {
      this.happenings.push({ after, event: null, until: time + paused });
    };
    for (let message = 0; message < length; message++) {
      // Before a user's message, a pause and the user's own gap are one absence.
      if (paused > 0 && !isUser(kind[message])) {
        sitOut(message - 1);
        [time, paused] = [time + paused, 0];
      }
      if (kind[message] === Kind.Answer) {
        this.answers[this.requestsBefore[message]] = message;
        this.sentAt[this.requestsBefore[message]] = time;
      }
      time += seconds[message] + paused;
      paused = 0;
      this.completeAt[message] = time;
      for (; next < events.length && events[next].after <= message && !this.awaitsResults(message); next++) {
        const event = events[next];
        if (event.type === "pause") paused += event.seconds;
        else if (paused > 0) {
          sitOut(message);
          [time, paused] = [time + paused, 0];
        }
        this.happenings.push({ after: message, event, isAdded: added.includes(event) });
      }
    }
    this.sentAt[requests] = time;
  }

  awaitsResults(message: number): boolean {
    const { length, kind } = this.conversation;
    return message + 1 < length && isResult(kind[message + 1]);
  }

  /** Several user messages in a row open one turn. */
  opensTurn(message: number): boolean {
    const { kind } = this.conversation;
    return message > 0 && isUser(kind[message]) && !isUser(kind[message - 1]);
  }

  /** The last result of a batch ends a step, and an answer with no calls ends the turn. */
  pointAfter(message: number): "afterStep" | "turnEnd" | null {
    const kind = this.conversation.kind[message];
    if (isUser(kind) || this.awaitsResults(message)) return null;
    return isResult(kind) ? "afterStep" : "turnEnd";
  }

  /** Whether a request comes more than so many seconds after the one before. */
  followsGap(request: number, seconds: number): boolean {
    return this.sentAt[request] > this.sentAt[request - 1] + seconds;
  }

  /** By request: the first from it on after which more than so many seconds pass without another. */
  gapsOver(seconds: number): Int32Array {
    const { gaps, requests } = this;
    return (
      gaps.get(seconds) ??
      gaps.keep(
        seconds,
        firstFrom(requests, (request) => this.followsGap(request + 1, seconds)),
      )
    );
  }

  /** By request: the first from it on that meets a reset. */
  resetsAt(share: number): Int32Array {
    const { resets, requests, answers } = this;
    return (
      resets.get(share) ??
      resets.keep(
        share,
        firstFrom(requests, (request) => meetsReset(answers[request], share)),
      )
    );
  }
}

const timelinesOf = onceEach((_conversation: Conversation) => new Recent<object | null, Timeline>(KEPT_VARIANTS));

export function timelineOf(conversation: Conversation, added: readonly ConversationEvent[]): Timeline {
  const known = timelinesOf(conversation);
  const key = added.length > 0 ? added : null;
  return known.get(key) ?? known.keep(key, new Timeline(conversation, added));
}
