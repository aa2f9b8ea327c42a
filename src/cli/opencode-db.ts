import { copyFileSync, existsSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { withSubAgents } from "../../sim/agents/session-files.ts";
import { InputError } from "../../sim/input-error.ts";
import { replayOfDocument } from "../../sim/logs/read/read.ts";
import type { Replay } from "../../sim/logs/replay.ts";

const MOST_BYTES = 10e9;

export interface StoredSession {
  id: string;
  /** `null` if it has no messages. */
  read(): Replay | null;
}

/** "opencode.db", or "opencode.db#ses_123" for one of its sessions. */
export const DATABASE_PATH = /^(.*\.db)(?:#(.+))?$/;

/** Does some work with the sessions of OpenCode's database, oldest first. It reads a copy, since OpenCode may be running. */
export async function withDatabase<Result>(
  path: string,
  work: (sessions: StoredSession[]) => Result | Promise<Result>,
): Promise<Result> {
  const { Database, SQLite3Error } = (await import("node-sqlite3-wasm")).default;
  const folder = mkdtempSync(join(tmpdir(), "cutpoint-"));
  let database: InstanceType<typeof Database> | undefined;
  try {
    if (statSync(path).size > MOST_BYTES)
      throw new InputError(
        'This database is larger than 10 GB, which is the limit. Use "opencode export" for a session.',
      );
    copyFileSync(path, join(folder, "copy"));
    if (existsSync(`${path}-wal`)) copyFileSync(`${path}-wal`, join(folder, "copy-wal"));
    const opened = new Database(join(folder, "copy"));
    database = opened;
    // This build of SQLite reads a write-ahead log only under an exclusive lock.
    opened.exec("pragma locking_mode = exclusive");
    const sessions = opened.all("select id, parent_id, time_created from session order by time_created, id");
    const children = new Map(sessions.map(({ id }): [unknown, typeof sessions] => [id, []]));
    for (const session of sessions) children.get(session.parent_id)?.push(session);

    const read = ({ id, time_created }: (typeof sessions)[number]): Replay | null => {
      const rowsOf = (table: string) =>
        opened.all(
          `select * from ${table} where session_id = ? and json_valid(data) order by time_created, id`,
          String(id),
        );
      const messages = new Map(
        rowsOf("message").map((row) => [
          row.id,
          { info: { ...JSON.parse(String(row.data)), id: row.id }, parts: [] as unknown[] },
        ]),
      );
      for (const row of rowsOf("part")) messages.get(row.message_id)?.parts.push(JSON.parse(String(row.data)));
      const replay = replayOfDocument({ info: { time: { created: time_created } }, messages: [...messages.values()] });
      return replay && withSubAgents(replay, children.get(id)?.flatMap((child) => read(child) ?? []) ?? []);
    };
    const roots = sessions.filter(({ parent_id }) => !children.has(parent_id));
    return await work(roots.map((session) => ({ id: String(session.id), read: () => read(session) })));
  } catch (error) {
    throw error instanceof SQLite3Error ? new InputError(`This is not OpenCode's database (${error.message}).`) : error;
  } finally {
    database?.close();
    rmSync(folder, { recursive: true });
  }
}
