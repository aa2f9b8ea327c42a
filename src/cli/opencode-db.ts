import { existsSync, statSync } from "node:fs";
import { copyFile } from "node:fs/promises";
import { join } from "node:path";
import { sessionsIn } from "../../sim/agents/opencode/database.ts";
import { InputError } from "../../sim/input-error.ts";
import { withTemporaryFolder } from "./temporary.ts";

const MOST_BYTES = 10e9;

/** "opencode.db", or "opencode.db#ses_123" for one of its sessions. */
export const DATABASE_PATH = /^(.*\.db)(?:#(.+))?$/;

/** Does some work with the sessions of OpenCode's database, oldest first. It reads a copy, since OpenCode may be running. */
export async function withDatabase<Result>(
  path: string,
  work: (stored: ReturnType<typeof sessionsIn>) => Result | Promise<Result>,
): Promise<Result> {
  const { Database, SQLite3Error } = (await import("node-sqlite3-wasm")).default;
  if (statSync(path).size > MOST_BYTES)
    throw new InputError(
      'This database is larger than 10 GB, which is the limit. Use "opencode export" for a session.',
    );
  return withTemporaryFolder(async (folder) => {
    await copyFile(path, join(folder, "copy"));
    if (existsSync(`${path}-wal`)) await copyFile(`${path}-wal`, join(folder, "copy-wal"));
    let database: InstanceType<typeof Database> | undefined;
    try {
      const opened = new Database(join(folder, "copy"));
      database = opened;
      // This build of SQLite reads a write-ahead log only under an exclusive lock.
      opened.exec("pragma locking_mode = exclusive");
      return await work(sessionsIn((sql, value) => opened.all(sql, value)));
    } catch (error) {
      throw error instanceof SQLite3Error
        ? new InputError(`This is not OpenCode's database (${error.message}).`)
        : error;
    } finally {
      database?.close();
    }
  });
}
