import { type Input, readInput } from "../../sim/agents/read-log.ts";
import type { LogFile } from "../../sim/agents/session-files.ts";
import { orSkipped, type SkippedFile } from "../../sim/compare/report/survey.ts";
import type { Conversation } from "../../sim/conversation/conversation.ts";
import { InputError } from "../../sim/input-error.ts";
import { withoutWords } from "../../sim/logs/replay.ts";
import { fitToWork } from "../../sim/scenario/fit.ts";
import { sumOf } from "../../sim/sum.ts";

/** By path, which a file that is posted to a worker forgets. */
export type Files = Map<string, File>;

/** What a job may ask of the page that started it. */
export interface Page {
  onProgress(share: number): void;
  read(file: Blob): Promise<ArrayBuffer>;
}

export interface Opened {
  /** Without their words. */
  logs: LogFile[];
  skipped: SkippedFile[];
  /** The log that was changed last, whole, so that it need not be read again. */
  newest: LogFile | null;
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
  const total = sumOf(files.values(), ({ size }) => size);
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
    const opened: Opened = { logs: [], skipped: [], newest: null, documents: [] };
    for (const [file] of [...files].sort(([, a], [, b]) => a.lastModified - b.lastModified)) {
      const input = await orSkipped(file, opened.skipped, () => read(file));
      if (input?.type === "json" && !isFolder) opened.documents.push({ file, value: input.value });
      if (input?.type !== "replay") continue;
      const { replay } = input;
      opened.logs.push({ file, replay: withoutWords(replay) });
      if (!isFolder && (!opened.newest || replay.parent === undefined)) opened.newest = { file, replay };
    }
    return opened;
  },

  async readWords(file: File, page: Page): Promise<Conversation | null> {
    const input = await readerOf(new Map([["", file]]), page)("");
    return input.type === "replay" ? input.replay.conversation : null;
  },
};
