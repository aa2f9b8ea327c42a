import { formatCount } from "../format.ts";
import { MEMORY_MEGABYTES, type Supervisor } from "./machine.ts";

const STEPS_PER_INTERRUPT = 10_000;
const STEPS_PER_CALL = 2_000_000;
const STEPS_PER_RUN = 6_000_000;
// Longer conversations have more to read.
const CALL_STEPS_PER_MESSAGE = 100;
const RUN_STEPS_PER_MESSAGE = 5000;

/** Counts steps, never time, so that code stops at the same place on every machine. */
export class Budget implements Supervisor {
  /** Why the code must stop; `null` while it may go on. */
  exhausted: string | null = null;
  private spent = 0;
  private callStart = 0;
  private callLimit = 0;
  private runLimit = 0;
  private warnings = 0;

  /** `messages` is how far the conversation has got. */
  startCall(messages: number): void {
    this.callStart = this.spent;
    this.callLimit = STEPS_PER_CALL + CALL_STEPS_PER_MESSAGE * messages;
    this.runLimit = STEPS_PER_RUN + RUN_STEPS_PER_MESSAGE * messages;
  }

  spend(steps: number): void {
    if (steps > 0) this.spent += steps;
    if (this.spent - this.callStart > this.callLimit) {
      this.exhausted ??= `The code took more than ${formatCount(this.callLimit)} steps in one call. Is there an endless loop?`;
    } else if (this.spent > this.runLimit) {
      this.exhausted ??= `The code took more than ${formatCount(this.runLimit)} steps in all. Do less in each call.`;
    }
  }

  shouldInterrupt(): boolean {
    this.spend(STEPS_PER_INTERRUPT);
    // The first interrupt is an error that carries a line. Code that outlives it is abandoned.
    if (this.exhausted !== null && this.warnings++ > 1) throw new Error(this.exhausted);
    return this.exhausted !== null;
  }

  outOfMemory(): void {
    this.exhausted ??= `The code needed more than ${MEMORY_MEGABYTES} MB of memory.`;
  }
}
