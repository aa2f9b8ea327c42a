import type { Conversation } from "../../conversation/conversation.ts";
import type { FigureName } from "../../figures/figures.ts";
import { FIGURES } from "../../figures/figures.ts";
import { InputError } from "../../input-error.ts";
import { conversationOf, runSetupAsync, type Tools } from "../../scenario/run-scenario.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { setupOf } from "../../scenario/setup.ts";
import { ROW_LENGTH, writeRow } from "../comparison.ts";
import { pointCount, type Sweep, scenarioAt, seedAt } from "./plan.ts";

const MAX_KEPT_SCENARIOS = 20_000;
const MAX_KEPT_MESSAGES = 2_000_000;

/** Some subjects on some seeds, each range without its end. Subjects are the first reference, the points, then the rest. */
export interface Task {
  subjects: [from: number, to: number];
  seeds: [from: number, to: number];
}

export interface TaskResult {
  /** A row for each run, seeds innermost. A run that could not start is all NaN. */
  rows: Float64Array;
  /** For each subject. */
  errors: (string | null)[];
}

export type RunTask = (task: Task) => Promise<TaskResult>;

interface Subject {
  scenario: Scenario;
  /** The same for subjects that have the same conversations. */
  workload: string;
}

/** Readies this thread to run a sweep's tasks. */
export function openSweep(sweep: Sweep, tools: Tools): RunTask {
  const runner = new TaskRunner(sweep, tools);
  // Tasks share the runner's memory, so one that waits for an async trimmer must end before the next begins.
  let last: Promise<unknown> = Promise.resolve();
  return (task) => {
    const result = last.then(() => runner.run(task));
    last = Promise.allSettled([result]);
    return result;
  };
}

class TaskRunner {
  private readonly subjects = new Map<number, Subject>();
  private readonly workloads = new WeakMap<Scenario["conversation"], string>();
  /** Tasks come in the order of their seeds, so only the current seeds' conversations are kept. */
  private readonly samples = new Map<string, Conversation[]>();
  private firstSeed = 0;
  private keptMessages = 0;

  constructor(
    private readonly sweep: Sweep,
    private readonly tools: Tools,
  ) {}

  async run({ subjects: [from, to], seeds: [firstSeed, endSeed] }: Task): Promise<TaskResult> {
    if (firstSeed !== this.firstSeed) this.forgetSamples();
    this.firstSeed = firstSeed;
    const seeds = endSeed - firstSeed;
    const rows = new Float64Array((to - from) * seeds * ROW_LENGTH).fill(Number.NaN);
    const errors = new Array<string | null>(to - from).fill(null);
    // One conversation's runs come together, so that its tape stays in the processor's cache.
    for (let seed = 0; seed < seeds; seed++) {
      for (let offset = 0; offset < to - from; offset++) {
        try {
          const subject = this.subjectAt(from + offset);
          const { scenario } = subject;
          const setup = setupOf(scenario, scenario.policies[0], this.conversationAt(subject, seed));
          const run = await runSetupAsync(setup, this.tools, { record: false });
          errors[offset] ??= run.error;
          const figureOf = (name: FigureName): number =>
            name === "factsKept" && !this.sweep.facts ? Number.NaN : FIGURES[name].of(run);
          writeRow(run, figureOf, rows, (offset * seeds + seed) * ROW_LENGTH);
        } catch (error) {
          if (!(error instanceof InputError)) throw error;
          errors[offset] ??= error.message;
        }
      }
    }
    return { rows, errors };
  }

  private subjectAt(index: number): Subject {
    const known = this.subjects.get(index);
    if (known) return known;
    const { sweep } = this;
    const points = pointCount(sweep);
    const isPoint = index >= 1 && index <= points;
    const scenario = isPoint ? scenarioAt(sweep, index - 1) : sweep.references[Math.max(0, index - points)];
    const workload = this.workloads.get(scenario.conversation) ?? JSON.stringify(scenario.conversation);
    this.workloads.set(scenario.conversation, workload);
    if (this.subjects.size < MAX_KEPT_SCENARIOS) this.subjects.set(index, { scenario, workload });
    return { scenario, workload };
  }

  private conversationAt({ scenario, workload }: Subject, offset: number): Conversation {
    const known = this.samples.get(workload)?.[offset];
    if (known) return known;
    const index = this.firstSeed + offset;
    const seed = seedAt(scenario.conversation.seed, this.sweep.skippedSeeds + index);
    const conversation =
      this.sweep.logs[index] ??
      conversationOf({ ...scenario, conversation: { ...scenario.conversation, seed } }, this.tools);
    if (this.keptMessages > MAX_KEPT_MESSAGES) this.forgetSamples();
    this.keptMessages += conversation.length;
    const samples = this.samples.get(workload) ?? [];
    this.samples.set(workload, samples);
    samples[offset] = conversation;
    return conversation;
  }

  private forgetSamples(): void {
    this.samples.clear();
    this.keptMessages = 0;
  }
}
