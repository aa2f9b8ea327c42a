import { availableParallelism } from "node:os";
import { resolve } from "node:path";
import { type TransferListItem, Worker } from "node:worker_threads";
import { wrap } from "comlink";
import type { Command } from "commander";
import type { LogFile, Period } from "../../sim/agents/session-files.ts";
import { begunIn } from "../../sim/agents/session-files.ts";
import { pointCount, type Sweep, seedsParam } from "../../sim/compare/sweep/plan.ts";
import type { Execution } from "../../sim/compare/sweep/run-sweep.ts";
import { openHere } from "../../sim/compare/sweep/run-sweep.ts";
import { formatCount, formatPercent, plural } from "../../sim/format.ts";
import { InputError } from "../../sim/input-error.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { count } from "../../sim/settings/param.ts";
import { readValue } from "../../sim/settings/read-values.ts";
import { addOutputOptions, type OutputOptions, showProgress, tell } from "./output.ts";
import { addScenarioOptions, collect, loadScenario, type ScenarioOptions } from "./scenario-options.ts";
import { isFolder, readLogFile, someSessions } from "./sessions.ts";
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

/** The sessions in some files and folders. One file keeps its words, and a folder's come longest first. */
export async function readLogs(paths: readonly string[], period: Period = {}): Promise<Replay[]> {
  if (paths.length === 0) return [];
  const isOne = paths.length === 1 && !isFolder(paths[0]) && !paths[0].endsWith(".db");
  const all = isOne ? [{ file: paths[0], replay: await readLogFile(paths[0]) }] : await someSessions(paths);
  const sessions = begunIn(all, period);
  if (sessions.length === 0) throw new InputError(`None of the ${plural(all.length, "session")} began in that period.`);
  const placeOf = ({ file }: LogFile): number => paths.findIndex((path) => resolve(file).startsWith(resolve(path)));
  sessions.sort((a, b) => placeOf(a) - placeOf(b) || b.replay.conversation.length - a.replay.conversation.length);
  for (const { file, replay } of sessions.filter((each) => paths.includes(each.file)))
    for (const note of replay.notes) tell(`${file}: ${note}`);
  return sessions.map(({ replay }) => replay);
}

/** The first log chooses the model, as it does for `run`. */
export async function loadWorkload(
  name: Scenario | string | undefined,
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
