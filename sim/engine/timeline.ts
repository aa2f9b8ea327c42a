import type { Conversation, ConversationEvent } from "../conversation/conversation.ts";
import { isResult, isUser, Kind } from "../conversation/conversation.ts";
import { onceEach, Recent } from "../memo.ts";
import { lastAtMost } from "../search.ts";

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

/** Those of `count` requests that pass a test, between -1 and `count`, so that every request lies between two. */
export function listOf(count: number, passes: (request: number) => boolean): number[] {
  const list = [-1];
  for (let request = 0; request < count; request++) if (passes(request)) list.push(request);
  list.push(count);
  return list;
}

/** The first in such a list from a request on. */
export const nextIn = (list: readonly number[], from: number): number => list[lastAtMost(list, from - 1) + 1];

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
  private readonly gaps = new Recent<number, number[]>(KEPT_VARIANTS);
  private readonly resets = new Recent<number, number[]>(KEPT_VARIANTS);

  constructor(
    private readonly conversation: Conversation,
    added: readonly ConversationEvent[],
  ) {
    const { length, kind } = conversation;
    const requestsBefore = new Int32Array(length + 1);
    let requests = 0;
    for (let message = 0; message < length; requestsBefore[++message] = requests)
      requests += Number(kind[message] === Kind.Answer);
    this.requestsBefore = requestsBefore;
    this.requests = requests;
    this.completeAt = new Float64Array(length);
    this.answers = new Int32Array(requests + 1);
    this.sentAt = new Float64Array(requests + 1);
    const events = [...conversation.events, ...added].sort((a, b) => a.after - b.after);
    this.branches = events.some(({ type }) => type === "branch");
    this.#passTime(events, added);
  }

  #passTime(events: readonly ConversationEvent[], added: readonly ConversationEvent[]): void {
    const { length, kind, seconds } = this.conversation;
    const { answers, sentAt, completeAt, requestsBefore, happenings } = this;
    let time = 0;
    let paused = 0;
    for (let message = 0, next = 0; message < length; message++) {
      // Before a user's message, a pause and the user's own gap are one absence.
      if (paused > 0 && !isUser(kind[message])) {
        time += paused;
        paused = 0;
        happenings.push({ after: message - 1, event: null, until: time });
      }
      // The last message to write here is the request's answer.
      answers[requestsBefore[message]] = message;
      sentAt[requestsBefore[message]] = time;
      time += seconds[message] + paused;
      paused = 0;
      completeAt[message] = time;
      for (; next < events.length && events[next].after <= message && !this.awaitsResults(message); next++) {
        const event = events[next];
        if (event.type === "pause") paused += event.seconds;
        else if (paused > 0) {
          time += paused;
          paused = 0;
          happenings.push({ after: message, event: null, until: time });
        }
        happenings.push({ after: message, event, isAdded: added.includes(event) });
      }
    }
    answers[this.requests] = length;
    sentAt[this.requests] = time;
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

  /** The first request from one on after which more than so many seconds pass without another. */
  nextGap(from: number, seconds: number): number {
    const { gaps, requests } = this;
    const isGap = (request: number): boolean => this.followsGap(request + 1, seconds);
    return nextIn(gaps.get(seconds) ?? gaps.keep(seconds, listOf(requests, isGap)), from);
  }

  /** The first request from one on that meets a reset. */
  nextReset(from: number, share: number): number {
    const { resets, requests, answers } = this;
    const isReset = (request: number): boolean => meetsReset(answers[request], share);
    return nextIn(resets.get(share) ?? resets.keep(share, listOf(requests, isReset)), from);
  }
}

const timelinesOf = onceEach((_conversation: Conversation) => new Recent<object | null, Timeline>(KEPT_VARIANTS));

export function timelineOf(conversation: Conversation, added: readonly ConversationEvent[]): Timeline {
  const known = timelinesOf(conversation);
  const key = added.length > 0 ? added : null;
  return known.get(key) ?? known.keep(key, new Timeline(conversation, added));
}
