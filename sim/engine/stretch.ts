import { Recent } from "../memo.ts";
import { lastAtMost, lastWhere } from "../search.ts";
import type { Tape } from "./tape.ts";
import { firstFrom, KEPT_VARIANTS, type Timeline } from "./timeline.ts";

/** What some of a stretch's requests add up to. */
export interface Together {
  count: number;
  prompts: number;
  /** The prompts of the requests just before each, and those of their answers that came back whole. */
  previous: number;
  echoes: number;
  output: number;
}

/** The five sums of `Together` lie side by side, so that a total reads two places in memory. */
const SUMS = 5;

/** Prefix sums over the requests that come before the cache of the one before has expired, and over those that do not. */
interface Arrivals {
  timeline: Timeline;
  inTime: Float64Array;
  late: Float64Array;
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
  private readonly leaps = new Recent<number, Int32Array>(KEPT_VARIANTS);
  private readonly arrivals = new Recent<number, Arrivals>(KEPT_VARIANTS);

  constructor(tape: Tape, { requests, answers }: Timeline) {
    const tokens = tape.tokenColumn.sums;
    const positions = tape.lookbackColumn.sums;
    this.tokens = tokens.slice(0, requests);
    this.positions = new Int32Array(requests + 1);
    this.output = new Int32Array(requests);
    for (let request = 0; request < requests; request++) {
      this.tokens[request] = tokens[answers[request]];
      this.positions[request] = positions[answers[request]];
      this.output[request] = tape.outputOf(answers[request]);
    }
  }

  arrivalsOn(timeline: Timeline, lifetime: number): Arrivals {
    const known = this.arrivals.get(lifetime);
    if (known?.timeline === timeline) return known;
    const { tokens, output } = this;
    const inTime = new Float64Array(SUMS * (timeline.requests + 1));
    const late = new Float64Array(inTime.length);
    for (let request = 1, at = SUMS; request < timeline.requests; request++, at += SUMS) {
      for (let sum = at; sum < at + SUMS; sum++) {
        inTime[sum + SUMS] = inTime[sum];
        late[sum + SUMS] = late[sum];
      }
      const sums = timeline.followsGap(request, lifetime) ? late : inTime;
      const echoes = tokens[request - 1] + output[request - 1] <= tokens[request];
      sums[at + SUMS] += 1;
      sums[at + SUMS + 1] += tokens[request];
      sums[at + SUMS + 2] += tokens[request - 1];
      sums[at + SUMS + 3] += echoes ? output[request - 1] : 0;
      sums[at + SUMS + 4] += output[request];
    }
    return this.arrivals.keep(lifetime, { timeline, inTime, late });
  }

  /** By request: the first from it on whose entry lies further back than the next request looks. */
  leapsOver(lookback: number): Int32Array {
    const { leaps, positions } = this;
    return (
      leaps.get(lookback) ??
      leaps.keep(
        lookback,
        firstFrom(positions.length - 1, (request) => positions[request + 1] - positions[request] >= lookback),
      )
    );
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

  /** Of the requests `from` up to `to`, those that come within `lifetime` of the one before, or else the rest. */
  together(from: number, to: number, lifetime: number, areLate: boolean): Together {
    const arrivals = this.track.arrivalsOn(this.timeline, lifetime);
    const sums = areLate ? arrivals.late : arrivals.inTime;
    const start = SUMS * from;
    const end = SUMS * to;
    const count = sums[end] - sums[start];
    return {
      count,
      prompts: count * this.base + sums[end + 1] - sums[start + 1],
      previous: count * this.base + sums[end + 2] - sums[start + 2],
      echoes: sums[end + 3] - sums[start + 3],
      output: sums[end + 4] - sums[start + 4],
    };
  }

  /** The last of those late requests; `null` if there is none. */
  lastLate(from: number, to: number, lifetime: number): number | null {
    const { late } = this.track.arrivalsOn(this.timeline, lifetime);
    if (late[SUMS * to] === late[SUMS * from]) return null;
    return lastWhere(from, to - 1, (request) => late[SUMS * request] < late[SUMS * to]);
  }
}
