import { withoutSeen } from "../../sim/agents/session-files.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import { fitToWork, withFit } from "../../sim/scenario/fit.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { type LoggedWork, workOfLog } from "../../sim/scenario/work.ts";
import { eachInFolder, isFolder, readLogFile } from "./sessions.ts";

/** Fits the generator to some logs and folders. A folder may hold files that cannot be read; a named log must be sound. */
export async function fittedToLogs(scenario: Scenario, paths: readonly string[]): Promise<ReturnType<typeof withFit>> {
  const logs: LoggedWork[] = [];
  const seen = new Set<string>();
  const take = (replay: Replay): void => void logs.push(workOfLog(withoutSeen(replay, seen)));
  for (const path of new Set(paths)) {
    if (isFolder(path)) await eachInFolder(path, take);
    else take(await readLogFile(path));
  }
  return withFit(scenario, fitToWork(logs));
}
