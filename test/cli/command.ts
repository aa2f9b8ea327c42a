import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { vi } from "vitest";
import { scratch } from "../scratch.ts";

/** The built command, as users run it. */
export const CLI = resolve("dist/node/cli.js");
const { main } = await import(join(dirname(CLI), "program.js"));

export { scratch };

/** `tune` and `report` look for the agents' files in the home folder. */
const homeAt = (home) => ({ HOME: home, USERPROFILE: home });

/** Runs the command in a process of its own. */
export function spawned(args, { input = "", env = { ...process.env, ...homeAt(scratch) } } = {}) {
  return spawnSync(process.execPath, [CLI, ...args], {
    input,
    env,
    encoding: "utf8",
    cwd: scratch,
    maxBuffer: 1 << 28,
  });
}

/**
 * Runs the command in this process, which spares starting Node and warming it up. Calls must not overlap.
 * Standard input needs a process of its own, and so does a trimmer, which is imported into it and takes its console.
 */
export async function cutpoint(args, input = "") {
  if (args.includes("-") || args.includes("--trimmer")) return spawned(args, { input });
  const written = { stdout: "", stderr: "" };
  const stream = (name) => ({ write: (text) => (written[name] += text) });
  const folder = process.cwd();
  process.chdir(scratch);
  for (const [name, value] of Object.entries(homeAt(scratch))) vi.stubEnv(name, value);
  try {
    const status = await main(args, { stdout: stream("stdout"), stderr: stream("stderr") });
    return { status, ...written };
  } finally {
    vi.unstubAllEnvs();
    process.chdir(folder);
  }
}

export async function json(args, input = "") {
  const { status, stdout, stderr } = await cutpoint([...args, "--json"], input);
  if (status !== 0) throw new Error(`Exit ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Maps a list with one call at a time. */
export async function inTurn(items, call) {
  const results = [];
  for (const item of items) results.push(await call(item));
  return results;
}

/** Writes a file where the command will look, and gives its name. */
export function file(name, content) {
  writeFileSync(join(scratch, name), typeof content === "string" ? content : JSON.stringify(content));
  return name;
}
