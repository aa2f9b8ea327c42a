import { randomUUID } from "node:crypto";
import { tmpdir, userInfo } from "node:os";
import { join, resolve } from "node:path";
import { Command, Option } from "commander";
import { InputError } from "../../sim/input-error.ts";
import { geminiCli } from "./gemini-cli.ts";
import { type Agent, install, type Options } from "./install.ts";
import { langchain } from "./langchain.ts";
import { checkNode, pi } from "./pi.ts";
import { PROGRAMS, piProgram } from "./programs.ts";

const AGENTS: Record<string, Agent> = {
  pi,
  "pi-program": piProgram,
  langchain,
  ...PROGRAMS,
  "gemini-cli-cut": geminiCli,
};
const names = Object.keys(AGENTS);

const command = new Command("npm run verify:agents --")
  .description("Installs the real agents outside the project, and compares them with Cutpoint's policies.")
  .addOption(new Option("--only <agents...>", "which agents to compare").choices(names).default(names))
  .option("--node <path>", "a Node of 22.19 or later, for Pi", process.execPath)
  .option("--latest", "try the newest versions, in place of the pinned ones", false)
  .option("--cases <n>", "conversations for each comparison (default: 360, or 30 for a whole program)", Number)
  .option("--seed <seed>", "repeat an earlier comparison", randomUUID().slice(0, 8))
  .option("--folder <path>", "where to install", join(tmpdir(), `cutpoint-agents-${userInfo().username}`))
  .option("--record", "save the answers of all but Pi in test/fixtures/agents/", false)
  .parse();
const options = command.opts<
  Omit<Options, "cases"> & { cases?: number; only: string[]; latest: boolean; folder: string }
>();

try {
  const { cases = 1 } = options;
  if (!Number.isInteger(cases) || cases < 1) throw new InputError("--cases must be 1 or more.");
  if (options.only.some((name) => name.startsWith("pi"))) checkNode(options.node);
  console.log(`Seed ${options.seed}`);
  for (const name of options.only) {
    const folder = resolve(options.folder, options.latest ? `${name}-latest` : name);
    console.error(`Installing ${name} in ${folder}`);
    console.log(install(folder, AGENTS[name].packages, options.latest));
    await AGENTS[name].verify(folder, { ...options, cases: options.cases ?? AGENTS[name].cases ?? 360 });
  }
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  command.error(error.message, { exitCode: 2 });
}
