import { MESSAGES_A_TURN } from "../../conversation/settings.ts";
import type { Tools } from "../../scenario/run-scenario.ts";
import { loadTools } from "../../scenario/run-scenario.ts";
import { Comparison, ROW_LENGTH } from "../comparison.ts";
import { pointCount, type Sweep } from "./plan.ts";
import { openSweep, type RunTask, type Task, type TaskResult } from "./task.ts";

// Every point gets a few seeds first, so that the whole picture appears early and then sharpens.
const FIRST_SEEDS = 2;
const LATER_SEEDS = 8;
// Tasks start small, for the first results to come at once, and grow until posting them costs next to nothing.
const FIRST_TASK_RUNS = 8;
const MESSAGES_A_TASK = 200_000;
const MAX_TASK_RUNS = 256;
/** With a second task waiting, a worker is never idle while its answer travels. */
const TASKS_IN_FLIGHT = 2;

export interface SweepResult {
  sweep: Sweep;
  references: Comparison[];
  points: Comparison[];
  /** The share of the runs that are in the comparisons. */
  done: number;
}

export interface Execution {
  /** One for each thread. Left out, the work is done on this one. */
  workers?: readonly ((sweep: Sweep) => Promise<RunTask>)[];
  /** Given the same result each time, as it fills in. */
  onProgress?(result: SweepResult): void;
  /** Once it is aborted no task starts, and the result is what has been done. */
  signal?: { readonly aborted: boolean };
}

export const openHere = async (sweep: Sweep, tools?: Tools): Promise<RunTask> =>
  openSweep(sweep, await loadTools(sweep.scenario, tools));

export async function runSweep(sweep: Sweep, execution: Execution = {}): Promise<SweepResult> {
  const { workers = [openHere], onProgress, signal } = execution;
  const collector = new Collector(sweep);
  const tasks = tasksOf(sweep);
  let started = 0;
  const work = async (runTask: RunTask): Promise<void> => {
    // Leaving this loop, even by an error, ends the generator for every worker.
    for (const task of tasks) {
      const order = started++;
      const result = await runTask(task);
      if (signal?.aborted) return;
      if (collector.take(order, task, result)) onProgress?.(collector.result);
    }
  };
  await Promise.all(
    workers.map(async (open) => {
      const runTask = await open(sweep);
      await Promise.all(Array.from({ length: TASKS_IN_FLIGHT }, () => work(runTask)));
    }),
  );
  return collector.result;
}

/** About how many messages one of a sweep's conversations has. */
function usualLength({ scenario, logs }: Sweep): number {
  const { turns, messages } = scenario.conversation;
  return logs[0]?.length ?? messages.length + MESSAGES_A_TURN * turns;
}

function* tasksOf(sweep: Sweep): Generator<Task> {
  const subjects = sweep.references.length + pointCount(sweep);
  const mostRuns = Math.min(MAX_TASK_RUNS, MESSAGES_A_TASK / usualLength(sweep));
  let runs = FIRST_TASK_RUNS;
  for (let seed = 0; seed < sweep.seeds; ) {
    const seeds = Math.min(sweep.seeds - seed, seed === 0 ? FIRST_SEEDS : LATER_SEEDS, Math.ceil(mostRuns));
    for (let from = 0; from < subjects; runs = Math.min(mostRuns, runs + FIRST_TASK_RUNS)) {
      const to = Math.min(subjects, from + Math.ceil(Math.min(runs, mostRuns) / seeds));
      yield { subjects: [from, to], seeds: [seed, seed + seeds] };
      from = to;
    }
    seed += seeds;
  }
}

/** Counts tasks in the order in which they were started, whatever the order in which they end. */
class Collector {
  readonly result: SweepResult;
  private readonly comparisons: Comparison[];
  private readonly early = new Map<number, [Task, TaskResult]>();
  private next = 0;
  private runs = 0;
  /** The first reference's rows for the seeds in hand. */
  private referenceRows: Float64Array = new Float64Array();
  private referenceError: string | null = null;

  constructor(sweep: Sweep) {
    const references = sweep.references.map(() => new Comparison());
    const points = Array.from({ length: pointCount(sweep) }, () => new Comparison());
    this.comparisons = [references[0], ...points, ...references.slice(1)];
    this.result = { sweep, references, points, done: 0 };
  }

  /** Returns whether the result has changed. */
  take(order: number, task: Task, result: TaskResult): boolean {
    this.early.set(order, [task, result]);
    const changes = order === this.next;
    for (let due = this.early.get(this.next); due; due = this.early.get(this.next)) {
      this.early.delete(this.next++);
      this.count(...due);
    }
    return changes;
  }

  private count({ subjects: [from, to], seeds: [firstSeed, endSeed] }: Task, { rows, errors }: TaskResult): void {
    const seeds = endSeed - firstSeed;
    if (from === 0) {
      this.referenceRows = rows;
      this.referenceError ??= errors[0];
    }
    for (let offset = 0; offset < to - from; offset++) {
      const comparison = this.comparisons[from + offset];
      comparison.error ??= errors[offset];
      comparison.baseline.error = this.referenceError;
      for (let seed = 0; seed < seeds; seed++)
        comparison.add(rows, this.referenceRows, (offset * seeds + seed) * ROW_LENGTH, seed * ROW_LENGTH);
    }
    this.runs += (to - from) * seeds;
    this.result.done = this.runs / (this.comparisons.length * this.result.sweep.seeds);
  }
}
