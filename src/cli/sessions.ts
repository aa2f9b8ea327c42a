// Finds and reads session logs: one file, or all those under some paths.

import { existsSync, readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { subAgentFolderOf } from "../../sim/agents/claude-code/sessions.ts";
import { LOGGING } from "../../sim/agents/logging.ts";
import { groupSessions, mayBeLog } from "../../sim/agents/session-files.ts";
import { orSkipped, readSession, type SkippedFile } from "../../sim/compare/report/survey.ts";
import { plural } from "../../sim/format.ts";
import { InputError } from "../../sim/input-error.ts";
import { damageIn } from "../../sim/logs/notes.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import { inFile, readAny, withSystemErrors } from "./files.ts";
import { DATABASE_PATH, withDatabase } from "./opencode-db.ts";
import { showProgress, tell } from "./output.ts";

const NOT_A_LOG = "This is JSON, but not a log, a message array or a trace.";

export const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export function usualPlaces(): string[] {
  return LOGGING.flatMap(({ place: { root, variable = "", logs, formerly } }) => {
    const roots = process.env[variable]?.split(",") ?? [join(homedir(), root)];
    return [
      ...roots.flatMap((each) => logs.map((log) => join(each, log))),
      ...(formerly ? [join(homedir(), formerly)] : []),
    ];
  });
}

/** Links to folders are not followed, so that no circle of them can hold it up. */
function logsUnder(folder: string, skipped: SkippedFile[]): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory())
        return entry.name === "node_modules" || entry.name === ".git" ? [] : logsUnder(path, skipped);
      return (entry.isFile() || entry.isSymbolicLink()) && (mayBeLog(path) || entry.name === "opencode.db")
        ? [path]
        : [];
    });
  } catch (error) {
    skipped.push({ file: folder, reason: `It cannot be read (${(error as NodeJS.ErrnoException).code}).` });
    return [];
  }
}

function subAgentsOf(path: string, skipped: SkippedFile[]): string[] {
  const folder = subAgentFolderOf(path);
  return folder !== path && isFolder(folder) ? logsUnder(folder, skipped) : [];
}

async function readLog(path: string): Promise<Replay | null> {
  const input = await withSystemErrors(() => readAny(path));
  return input.type === "replay" ? input.replay : null;
}

export const tellSkipped = (skipped: readonly SkippedFile[]): void => {
  for (const { file, reason } of skipped) tell(`Skipped ${file}: ${reason}`);
};

/** Each session of a folder that must have some. Files that cannot be read are named. */
export async function eachInFolder(path: string, use: (replay: Replay) => void): Promise<void> {
  const skipped: SkippedFile[] = [];
  const count = await eachSession([path], skipped, (_, replay) => use(replay));
  tellSkipped(skipped);
  if (count === 0) throw new InputError(`${path}: There are no session logs in this folder.`);
}

function readFromDatabase(file: string, id: string | undefined): Promise<Replay> {
  return withDatabase(file, (sessions) => {
    for (const session of sessions.toReversed()) {
      const replay = id === undefined || session.id === id ? session.read() : null;
      if (replay && id === undefined)
        tell(`This is its newest session, ${file}#${session.id}. cutpoint report --csv lists the others.`);
      if (replay) return replay;
    }
    throw new InputError(`It has no session ${id === undefined ? "with messages" : "by that name"}.`);
  });
}

export function readLogFile(path: string): Promise<Replay> {
  return inFile(path, async () => {
    if (isFolder(path))
      throw new InputError("This is a folder. Name one log in it, or sum them all up with cutpoint report.");
    const [, database, id] = DATABASE_PATH.exec(path) ?? [];
    if (database) return readFromDatabase(database, id);
    const skipped: SkippedFile[] = [];
    const replay = await readSession(path, subAgentsOf(path, skipped), readLog, skipped);
    if (!replay) throw new InputError(NOT_A_LOG);
    for (const damage of damageIn(replay)) tell(`${path}: ${damage}`);
    tellSkipped(skipped);
    return replay;
  });
}

function oldestFirst(paths: readonly string[], skipped: SkippedFile[]): string[] {
  for (const path of paths)
    if (path !== "-" && !existsSync(path)) throw new InputError(`${path}: there is no such file or folder.`);
  const found = paths.flatMap((path) =>
    isFolder(path) ? logsUnder(path, skipped) : [path, ...subAgentsOf(path, skipped)],
  );
  const files = new Map(found.map((file) => [existsSync(file) ? realpathSync(file) : file, file]));
  const changed = new Map(
    [...files.values()].map((file) => [file, statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0]),
  );
  return [...changed.keys()].sort().sort((a, b) => (changed.get(a) ?? 0) - (changed.get(b) ?? 0));
}

/** Hands over and counts every session under some paths, oldest file first. What cannot be read joins `skipped`. */
export async function eachSession(
  paths: readonly string[],
  skipped: SkippedFile[],
  use: (file: string, replay: Replay) => void,
): Promise<number> {
  let count = 0;
  const take = (file: string, replay: Replay | null): void => {
    if (!replay) return;
    use(file, replay);
    showProgress(plural(++count, "session"));
  };
  const takeDatabase = (file: string) =>
    withDatabase(file, async (sessions) => {
      for (const { id, read } of sessions)
        take(`${file}#${id}`, await orSkipped(`${file}#${id}`, skipped, async () => read()));
    });
  for (const [file, subAgentFiles] of groupSessions(oldestFirst(paths, skipped))) {
    await orSkipped(file, skipped, async () => {
      if (DATABASE_PATH.test(file)) return withSystemErrors(() => takeDatabase(file));
      const replay = await readSession(file, subAgentFiles, readLog, skipped);
      if (!replay && paths.includes(file)) throw new InputError(NOT_A_LOG);
      take(file, replay);
    });
  }
  showProgress("");
  return count;
}
