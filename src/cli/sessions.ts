// Finds and reads session logs: one file, or all those under some paths.

import { lstatSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { setImmediate } from "node:timers/promises";
import { loggingOf } from "../../sim/agents/logging.ts";
import type { LogFile } from "../../sim/agents/session-files.ts";
import { gatherSessions, mayBeLog, refuseManyFiles } from "../../sim/agents/session-files.ts";
import type { SkippedFile } from "../../sim/compare/report/survey.ts";
import { orSkipped, warningsOfLog } from "../../sim/compare/report/survey.ts";
import { formatCount, plural } from "../../sim/format.ts";
import { InputError } from "../../sim/input-error.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import { withoutWords } from "../../sim/logs/replay.ts";
import { headOf, inFile, readAny, withSystemErrors } from "./files.ts";
import { DATABASE_PATH, withDatabase } from "./opencode-db.ts";
import { oneLine, showProgress, systemReason, tell } from "./output.ts";

const NOT_A_LOG = "This is JSON, but not a log, a message array or a trace.";
/** A sub-agent's log names its parent within this many bytes of its start. */
const HEAD_BYTES = 4096;

/** `undefined` for what cannot be reached, which is named when it is read. */
function statOf(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

/** What is there and cannot be reached is not missing. */
function isMissing(path: string): boolean {
  try {
    return !lstatSync(path, { throwIfNoEntry: false });
  } catch {
    return false;
  }
}

export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false;

/** Links to folders are not followed, so that no circle of them can hold it up. */
function logsUnder(folder: string, skipped: SkippedFile[]): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory())
        return entry.name === "node_modules" || entry.name === ".git" ? [] : logsUnder(path, skipped);
      const isFile = entry.isFile() || (entry.isSymbolicLink() && (statOf(path)?.isFile() ?? true));
      return isFile && (mayBeLog(path) || /^opencode.*\.db$/.test(entry.name)) ? [path] : [];
    });
  } catch (error) {
    skipped.push({ file: folder, reason: `It cannot be read (${systemReason(error)}).` });
    return [];
  }
}

async function readLog(path: string): Promise<Replay | null> {
  const input = await withSystemErrors(() => readAny(path));
  return input.type === "replay" ? input.replay : null;
}

/** The files of a session's sub-agents, and of theirs, found without reading every log beside it. */
async function subAgentsOf({ file, replay }: LogFile, skipped: SkippedFile[]): Promise<LogFile[]> {
  const logging = loggingOf(replay);
  const folder = file === "-" ? undefined : logging?.subAgentFolder?.(file, replay);
  if (!folder || !isFolder(folder)) return [];
  const others = logsUnder(folder, []).filter((path) => resolve(path) !== resolve(file));
  const heads = new Map(logging?.parentAt ? [] : others.map((path) => [path, headOf(path, HEAD_BYTES)]));
  const found: LogFile[] = [];
  const ids = [replay.id];
  for (const id of ids) {
    for (const path of others.filter((each) => logging?.parentAt || (id && heads.get(each)?.includes(id)))) {
      const log = await orSkipped(path, skipped, () => readLog(path));
      if (!log || (!logging?.parentAt && log.parent !== id)) continue;
      found.push({ file: path, replay: withoutWords(log) });
      heads.delete(path);
      if (!logging?.parentAt) ids.push(log.id);
    }
  }
  return found;
}

const tellSkipped = (skipped: readonly SkippedFile[]): void => {
  for (const { file, reason } of skipped) tell(`Skipped ${oneLine(file)}: ${reason}`);
};

function readFromDatabase(file: string, id: string | undefined): Promise<Replay> {
  return withDatabase(file, ({ sessions, unread }) => {
    for (const note of unread) tell(`${file}: ${note}`);
    for (const session of sessions.toReversed()) {
      const replay = id === undefined || session.id === id ? session.read() : null;
      if (replay && id === undefined)
        tell(`This is its newest session, ${file}#${session.id}. cutpoint report --csv lists the others.`);
      if (replay) return replay;
    }
    throw new InputError(`It has no session ${id === undefined ? "with messages" : "by that name"}.`);
  });
}

/** One session, with its words and its sub-agents. */
export function readLogFile(path: string): Promise<Replay> {
  return inFile(path, async () => {
    if (isFolder(path))
      throw new InputError("This is a folder. Name one log in it, or sum them all up with cutpoint report.");
    const [, database, id] = DATABASE_PATH.exec(path) ?? [];
    if (database) return readFromDatabase(database, id);
    const own = await readLog(path);
    if (!own) throw new InputError(NOT_A_LOG);
    const skipped: SkippedFile[] = [];
    const log = { file: path, replay: own };
    const all = gatherSessions([log, ...(await subAgentsOf(log, skipped))]);
    const { replay } = all.find(({ file }) => file === path) ?? log;
    for (const warning of warningsOfLog(replay)) tell(`${path}: ${warning}`);
    tellSkipped(skipped);
    return replay;
  });
}

async function readDatabase(path: string, skipped: SkippedFile[]): Promise<LogFile[]> {
  const [, database, only] = DATABASE_PATH.exec(path) ?? [];
  return withDatabase(database, async ({ sessions, unread }) => {
    skipped.push(...unread.map((reason) => ({ file: database, reason })));
    const logs: LogFile[] = [];
    for (const { id, read } of sessions.filter((each) => (only ?? each.id) === each.id)) {
      // Ctrl-C is heard only between tasks.
      await setImmediate();
      const file = `${database}#${id}`;
      const replay = await orSkipped(file, skipped, async () => read());
      if (replay) logs.push({ file, replay: withoutWords(replay) });
    }
    return logs;
  });
}

/** Every session under some paths, once, oldest first and without its words. What cannot be read joins `skipped`. */
export async function readSessions(paths: readonly string[], skipped: SkippedFile[]): Promise<LogFile[]> {
  for (const path of paths) {
    if (path !== "-" && isMissing(DATABASE_PATH.exec(path)?.[1] ?? path))
      throw new InputError(`${path}: there is no such file or folder.`);
  }
  const found = paths.flatMap((path) => (isFolder(path) ? logsUnder(path, skipped).sort() : path));
  const files = [
    ...new Map(found.toReversed().map((file) => [statOf(file) ? realpathSync(file) : file, file])).values(),
  ];
  refuseManyFiles(files.length);
  const logs: LogFile[] = [];
  for (const [index, file] of files.reverse().entries()) {
    showProgress(`Reading ${formatCount(index + 1)} of ${plural(files.length, "file")}`);
    await orSkipped(file, skipped, async () => {
      if (DATABASE_PATH.test(file)) return logs.push(...(await withSystemErrors(() => readDatabase(file, skipped))));
      const replay = await readLog(file);
      const isNamed = paths.includes(file);
      if (!replay && isNamed) throw new InputError(NOT_A_LOG);
      if (!replay) return;
      logs.push({ file, replay: withoutWords(replay) });
      if (isNamed) logs.push(...(await subAgentsOf({ file, replay }, skipped)));
    });
  }
  showProgress("");
  return gatherSessions(logs);
}

/** The same where there must be some: a folder may hold files that cannot be read, but a named log must be sound. */
export async function someSessions(paths: readonly string[]): Promise<LogFile[]> {
  const skipped: SkippedFile[] = [];
  const sessions = await readSessions(paths, skipped);
  const bad = skipped.find(({ file }) => paths.includes(file) && !sessions.some((each) => each.file.startsWith(file)));
  if (bad) throw new InputError(`${bad.file === "-" ? "standard input" : bad.file}: ${bad.reason}`);
  tellSkipped(skipped);
  if (sessions.length === 0) throw new InputError(`${paths.join(", ")}: There are no session logs in this folder.`);
  for (const { file, replay } of sessions.filter((each) => paths.includes(each.file)))
    for (const warning of warningsOfLog(replay)) tell(`${file}: ${warning}`);
  return sessions;
}
