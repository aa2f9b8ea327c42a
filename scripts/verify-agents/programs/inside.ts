// Runs inside the namespaces that play.ts makes: tests the agent as `cutpoint test` does, and writes what it sent.

import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { fileURLToPath } from "node:url";
import { conversationOf } from "../../../sim/scenario/tools.ts";
import { testCommand } from "../../../src/cli/program-host.ts";
import { rowsOf } from "./compare.ts";
import type { Play, Played } from "./play.ts";
import { conversationOfScript } from "./script.ts";

if (Object.keys(networkInterfaces()).length > 0) throw new Error("An agent runs only in a new network namespace.");
execFileSync("ip", ["link", "set", "lo", "up"]);

const SILENT_SECONDS = 60;
const [jobFile, answerFile] = process.argv.slice(2);
const { job, scenario, script }: Play = JSON.parse(readFileSync(jobFile, "utf8"));
const driver = fileURLToPath(new URL("drivers.ts", import.meta.url));
const conversation = script ? conversationOfScript(script) : conversationOf(scenario);
const { run, failures } = await testCommand(
  [process.execPath, "--import", import.meta.resolve("tsx"), driver, JSON.stringify(job)],
  { conversation, scenarioFor: () => scenario, title: job.agent },
  SILENT_SECONDS,
);
const played: Played = {
  rows: rowsOf(run),
  totals: run.totals,
  faults: [run.error ?? [], ...failures.map(({ message }) => message)].flat(),
};
writeFileSync(answerFile, JSON.stringify(played));
process.exit();
