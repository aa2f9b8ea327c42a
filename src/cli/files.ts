import { closeSync, createReadStream, fstatSync, openSync, readSync } from "node:fs";
import { buffer } from "node:stream/consumers";
import { notUtf8 } from "../../sim/agents/line-log.ts";
import { type Input, readInput } from "../../sim/agents/read-log.ts";
import { InputError } from "../../sim/input-error.ts";
import { decode } from "../../sim/logs/bytes.ts";
import { oneLine, systemReason } from "./output.ts";

const CHUNK_BYTES = 1 << 20;
/** For code and settings, which are read whole. */
const MAX_TEXT_BYTES = 2 << 20;

type Use = "read" | "written";

export async function withSystemErrors<Result>(use: () => Promise<Result>, done: Use = "read"): Promise<Result> {
  try {
    return await use();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "EISDIR")
      throw new InputError("This is a folder, and a file is needed here.");
    const reason = systemReason(error);
    throw reason ? new InputError(`It cannot be ${done} (${reason}).`) : error;
  }
}

/** Puts the file's name on whatever goes wrong while using it. */
export async function inFile<Result>(path: string, use: () => Promise<Result>, done?: Use): Promise<Result> {
  try {
    return await withSystemErrors(use, done);
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`${path === "-" ? "standard input" : oneLine(path)}: ${error.message}`)
      : error;
  }
}

/** Reads without waiting for a thread, which for a folder of small files is a tenth of the time. */
async function* chunksOf(file: number): AsyncGenerator<Uint8Array> {
  for (;;) {
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    const length = readSync(file, chunk);
    if (length === 0) return;
    yield chunk.subarray(0, length);
  }
}

/** The start of a file; "" if it cannot be read. */
export function headOf(path: string, bytes: number): string {
  let file: number | undefined;
  try {
    file = openSync(path, "r");
    const head = Buffer.alloc(bytes);
    return head.toString("utf8", 0, readSync(file, head));
  } catch {
    return "";
  } finally {
    if (file !== undefined) closeSync(file);
  }
}

export async function readAny(path: string): Promise<Input> {
  if (path === "-") return readInput(process.stdin);
  const file = openSync(path, "r");
  try {
    return await readInput(chunksOf(file), { size: fstatSync(file).size });
  } finally {
    closeSync(file);
  }
}

export function readJsonFile<Result>(path: string, read: (json: unknown) => Result): Promise<Result> {
  return inFile(path, async () => {
    const input = await readAny(path);
    if (input.type === "replay") throw new InputError("This is a log or a trace. Pass it with --input.");
    return read(input.value);
  });
}

export function readTextFile(path: string): Promise<string> {
  return inFile(path, async () => {
    const bytes = await buffer(path === "-" ? process.stdin : createReadStream(path, { end: MAX_TEXT_BYTES }));
    if (bytes.length > MAX_TEXT_BYTES) throw new InputError("This file is larger than 2 MB, which is the limit.");
    const text = decode(bytes);
    if (text.includes("\uFFFD")) throw notUtf8();
    return text;
  });
}
