import { execFileSync } from "node:child_process";
import { createReadStream, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readInput } from "../sim/agents/read-log.ts";
import { findPolicy } from "../sim/scenario/policies.ts";
import { findPreset } from "../sim/scenario/presets.ts";
import { withLoggedModel } from "../sim/scenario/replay/logged-model.ts";
import { tariffOfLog } from "../sim/scenario/replay/tariff.ts";
import { runScenario } from "../sim/scenario/run-scenario.ts";

const CORPUS = "../shared/corpus";
export const hasCorpus = existsSync(CORPUS);

/** Unpacks the real sessions into a temporary home folder. Each comes with totals that were worked out apart from Cutpoint. */
export async function openCorpus() {
  const folder = mkdtempSync(join(tmpdir(), "cutpoint-corpus-"));
  execFileSync("tar", ["-xf", join(CORPUS, "home.tar.xz"), "-C", folder]);
  const home = join(folder, "home");
  const sessions = [];
  for (const [file, right] of Object.entries(JSON.parse(readFileSync(join(CORPUS, "totals.json"), "utf8")))) {
    const { replay } = await readInput(createReadStream(join(home, file)));
    sessions.push({ file, right, replay, cost: tariffOfLog(replay).bill.cost });
  }
  return { home, sessions, remove: () => rmSync(folder, { recursive: true }) };
}

/** What a policy that does nothing costs on a log, over the log's bill. */
export async function unchangedError({ replay, cost }) {
  const scenario = withLoggedModel({ ...findPreset(), policies: [findPolicy("none")] }, replay);
  const [{ totals }] = await runScenario(scenario, { replay, record: false });
  return Math.abs(totals.cost / cost - 1);
}
