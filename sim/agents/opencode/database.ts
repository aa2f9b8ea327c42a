import { InputError } from "../../input-error.ts";
import { assembleReplay } from "../../logs/assemble.ts";
import type { Replay } from "../../logs/replay.ts";
import type { Fields } from "../../logs/values.ts";
import { quote } from "../../settings/names.ts";
import { withSubAgents } from "../session-files.ts";
import { readOpenCodeExport } from "./log.ts";

export interface StoredSession {
  id: string;
  /** `null` if it has no messages. */
  read(): Replay | null;
}

/** Runs some SQL, with one value for its question mark if it has one. */
export type Query = (sql: string, value?: string) => Fields[];

/** The event log repeats what the messages say. */
const KNOWN_TABLES = ["session", "message", "part", "session_v2", "session_message", "session_part", "event"];
const USAGE_COLUMN = /^(cost|usage|tokens(_.*)?|.*_tokens)$/;

const dataOf = (row: Fields): Fields => JSON.parse(String(row.data));

/** Each version's sessions, and a session's messages as that version exports them. */
const LAYOUTS: Record<string, (rowsOf: (table: string, order: string) => Fields[]) => Fields[]> = {
  session(rowsOf) {
    const messages = new Map(
      rowsOf("message", "time_created, id").map((row) => [
        row.id,
        { info: { ...dataOf(row), id: row.id }, parts: [] as Fields[] },
      ]),
    );
    for (const row of rowsOf("part", "time_created, id")) messages.get(row.message_id)?.parts.push(dataOf(row));
    return [...messages.values()];
  },
  session_v2(rowsOf) {
    const messages = new Map(
      rowsOf("session_message", "seq").map((row): [unknown, Fields] => [
        row.id,
        { ...dataOf(row), id: row.id, type: row.type },
      ]),
    );
    // An answer's content may be kept apart from it, a row for each part.
    const apart = new Map<unknown, Fields[]>();
    for (const row of rowsOf("session_part", "ordinal"))
      apart.set(row.message_id, [...(apart.get(row.message_id) ?? []), { type: row.type, ...dataOf(row) }]);
    return [...messages.values()].map((each) => ({ ...each, content: apart.get(each.id) ?? each.content }));
  },
};

function hasUsage(query: Query, table: string): boolean {
  const columns = query("select name from pragma_table_info(?)", table).map(({ name }) => String(name));
  const named = (name: string): string => `"${name.replaceAll('"', '""')}"`;
  const tests = columns.flatMap((name) => {
    if (name === "data") return [`data like '%"tokens":{%' or data like '%"usage":{%'`];
    return USAGE_COLUMN.test(name) ? [`${named(name)} > 0`] : [];
  });
  return tests.length > 0 && query(`select 1 from ${named(table)} where ${tests.join(" or ")} limit 1`).length > 0;
}

/** The sessions of OpenCode's database, oldest first, each with its sub-agents, and what may hold more. */
export function sessionsIn(query: Query): { sessions: StoredSession[]; unread: string[] } {
  const tables = query("select name from sqlite_master where type = 'table'").map(({ name }) => String(name));
  const layouts = Object.keys(LAYOUTS).filter((table) => tables.includes(table));
  if (layouts.length === 0) throw new InputError("This is not OpenCode's database: it has no table of sessions.");
  // An upgrade copies each session to the new tables and leaves the old ones as they were, so the newer copy wins.
  const byId = new Map<unknown, Fields & { layout: string }>();
  for (const layout of layouts)
    for (const row of query(`select * from ${layout}`)) byId.set(row.id, { ...row, layout });
  const sessions = [...byId.values()].sort((a, b) => Number(a.time_created) - Number(b.time_created));
  const children = new Map(sessions.map(({ id }): [unknown, typeof sessions] => [id, []]));
  for (const session of sessions) children.get(session.parent_id)?.push(session);

  const read = ({ id, parent_id, time_created, cost, layout }: (typeof sessions)[number]): Replay | null => {
    const rowsOf = (table: string, order: string): Fields[] =>
      tables.includes(table)
        ? query(`select * from ${table} where session_id = ? and json_valid(data) order by ${order}`, String(id))
        : [];
    const info = { id, parentID: parent_id, cost, time: { created: time_created } };
    const log = readOpenCodeExport({ info, messages: LAYOUTS[layout](rowsOf) });
    const replay = log && assembleReplay(log);
    return replay && withSubAgents(replay, children.get(id)?.flatMap((child) => read(child) ?? []) ?? []);
  };
  const roots = sessions.filter(({ parent_id }) => !children.has(parent_id));
  const strange = tables.filter((table) => !KNOWN_TABLES.includes(table) && hasUsage(query, table));
  return {
    sessions: roots.map((session) => ({ id: String(session.id), read: () => read(session) })),
    unread: strange.map((table) => `There is usage in the table ${quote(table)}, which Cutpoint does not know.`),
  };
}
