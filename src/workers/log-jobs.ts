import { type Input, readInput } from "../../sim/agents/read-log.ts";
import { groupSessions, withoutSeen } from "../../sim/agents/session-files.ts";
import { orSkipped, readSession, Survey, type Surveyed } from "../../sim/compare/report/survey.ts";
import { InputError } from "../../sim/input-error.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import { fitToWork } from "../../sim/scenario/fit.ts";

/** By path, which a file that is posted to a worker forgets. */
export type Files = Map<string, File>;

/** What a job may ask of the page that started it. */
export interface Page {
  onProgress(share: number): void;
  read(file: Blob): Promise<ArrayBuffer>;
}

export interface Opened extends Surveyed {
  /** The last of the sessions, so that it need not be read again. */
  newest: Replay | null;
  /** The files that are JSON and no log. */
  documents: { file: string; value: unknown }[];
}

function refuseChanged(): never {
  throw new InputError("It has changed or moved since it was chosen. Choose it again.");
}

/** Safari's streams cannot be iterated, and in a page opened from a disk its workers can read no file. */
async function* chunksOf(file: Blob, page: Page): AsyncGenerator<Uint8Array> {
  const reader = file.stream().getReader();
  let chunk = await reader.read().catch(() => null);
  if (!chunk) yield new Uint8Array(await page.read(file).catch(refuseChanged));
  for (; chunk && !chunk.done; chunk = await reader.read().catch(refuseChanged)) yield chunk.value;
}

function readerOf(files: Files, page: Page): (path: string) => Promise<Input> {
  const total = [...files.values()].reduce((sum, { size }) => sum + size, 0);
  let [begun, percent] = [0, 0];
  return (path) => {
    const file = files.get(path) as File;
    const before = begun;
    begun += file.size;
    return readInput(chunksOf(file, page), {
      size: file.size,
      onProgress(bytes) {
        const reached = Math.floor((100 * (before + bytes)) / total);
        if (reached > percent) page.onProgress(reached / 100);
        percent = reached;
      },
    });
  };
}

export const logJobs = {
  fitToWork,

  async openFiles(files: Files, isFolder: boolean, page: Page): Promise<Opened> {
    const read = readerOf(files, page);
    const survey = new Survey();
    const opened: Opened = { sessions: survey.sessions, skipped: survey.skipped, newest: null, documents: [] };
    const readLog = async (file: string): Promise<Replay | null> => {
      const input = await read(file);
      if (input.type === "json" && !isFolder) opened.documents.push({ file, value: input.value });
      return input.type === "replay" ? input.replay : null;
    };
    const oldestFirst = [...files].sort(([, a], [, b]) => a.lastModified - b.lastModified).map(([path]) => path);
    for (const [file, subAgentFiles] of groupSessions(oldestFirst)) {
      const replay = await orSkipped(file, survey.skipped, () =>
        readSession(file, subAgentFiles, readLog, survey.skipped),
      );
      if (replay) survey.add(file, replay);
      if (replay && !isFolder) opened.newest = replay;
    }
    return opened;
  },

  /** As sizes only, because a whole folder's words would not fit in memory. */
  async readLogs(files: Files, page: Page): Promise<Replay[]> {
    const read = readerOf(files, page);
    const [replays, seen] = [[] as Replay[], new Set<string>()];
    for (const path of files.keys()) {
      const input = await read(path);
      if (input.type !== "replay") continue;
      if (replays.length > 0) input.replay.conversation.text = { type: "none" };
      replays.push(withoutSeen(input.replay, seen));
    }
    return replays;
  },

  /** `files` has the session first, and then its sub-agents. */
  readSession(files: Files, page: Page): Promise<Replay | null> {
    const read = readerOf(files, page);
    const [file, ...subAgentFiles] = files.keys();
    const readLog = (path: string) => read(path).then((input) => (input.type === "replay" ? input.replay : null));
    return readSession(file, subAgentFiles, readLog, []);
  },
};
