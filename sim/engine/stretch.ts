import { Recent } from "../memo.ts";
import { lastAtMost } from "../search.ts";
import type { Tape } from "./tape.ts";
import { firstFrom, KEPT_VARIANTS, type Timeline } from "./timeline.ts";

/**
 * A tape's requests, as an agent that sends every message and no system prompt would make them. They fall in the same
 * places on all of a conversation's timelines.
 */
export class Track {
  /** By request: the prompt's length in tokens and in a cache's lookback positions, and the answer's tokens. */
  readonly tokens: Int32Array | Float64Array;
  readonly positions: Int32Array;
  readonly output: Int32Array;
  /** Prefix sums over the requests. An "echo" is an answer that comes back whole in the next prompt. */
  readonly tokenSums: Float64Array;
  readonly outputSums: Float64Array;
  readonly echoSums: Float64Array;
  private readonly leaps = new Recent<number, Int32Array>(KEPT_VARIANTS);

  constructor(tape: Tape, { requests, answers }: Timeline) {
    const tokens = tape.tokenColumn.sums;
    const positions = tape.lookbackColumn.sums;
    this.tokens = tokens.slice(0, requests + 1);
    this.positions = new Int32Array(requests + 1);
    this.output = new Int32Array(requests);
    this.tokenSums = new Float64Array(requests + 1);
    this.outputSums = new Float64Array(requests + 1);
    this.echoSums = new Float64Array(requests + 1);
    for (let request = 0; request < requests; request++) {
      const answer = answers[request];
      const output = tape.outputOf(answer);
      const growth = tokens[answers[request + 1]] - tokens[answer];
      this.tokens[request] = tokens[answer];
      this.positions[request] = positions[answer];
      this.output[request] = output;
      this.tokenSums[request + 1] = this.tokenSums[request] + tokens[answer];
      this.outputSums[request + 1] = this.outputSums[request] + output;
      this.echoSums[request + 1] = this.echoSums[request] + (output <= growth ? output : 0);
    }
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

  // Totals over the requests `from` up to `to`.

  prompts(from: number, to: number): number {
    return this.base * (to - from) + this.track.tokenSums[to] - this.track.tokenSums[from];
  }

  outputs(from: number, to: number): number {
    return this.track.outputSums[to] - this.track.outputSums[from];
  }

  echoes(from: number, to: number): number {
    return this.track.echoSums[to] - this.track.echoSums[from];
  }
}
