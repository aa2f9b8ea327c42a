import { create } from "zustand";
import type { Execution, SweepResult } from "../../../sim/compare/sweep/run-sweep.ts";
import { report, work } from "../../app/app.ts";
import { startWorker, sweepOpener } from "../../workers/start.ts";

const MAX_WORKERS = 8;
const PROGRESS_EVERY_MS = 150;

let pool: ReturnType<typeof startWorker>[] = [];

/** One worker a core, unless the address's `jobs` field asks for fewer. They last until `stopWorkers`. */
export function workers(): typeof pool {
  const wanted = Math.max(1, Number(work.getState().fields.jobs) || MAX_WORKERS);
  if (pool.length === 0)
    pool = Array.from({ length: Math.min(wanted, navigator.hardwareConcurrency, MAX_WORKERS) }, startWorker);
  return pool;
}

export function stopWorkers(): void {
  for (const worker of pool) worker.stop();
  pool = [];
}

const sweepOpeners = (): NonNullable<Execution["workers"]> => workers().map(sweepOpener);

interface JobState<Result> {
  /** What the result answers. A result is shown only while that is still the question. */
  question: string | null;
  result: Result | null;
  /** The share done, while it runs. */
  progress: number | null;
}

/** Work on the workers that can be watched and cancelled. Its result outlives the view. */
export function createJob<Result>(soFar: (sweep: SweepResult) => Result | null = () => null) {
  const useJob = create<JobState<Result>>(() => ({ question: null, result: null, progress: null }));
  let controller = new AbortController();

  function cancel(): void {
    controller.abort();
    useJob.setState({ progress: null });
  }

  async function start(question: string, work: (execution: Execution) => Promise<Result>): Promise<void> {
    controller.abort();
    controller = new AbortController();
    const { signal } = controller;
    let result: Result | null = null;
    const started = performance.now();
    let [progressDue, resultDue] = [0, 0];
    const execution: Execution = {
      signal,
      workers: sweepOpeners(),
      onProgress(sweep) {
        const elapsed = performance.now() - started;
        if (elapsed < progressDue) return;
        progressDue = elapsed + PROGRESS_EVERY_MS;
        // Drawing takes time from the workers, and each further seed changes the picture less.
        if (elapsed >= resultDue) {
          result = soFar(sweep);
          resultDue = 1.6 * elapsed;
        }
        useJob.setState({ result, progress: sweep.done });
      },
    };
    useJob.setState({ question, result: null, progress: 0 });
    try {
      result = await work(execution);
    } catch (error) {
      report(error);
    }
    if (!signal.aborted) useJob.setState({ result, progress: null });
  }

  return { useJob, start, cancel };
}
