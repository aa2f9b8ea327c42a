import { assembleReplay } from "../../logs/assemble.ts";
import type { Replay } from "../../logs/replay.ts";
import { withSubAgents } from "../session-files.ts";
import { readOpenCodeExport } from "./log.ts";

export interface StoredSession {
  id: string;
  /** `null` if it has no messages. */
  read(): Replay | null;
}

/** Runs some SQL, with one value for its question mark if it has one. */
export type Query = (sql: string, value?: string) => Record<string, unknown>[];

/** The sessions of OpenCode's database, oldest first, each with its sub-agents. */
export function sessionsIn(query: Query): StoredSession[] {
  const sessions = query("select id, parent_id, time_created from session order by time_created, id");
  const children = new Map(sessions.map(({ id }): [unknown, typeof sessions] => [id, []]));
  for (const session of sessions) children.get(session.parent_id)?.push(session);

  const read = ({ id, time_created }: (typeof sessions)[number]): Replay | null => {
    const rowsOf = (table: string) =>
      query(`select * from ${table} where session_id = ? and json_valid(data) order by time_created, id`, String(id));
    const messages = new Map(
      rowsOf("message").map((row) => [
        row.id,
        { info: { ...JSON.parse(String(row.data)), id: row.id }, parts: [] as unknown[] },
      ]),
    );
    for (const row of rowsOf("part")) messages.get(row.message_id)?.parts.push(JSON.parse(String(row.data)));
    const log = readOpenCodeExport({ info: { time: { created: time_created } }, messages: [...messages.values()] });
    const replay = log && assembleReplay(log);
    return replay && withSubAgents(replay, children.get(id)?.flatMap((child) => read(child) ?? []) ?? []);
  };
  const roots = sessions.filter(({ parent_id }) => !children.has(parent_id));
  return roots.map((session) => ({ id: String(session.id), read: () => read(session) }));
}
