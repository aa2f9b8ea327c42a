import { mkdtempSync, rmSync } from "node:fs";
import { constants, tmpdir } from "node:os";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Does some work with a folder, which is removed afterwards even on Ctrl-C. `stop` is called first. */
export async function withTemporaryFolder<Result>(
  work: (folder: string) => Promise<Result>,
  stop = (): void => {},
): Promise<Result> {
  const interrupt = (signal: NodeJS.Signals): never => process.exit(128 + constants.signals[signal]);
  for (const signal of SIGNALS) process.once(signal, interrupt);
  // Its path may go into shell commands as it is.
  const folder = mkdtempSync(join(/^[\w/\\:.~-]+$/.test(tmpdir()) ? tmpdir() : "/tmp", "cutpoint-"));
  const cleanUp = (): void => {
    stop();
    rmSync(folder, { recursive: true, force: true });
  };
  process.once("exit", cleanUp);
  try {
    return await work(folder);
  } finally {
    cleanUp();
    // A signal that came during work that never paused is heard only now.
    await setImmediate();
    process.off("exit", cleanUp);
    for (const signal of SIGNALS) process.off(signal, interrupt);
  }
}
