import { fitToWork, withFit } from "../../sim/scenario/fit.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { workOfLog } from "../../sim/scenario/work.ts";
import { someSessions } from "./sessions.ts";

/** Fits the generator to some logs and folders. */
export async function fittedToLogs(scenario: Scenario, paths: readonly string[]): Promise<ReturnType<typeof withFit>> {
  const sessions = await someSessions(paths);
  return withFit(scenario, fitToWork(sessions.map(({ replay }) => workOfLog(replay))));
}
