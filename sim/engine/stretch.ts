import { Recent } from "../memo.ts";
import { lastAtMost } from "../search.ts";
import type { Tape } from "./tape.ts";
import { KEPT_VARIANTS, listOf, nextIn, type Timeline } from "./timeline.ts";

/** What some of a stretch's requests add up to. */
export interface Together {
  count: number;
  prompts: number;
  /** The prompts of the requests just before each. */
  previous: number;
  output: number;
}

/** The requests that come after the cache of the one before has expired. They are few, and have prefix sums of their own. */
class LateRequests {
  readonly requests: number[] = [];
  /** By request: how many late ones come before it. */
  readonly before: Int32Array;
  /** By late request: as in `Together`, and the echoes of the requests just before. */
  readonly prompts = [0];
  readonly previous = [0];
  readonly echoes = [0];
  readonly output = [0];

  constructor(
    track: Track,
    readonly timeline: Timeline,
    lifetime: number,
  ) {
    const { requests, prompts, previous, echoes, output } = this;
    this.before = new Int32Array(timeline.requests + 1);
    for (let request = 1; request < timeline.requests; this.before[++request] = requests.length) {
      if (!timeline.followsGap(request, lifetime)) continue;
      const count = requests.push(request) - 1;
      prompts.push(prompts[count] + track.tokens[request]);
      previous.push(previous[count] + track.tokens[request - 1]);
      echoes.push(echoes[count] + track.echoOf(request - 1));
      output.push(output[count] + track.output[request]);
    }
  }
}

/**
 * A tape's requests, as an agent that sends every message and no system prompt would make them. They fall in the same
 * places on all of a conversation's timelines.
 */
export class Track {
  /** By request: the prompt's length in tokens and in a cache's lookback positions, and the answer's tokens. */
  readonly tokens: Int32Array | Float64Array;
  readonly positions: Int32Array;
  readonly output: Int32Array;
  /** Prefix sums over the requests. */
  readonly tokenSums: Float64Array;
  readonly outputSums: Float64Array;
  private echoSums: Float64Array | null = null;
  private readonly leaps = new Recent<number, number[]>(KEPT_VARIANTS);
  private readonly late = new Recent<number, LateRequests>(KEPT_VARIANTS);

  constructor(tape: Tape, { requests, answers }: Timeline) {
    const tokens = tape.tokenColumn.sums;
    const positions = tape.lookbackColumn.sums;
    this.tokens = tokens.slice(0, requests);
    this.positions = new Int32Array(requests + 1);
    this.output = new Int32Array(requests);
    this.tokenSums = new Float64Array(requests + 1);
    this.outputSums = new Float64Array(requests + 1);
    for (let request = 0; request < requests; request++) {
      const answer = answers[request];
      this.tokens[request] = tokens[answer];
      this.positions[request] = positions[answer];
      this.output[request] = tape.outputOf(answer);
      this.tokenSums[request + 1] = this.tokenSums[request] + tokens[answer];
      this.outputSums[request + 1] = this.outputSums[request] + this.output[request];
    }
  }

  /** A request's answer, if that comes back whole in the next prompt; 0 if not. */
  echoOf(request: number): number {
    return this.tokens[request] + this.output[request] <= this.tokens[request + 1] ? this.output[request] : 0;
  }

  /** Only a cache that keeps answers asks for these. */
  echoes(from: number, to: number): number {
    if (!this.echoSums) {
      this.echoSums = new Float64Array(this.output.length);
      for (let request = 1; request < this.output.length; request++)
        this.echoSums[request] = this.echoSums[request - 1] + this.echoOf(request - 1);
    }
    return this.echoSums[to] - this.echoSums[from];
  }

  lateOn(timeline: Timeline, lifetime: number): LateRequests {
    const known = this.late.get(lifetime);
    return known?.timeline === timeline ? known : this.late.keep(lifetime, new LateRequests(this, timeline, lifetime));
  }

  /** The first request from one on whose entry lies further back than the next request looks. */
  nextLeap(from: number, lookback: number): number {
    const { leaps, positions } = this;
    const isLeap = (request: number): boolean => positions[request + 1] - positions[request] >= lookback;
    return nextIn(leaps.get(lookback) ?? leaps.keep(lookback, listOf(positions.length - 1, isLeap)), from);
  }
}

/**
 * The conversation's messages from one on, while nothing edits the prompt. It then only grows, so each request is the
 * tape's plus a constant, and any run of them adds up by subtracting prefix sums. Requests are numbered as on the timeline.
 */
export class Stretch {
  readonly track: Track;
  private readonly base: number;
  private readonly basePositions: number;

  /** `tokens` and `positions` are the prompt's length before the message `from`. */
  constructor(
    readonly tape: Tape,
    readonly timeline: Timeline,
    from: number,
    tokens: number,
    positions: number,
  ) {
    tape.track ??= new Track(tape, timeline);
    this.track = tape.track;
    this.base = tokens - tape.tokenColumn.sums[from];
    this.basePositions = positions - tape.lookbackColumn.sums[from];
  }

  /** The prompt's tokens just before a message is stored. */
  tokensBefore(message: number): number {
    return this.base + this.tape.tokenColumn.sums[message];
  }

  promptAt(request: number): number {
    return this.base + this.track.tokens[request];
  }

  positionsAt(request: number): number {
    return this.basePositions + this.track.positions[request];
  }

  outputAt(request: number): number {
    return this.track.output[request];
  }

  /** The last of the requests `from` up to `to` whose prompt has at most so many tokens; `from` if none has. */
  lastWithin(tokens: number, from: number, to: number): number {
    return lastAtMost(this.track.tokens, tokens - this.base, from, to - 1);
  }

  /** Of the requests `from` up to `to`, those that come more than `lifetime` after the one before, or else the rest. */
  together(from: number, to: number, lifetime: number, areLate: boolean): Together {
    const { tokenSums, outputSums } = this.track;
    const late = this.track.lateOn(this.timeline, lifetime);
    const first = late.before[from];
    const end = late.before[to];
    let count = end - first;
    let prompts = late.prompts[end] - late.prompts[first];
    let previous = late.previous[end] - late.previous[first];
    let output = late.output[end] - late.output[first];
    if (!areLate) {
      count = to - from - count;
      prompts = tokenSums[to] - tokenSums[from] - prompts;
      previous = tokenSums[to - 1] - tokenSums[from - 1] - previous;
      output = outputSums[to] - outputSums[from] - output;
    }
    return { count, prompts: prompts + count * this.base, previous: previous + count * this.base, output };
  }

  /** The answers that come back whole in those of them that are in time. */
  echoesInTime(from: number, to: number, lifetime: number): number {
    const { before, echoes } = this.track.lateOn(this.timeline, lifetime);
    return this.track.echoes(from - 1, to - 1) - (echoes[before[to]] - echoes[before[from]]);
  }

  /** The last of them that is late; `null` if none is. */
  lastLate(from: number, to: number, lifetime: number): number | null {
    const { before, requests } = this.track.lateOn(this.timeline, lifetime);
    return before[to] > before[from] ? requests[before[to] - 1] : null;
  }
}
