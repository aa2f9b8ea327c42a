import { lastAtMost } from "../search.ts";
import type { Measure } from "./measures.ts";
import type { Alarm } from "./policy.ts";
import type { Tape } from "./tape.ts";
import type { Timeline } from "./timeline.ts";

/** Finds where a stretch ends: each alarm that is set can only bring `until` nearer. */
export class StretchEnd implements Alarm {
  /** The first message that is not in the stretch. */
  until = 0;
  private from = 0;
  private time = 0;

  constructor(
    private tape: Tape,
    private readonly timeline: Timeline,
  ) {}

  begin(tape: Tape, time: number, from: number, until: number): void {
    this.tape = tape;
    this.time = time;
    this.from = from;
    this.until = until;
  }

  now(): void {
    this.until = this.from;
  }

  after(measure: Measure, amount: number): void {
    const { from, until } = this;
    if (from === until) return;
    // The tape cannot add up a measure that has no key.
    if (!(amount > 0 && measure.key)) this.now();
    else {
      const { sums } = this.tape.column(measure);
      const most = sums[from] + Math.ceil(amount) - 1;
      if (sums[until] > most) this.until = lastAtMost(sums, most, from, until);
    }
  }

  afterSeconds(seconds: number): void {
    // The search stops at the last message that is complete in time, which errs on the early side.
    this.until = lastAtMost(this.timeline.completeAt, this.time + seconds - 1, this.from, this.until - 1);
  }

  /** Ends the stretch before a message. */
  before(message: number): void {
    this.until = Math.max(this.from, Math.min(this.until, message));
  }
}
