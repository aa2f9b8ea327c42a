import { formatCount } from "../format.ts";
import { FULL_TANK } from "./fuel.ts";
import { MEMORY_MEGABYTES, type Supervisor, type Tank } from "./machine.ts";

const STEPS_PER_CALL = 40_000_000;
const STEPS_PER_RUN = 60_000_000;
// Longer conversations have more to read.
const CALL_STEPS_PER_MESSAGE = 10_000;
const RUN_STEPS_PER_MESSAGE = 100_000;
// Past the limit, this much is left for an interrupt to stop the code with an error that carries a line.
const GRACE_STEPS = 10_000_000;

/** Counts steps, never time, so that code stops at the same place on every machine. A step is a unit of fuel. */
export class Budget implements Supervisor {
  private problem: string | null = null;
  private spentBefore = 0;
  private allowed = 0;
  private granted = 0;
  private isRunLimit = false;

  constructor(private readonly tank: Tank) {
    tank.value = GRACE_STEPS;
  }

  /** `messages` is how far the conversation has got. */
  startCall(messages: number): void {
    this.spentBefore += this.allowed + GRACE_STEPS - this.tank.value;
    const forCall = Math.min(STEPS_PER_CALL + CALL_STEPS_PER_MESSAGE * messages, FULL_TANK - GRACE_STEPS);
    const forRun = STEPS_PER_RUN + RUN_STEPS_PER_MESSAGE * messages + this.granted - this.spentBefore;
    this.isRunLimit = forRun < forCall / 2;
    this.allowed = Math.min(forCall, forRun);
    this.tank.value = this.allowed + GRACE_STEPS;
  }

  /** Why the code must stop; `null` while it may go on. */
  get exhausted(): string | null {
    if (this.tank.value < GRACE_STEPS) {
      // Only a trimmer is granted steps.
      const wayOut = this.granted > 0 ? " With cutpoint run --trimmer there is no such limit." : "";
      this.problem ??= this.isRunLimit
        ? `The code took more than ${formatCount(this.spentBefore + this.allowed)} steps in all, which is the sandbox's limit. Try fewer turns, or do less in each call.${wayOut}`
        : `The code took more than ${formatCount(this.allowed)} steps in one call, which is the sandbox's limit. Is there an endless loop?${wayOut}`;
    }
    return this.problem;
  }

  /** Adds to the steps of the run, but not to those of one call. */
  grant(steps: number): void {
    this.granted += steps;
  }

  /** Pays for work that the host did for the code. */
  spend(steps: number): void {
    this.tank.value = Math.max(0, this.tank.value - steps);
  }

  /** Moves text across the border, which must not be left half done. Its cost is spent separately. */
  unmetered<Result>(work: () => Result): Result {
    const left = this.tank.value;
    this.tank.value = FULL_TANK;
    const result = work();
    this.tank.value = left;
    return result;
  }

  shouldInterrupt(): boolean {
    return this.exhausted !== null;
  }

  outOfMemory(): void {
    this.problem ??= `The code needed more than ${MEMORY_MEGABYTES} MB of memory.`;
  }
}
