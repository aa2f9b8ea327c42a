import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import type { Totals } from "../../../sim/engine/totals.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import type { Row } from "./compare.ts";
import type { Job } from "./drivers.ts";
import type { Script } from "./script.ts";

const TIME_LIMIT_MS = 300_000;

/** Without a script, the scenario's own conversation is played. */
export interface Play {
  job: Job;
  scenario: Scenario;
  script?: Script;
}

export interface Played {
  rows: Row[];
  totals: Totals;
  faults: string[];
}

/**
 * Has a real agent play a conversation, with an empty home and a network of loopback alone. It has its own process ids too,
 * so nothing that it starts outlives it. The folder holds the agent's prompts, and is removed.
 */
export async function play(job: Play): Promise<Played> {
  const folder = mkdtempSync(join(tmpdir(), "cutpoint-play-"));
  const [home, project, temporary] = ["home", "project", "tmp"].map((name) => join(folder, name));
  const [jobFile, answerFile] = ["job.json", "seen.json"].map((name) => join(folder, name));
  try {
    for (const each of [home, project, temporary]) mkdirSync(each);
    writeFileSync(jobFile, JSON.stringify(job));
    const asRoot = process.getuid?.() === 0 ? [] : ["--map-root-user"];
    const isolate = [...asRoot, "--net", "--pid", "--mount-proc", "--kill-child"];
    const inside = fileURLToPath(new URL("inside.ts", import.meta.url));
    const node = [process.execPath, "--import", import.meta.resolve("tsx"), inside];
    await promisify(execFile)("unshare", [...isolate, ...node, jobFile, answerFile], {
      cwd: project,
      env: { PATH: `${process.env.PATH}:/usr/sbin:/sbin`, HOME: home, AGENT_TMPDIR: temporary },
      timeout: TIME_LIMIT_MS,
      killSignal: "SIGKILL",
      maxBuffer: Number.POSITIVE_INFINITY,
    });
    return JSON.parse(readFileSync(answerFile, "utf8"));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
