import { availableParallelism } from "node:os";
import { type TransferListItem, Worker } from "node:worker_threads";
import { wrap } from "comlink";
import type { Command } from "commander";
import { withoutSeen } from "../../sim/agents/session-files.ts";
import { pointCount, type Sweep, seedsParam } from "../../sim/compare/sweep/plan.ts";
import type { Execution } from "../../sim/compare/sweep/run-sweep.ts";
import { openHere } from "../../sim/compare/sweep/run-sweep.ts";
import { formatCount, formatPercent } from "../../sim/format.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { count } from "../../sim/settings/param.ts";
import { readValue } from "../../sim/settings/read-values.ts";
import { addOutputOptions, type OutputOptions, showProgress, tell } from "./output.ts";
import { addScenarioOptions, collect, loadScenario, type ScenarioOptions } from "./scenario-options.ts";
import { eachInFolder, isFolder, readLogFile } from "./sessions.ts";
import type { OpenSweep } from "./sweep-worker.ts";
import { importTrimmers } from "./trimmers.ts";

const JOBS = count("Jobs", 1, "", { min: 1, max: 256 });
/** A thread takes about as long to start as this many runs. */
const RUNS_A_THREAD = 1000;

export interface ManyRunsOptions extends Omit<ScenarioOptions, "input">, OutputOptions {
  input?: string[];
  seeds?: string;
  jobs?: string;
}

/** The options that `sweep` and `tune` share. */
export function addManyRunsOptions(command: Command): Command {
  addScenarioOptions(command);
  const input = command.options.find(({ long }) => long === "--input");
  if (input) input.argParser(collect).description += "; may be a folder, and may be repeated";
  return addOutputOptions(command)
    .option("--seeds <n>", `how many generated conversations each point is run on (default: ${seedsParam.default})`)
    .option("--jobs <n>", "how many threads to use; results do not depend on it (default: one a core)");
}

/** The logs that some files and folders hold. A folder's come longest first. */
export async function readLogs(paths: readonly string[]): Promise<Replay[]> {
  const replays: Replay[] = [];
  for (const path of paths) {
    const found: Replay[] = [];
    if (isFolder(path)) {
      const seen = new Set<string>();
      await eachInFolder(path, (replay) => {
        // A whole folder's words would not fit in memory.
        replay.conversation.text = { type: "none" };
        found.push(withoutSeen(replay, seen));
      });
    } else {
      found.push(await readLogFile(path));
      for (const note of found[0].notes) tell(`${path}: ${note}`);
    }
    replays.push(...found.sort((a, b) => b.conversation.length - a.conversation.length));
  }
  return replays;
}

/** The first log chooses the model, as it does for `run`. */
export async function loadWorkload(
  name: string | undefined,
  options: ManyRunsOptions,
  read?: Replay[],
): Promise<{ scenario: Scenario; replays: Replay[] }> {
  const given = read ?? (await readLogs(options.input ?? []));
  const { scenario, replay } = await loadScenario(name, { ...options, input: undefined }, given[0]);
  const replays = replay ? [replay, ...given.slice(1)] : [];
  if (options.model === undefined && new Set(replays.map((each) => `${each.model} ${each.contextWindow}`)).size > 1) {
    const { name: model, window } = scenario.model;
    tell(
      `These logs differ in model or window, and all are run on ${model} at ${formatCount(window)}. --model sets it.`,
    );
  }
  if (replay && options.seeds !== undefined) tell("Logs take the place of seeds, so --seeds changes nothing.");
  return { scenario, replays };
}

/** Does some work on a sweep with the threads asked for. */
export async function withThreads<Result>(
  sweep: Sweep,
  { jobs, trimmer: trimmers }: ManyRunsOptions,
  work: (execution: Execution) => Promise<Result>,
): Promise<Result> {
  const useful = Math.ceil(((pointCount(sweep) + sweep.references.length) * sweep.seeds) / RUNS_A_THREAD);
  const wanted = Number(readValue(JOBS, jobs ?? Math.min(useful, availableParallelism(), JOBS.max), "--jobs"));
  const tools = await importTrimmers(trimmers);
  const threads = wanted === 1 ? [] : Array.from({ length: wanted }, () => startThread(trimmers));
  try {
    const workers = threads.length > 0 ? threads.map(({ open }) => open) : [(each: Sweep) => openHere(each, tools)];
    return await work({ workers, onProgress: ({ done }) => showProgress(formatPercent(done)) });
  } finally {
    showProgress("");
    await Promise.all(threads.map(({ worker }) => worker.terminate()));
  }
}

function startThread(trimmers: string[] | undefined) {
  const { port1, port2 } = new MessageChannel();
  const worker = new Worker(new URL("sweep-worker.js", import.meta.url), {
    workerData: { port: port2, trimmers },
    transferList: [port2 as unknown as TransferListItem],
  });
  return { worker, open: wrap<OpenSweep>(port1) };
}
