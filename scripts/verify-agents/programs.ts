// Claude Code, Codex, OpenCode and Gemini CLI, each run whole against the provider of `cutpoint test`.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { formatCount, formatDollars } from "../../sim/format.ts";
import { InputError } from "../../sim/input-error.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import type { Agent } from "./install.ts";
import { advisedCases } from "./programs/advised.ts";
import { type Case, randomCase } from "./programs/cases.ts";
import { agreementOf, ourRows, providerFor, type Row, TOLERANCE } from "./programs/compare.ts";
import type { ProgramName } from "./programs/drivers.ts";
import { play } from "./programs/play.ts";

async function compare(what: string, cases: readonly Case[], folder: string): Promise<Row[][]> {
  const answers: Row[][] = [];
  const misses: string[] = [];
  let [agreed, worst] = [0, 0];
  for (const each of cases) {
    const { agent, model, settings, script } = each;
    const job = { agent, model, settings, modules: join(folder, "node_modules") };
    const { rows: real, faults } = await play({ job, scenario: providerFor(each), script });
    if (real.length === 0) throw new Error(`${each.name}: ${faults.join(" ")}`);
    const ours = ourRows(each, real);
    const { differsAt: at, worst: error } = agreementOf(real, ours);
    if (at !== null)
      misses.push(
        `${each.name}\n      real ${JSON.stringify(real[at])}, ours ${JSON.stringify(ours[at])} ${faults.join(" ")}`,
      );
    agreed += at ?? real.length;
    worst = Math.max(worst, error);
    answers.push(real);
  }
  const rows = answers.flat();
  const [compactions, rejections] = [rows.filter((row) => row[3]).length, rows.filter((row) => !row[2]).length];
  console.log(`  ${what}: ${cases.length - misses.length} of ${cases.length} agree`);
  console.log(`    ${formatCount(rows.length)} requests, ${compactions} compactions, ${rejections} rejections`);
  console.log(
    `    ${formatCount(agreed)} requests come before any difference, with prompts within ${(100 * worst).toFixed(1)}%`,
  );
  for (const miss of misses) console.log(`    differs: ${miss}`);
  if (misses.length > 0) process.exitCode = 1;
  return answers;
}

function program(agent: ProgramName, packages: Agent["packages"]): Agent {
  return {
    packages,
    cases: 30,
    async verify(folder, { seed, cases, record }) {
      if (process.platform !== "linux")
        throw new InputError(`${agent} runs in a network namespace, which needs Linux.`);
      const random = Array.from({ length: cases }, (_, index) => randomCase(agent, seed, index));
      const answers = await compare("whole runs", random, folder);
      await compare("with the advice of tune pasted in", await advisedCases(agent, seed), folder);
      if (!record) return;
      const lines = answers.map((rows) => JSON.stringify(rows)).join(",\n");
      const file = new URL(`../../test/fixtures/agents/${agent}-runs.json`, import.meta.url);
      writeFileSync(file, `{"seed":${JSON.stringify(seed)},"runs":[\n${lines}\n]}\n`);
    },
  };
}

const PI_MODEL = "claude-opus-4-5";

/** The whole of Pi on the default conversation and others, with the default assumptions, against the policy. */
export const piProgram: Agent = {
  packages: { "@earendil-works/pi-coding-agent": "1.10.0" },
  cases: 5,
  async verify(folder, { seed, cases, node }) {
    for (let index = 0; index < cases; index++) {
      const scenario = readScenario({ model: PI_MODEL, conversation: index === 0 ? {} : { seed: `${seed}-${index}` } });
      const job = {
        agent: "pi",
        model: PI_MODEL,
        settings: "{}",
        modules: join(folder, "node_modules"),
        node,
      } as const;
      const { totals: real, rows, faults } = await play({ job, scenario });
      // As for the others, the size of its system prompt is taken from its first request.
      const [{ requests, system, setup }] = await runScenario(scenario);
      const tokens = Math.round((system.tokens + rows[0][1] - requests[0].promptTokens) / scenario.model.scale);
      const conversation = { ...setup.conversation, system: { chars: 4 * tokens, tokens } };
      const [{ totals: ours }] = await runScenario(scenario, { conversation });
      const error = real.cost / ours.cost - 1;
      console.log(
        `  ${real.compactions} compactions against ${ours.compactions}, ${formatDollars(real.cost)} against ${formatDollars(ours.cost)} (${(100 * error).toFixed(1)}%) ${faults.join(" ")}`,
      );
      if (real.compactions !== ours.compactions || Math.abs(error) > TOLERANCE) process.exitCode = 1;
    }
  },
};

export const PROGRAMS: Record<ProgramName, Agent> = {
  "claude-code": program("claude-code", { "@anthropic-ai/claude-code": "2.1.358" }),
  codex: program("codex", { "@openai/codex": "0.177.3" }),
  opencode: program("opencode", { "opencode-ai": "1.19.5" }),
  "gemini-cli": program("gemini-cli", { "@google/gemini-cli": "0.72.0" }),
};
