import { Command, CommanderError } from "commander";
import { version } from "../../package.json" with { type: "json" };
import { InputError } from "../../sim/input-error.ts";
import { BAD_INPUT, CheckFailed, plain, type Terminal, tell, writeTo } from "./output.ts";

/** Loading takes longer than many a run, so only the command that is named is loaded. */
const COMMANDS = new Map<string, () => Promise<(program: Command) => void>>([
  ["list", async () => (await import("./list.ts")).addList],
  ["run", async () => (await import("./run.ts")).addRun],
  ["sweep", async () => (await import("./sweep.ts")).addSweep],
  ["tune", async () => (await import("./tune.ts")).addTune],
  ["test", async () => (await import("./test.ts")).addTest],
  ["link", async () => (await import("./link.ts")).addLink],
  ["inspect", async () => (await import("./inspect.ts")).addInspect],
  ["report", async () => (await import("./report.ts")).addReport],
  ["accuracy", async () => (await import("./accuracy.ts")).addAccuracy],
]);

const loadServe = async () => (await import("./serve.ts")).addServe;

/** Carries out one command line at a time, and gives its exit status. */
export async function main(args: readonly string[], terminal: Terminal): Promise<number> {
  writeTo(terminal);
  const program = new Command("cutpoint")
    .description("Simulate when and where a coding agent compacts its context, and what that costs.")
    .version(version)
    .enablePositionalOptions()
    .configureOutput({
      writeOut: (text) => terminal.stdout.write(text),
      writeErr: (text) => terminal.stderr.write(plain(text)),
      outputError: (message, write) => write(message.replace(/^error: /, "cutpoint: ")),
    })
    .exitOverride();
  const named = COMMANDS.get(args[0]);
  // The help lists them all, and a misspelt name is compared with them all.
  const wanted = named ? [named] : [...COMMANDS.values(), loadServe];
  for (const add of await Promise.all(wanted.map((load) => load()))) add(program);

  try {
    await program.parseAsync(args, { from: "user" });
    return 0;
  } catch (error) {
    if (error instanceof CheckFailed) return 1;
    if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : BAD_INPUT;
    if (!(error instanceof InputError)) throw error;
    tell(`cutpoint: ${error.message}`);
    return BAD_INPUT;
  }
}
