// Runs too long to make in one go. They are made on this thread, in slices, because a worker's recorded steps take
// longer to copy back than to make.

import type { Conversation } from "../../sim/conversation/conversation.ts";
import { addToDigest } from "../../sim/figures/digest.ts";
import { factsKept } from "../../sim/figures/facts.ts";
import { figuresOf } from "../../sim/figures/figures.ts";
import { warningsOf } from "../../sim/figures/warnings/warnings.ts";
import { Hash } from "../../sim/hash.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import { type Run, type Setup, Simulation } from "../../sim/policy/run.ts";
import { hasCode } from "../../sim/policy/spec.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { runSetup } from "../../sim/scenario/tools.ts";
import { digests, isLong, knownConversation, lengthOf, recordedRunsOf, sameRun, setupsOf, tools } from "./runs.ts";
import { inSlices, type Sliced } from "./slices.ts";

export interface LongJob {
  scenario: Scenario;
  replay?: Replay;
  /** The log whose own run goes last. */
  recorded?: Replay;
  /** Runs that may be used again. It is kept up to date, so that a job that takes this one's place loses none. */
  made: Run[];
  signal: AbortSignal;
  onProgress(share: number): void;
}

/** Between looks at the clock. */
const MESSAGES_AT_A_TIME = 200;
/** What the views ask of every run. Each remembers its answer. */
const ANALYSES: ((run: Run) => unknown)[] = [(run) => run.steps, warningsOf, factsKept, figuresOf];

async function generateInWorker({ scenario, signal }: LongJob): Promise<Conversation> {
  const { inOwnWorker, withWordsCounted } = await import("../workers/start.ts");
  const settings = await withWordsCounted(scenario.conversation);
  return inOwnWorker((jobs) => jobs.generate(settings), signal);
}

function* running(setup: Setup, share: (done: number) => number): Sliced<Run> {
  // The sandbox lends its memory for the length of one call.
  if (hasCode(setup.policy)) return runSetup(setup, tools);
  const simulation = new Simulation(setup);
  for (let messages = 0; !simulation.done; messages += MESSAGES_AT_A_TIME) {
    yield share(messages / setup.conversation.length);
    simulation.advance(MESSAGES_AT_A_TIME);
  }
  return simulation.result();
}

function* making({ scenario, replay, recorded, made }: LongJob, generated?: Conversation): Sliced<Run[]> {
  const setups = setupsOf(scenario, replay, generated);
  made.splice(0, made.length, ...setups.flatMap((setup) => sameRun(setup, made) ?? []));
  const [reused, toMake] = [made.length, Math.max(1, setups.length - made.length)];
  const share = (done = 0): number => (made.length - reused + done) / toMake;
  const hash = new Hash();
  const runs: Run[] = [];
  for (const setup of setups) {
    yield share();
    const run = sameRun(setup, made) ?? (yield* running(setup, share));
    if (!made.includes(run)) made.push(run);
    runs.push(run);
    for (const analyse of [...ANALYSES, (each: Run) => addToDigest(hash, each)]) {
      yield share();
      analyse(run);
    }
  }
  yield 1;
  runs.push(...recordedRunsOf(scenario, recorded));
  digests.set(runs, hash.hex);
  return runs;
}

export async function longRunsOf(job: LongJob): Promise<Run[]> {
  const { scenario, replay, signal, onProgress } = job;
  const isToGenerate = !replay && !knownConversation(scenario) && isLong(lengthOf(scenario));
  return inSlices(making(job, isToGenerate ? await generateInWorker(job) : undefined), signal, onProgress);
}
