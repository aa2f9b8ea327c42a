import { Decompress } from "fzstd";
import { InputError } from "../input-error.ts";
import { assembleReplay } from "../logs/assemble.ts";
import { concatenate, decode, LineSplitter } from "../logs/bytes.ts";
import { parseJson } from "../logs/json.ts";
import type { Replay } from "../logs/replay.ts";
import { isTrace, traceToReplay } from "../logs/trace.ts";
import { asFields, type Fields, isFields } from "../logs/values.ts";
import { LineLog, notUtf8 } from "./line-log.ts";
import { DOCUMENT_FORMATS } from "./logging.ts";

const MEGABYTE = 1024 * 1024;
const MAX_FILE_BYTES = 2048 * MEGABYTE;
const MAX_LINE_BYTES = 64 * MEGABYTE;
/** A document is parsed as one string, and engines allow no longer one. */
const MAX_DOCUMENT_BYTES = 500 * MEGABYTE;
/** How far a log may go before a record shows its format. */
const MAX_OPENING = { records: 10_000, brokenLines: 20 };
const HEAD_BYTES = 1024;
const ZSTD_MAGIC = [0x28, 0xb5, 0x2f, 0xfd];

const ACCEPTED =
  "Cutpoint reads the logs of Pi, Claude Code, Codex, OpenCode, Gemini CLI and SWE-agent, ATIF, message arrays, traces, and its own JSON files.";

export interface ReadOptions {
  /** The file's size in bytes, if known, so that one too large is refused unread. */
  size?: number;
  onProgress?(bytes: number): void;
}

export type Input = { type: "replay"; replay: Replay } | { type: "json"; value: unknown };

/** Reads a log, a trace or any other JSON document, telling which from the content. */
export async function readInput(chunks: AsyncIterable<Uint8Array>, options: ReadOptions = {}): Promise<Input> {
  refuseLargeFile(options.size ?? 0);
  const input = new InputReader();
  let unpacker: Decompress | null = null;
  let bytes = 0;
  for await (const chunk of chunks) {
    if (bytes === 0 && ZSTD_MAGIC.every((byte, index) => chunk[index] === byte)) {
      refuseLargeWindow(chunk.subarray(0, HEAD_BYTES));
      unpacker = new Decompress((unpacked) => input.add(unpacked));
    }
    bytes += chunk.length;
    if (unpacker) unpack(unpacker, chunk);
    else input.add(chunk);
    options.onProgress?.(bytes);
  }
  if (unpacker) unpack(unpacker, new Uint8Array(), true);
  return input.finish();
}

/** The window is moved in memory for every block. The `zstd` command has the same limit (RFC 8878, section 3.1.1.1). */
function refuseLargeWindow([, , , , flags, descriptor, ...rest]: Uint8Array): void {
  const sizeBytes = [descriptor, ...rest].slice([0, 1, 2, 4][flags & 3]).slice(0, 1 << (flags >> 6));
  const isOneSegment = flags & 32;
  const window = isOneSegment
    ? sizeBytes.reduceRight((sum, byte) => 256 * sum + byte, 0)
    : 1024 * 2 ** (descriptor >> 3);
  if (window > 128 * MEGABYTE)
    throw new InputError("This zstd file has a window of more than 128 MB, which is the limit. Unpack it first.");
}

function unpack(unpacker: Decompress, chunk: Uint8Array, isLast = false): void {
  try {
    unpacker.push(chunk, isLast);
  } catch (error) {
    throw error instanceof InputError ? error : new InputError("This zstd file is damaged or cut off.");
  }
}

function refuseLargeFile(bytes: number): void {
  if (bytes > MAX_FILE_BYTES) throw new InputError("This file is larger than 2 GB, which is the limit.");
}

function unknownFile(head: string): InputError {
  if (head.startsWith("SQLite format"))
    return new InputError(
      "This is a database. For OpenCode's, use the command line, or the output of `opencode export`.",
    );
  if (head.includes("\0")) return notUtf8();
  if (/^\s*```/.test(head)) return new InputError("This starts with a Markdown fence. Remove the ``` lines around it.");
  return new InputError(`This is not a kind of file that Cutpoint knows. ${ACCEPTED}`);
}

/** Tries the file as a log of lines, and holds on to its bytes until it is clear that it is not one document. */
class InputReader {
  private readonly splitter = new LineSplitter();
  private log: LineLog | null = new LineLog();
  private held: Uint8Array[] = [];
  private bytes = 0;

  add(chunk: Uint8Array): void {
    this.bytes += chunk.length;
    refuseLargeFile(this.bytes);
    if (!this.log?.recognised) this.hold(chunk);
    if (!this.log) return;
    for (const line of this.splitter.linesEndedBy(chunk)) {
      this.checkLength(line.length);
      this.addLine(line, false);
      if (!this.log) return;
    }
    this.checkLength(this.splitter.pendingBytes);
  }

  finish(): Input {
    this.addLine(this.splitter.takePending(), true);
    const replay = this.log?.finish();
    if (replay) return { type: "replay", replay };
    if (this.log && this.log.records > 1 && this.log.records > this.log.skippedLines) throw unknownFile(this.head());
    return readDocument(concatenate(this.held.splice(0)));
  }

  private hold(chunk: Uint8Array): void {
    this.held.push(chunk);
    if (this.bytes > MAX_DOCUMENT_BYTES) {
      throw new InputError("This JSON document is larger than 500 MB, which is the limit.");
    }
  }

  private addLine(line: Uint8Array, isLast: boolean): void {
    if (!this.log) return;
    this.log.addLine(line, isLast);
    if (this.log.recognised) this.held.length = 0;
    else if (this.log.records > MAX_OPENING.records) throw unknownFile(this.head());
    else if (this.log.skippedLines > MAX_OPENING.brokenLines) {
      if (!/^\s*[[{/]|^\s*$/.test(this.head())) throw unknownFile(this.head());
      this.log = null;
    }
  }

  /** A trace may be one long line, up to its own limit of messages. */
  private checkLength(lineBytes: number): void {
    if (!this.log || lineBytes <= MAX_LINE_BYTES) return;
    if (this.log.records > 0 || !/"cutpoint-trace"|"chars"\s*:/.test(this.head())) {
      throw new InputError(`Line ${this.log.lines + 1} is longer than 64 MB, which is the limit.`);
    }
    this.log = null;
  }

  private head(): string {
    const parts = this.held.slice(0, HEAD_BYTES).map((chunk) => chunk.subarray(0, HEAD_BYTES));
    return decode(concatenate(parts).subarray(0, HEAD_BYTES));
  }
}

function readDocument(bytes: Uint8Array): Input {
  const text = decode(bytes);
  if (!/\S/.test(text)) throw new InputError(`This file is empty. ${ACCEPTED}`);
  if (!/^\s*(?:[[{]|\/[/*])/.test(text) || text.includes("\0")) throw unknownFile(text);
  if (/^\s*\{[^\r\n]*\}\r\{/.test(text)) {
    throw new InputError("The lines of this log end in CR alone. Save it with LF or CRLF line endings.");
  }
  const value = parseJson(text);
  const replay = Array.isArray(value) ? readRecordList(value) : replayOfDocument(asFields(value));
  if (replay) return { type: "replay", replay };
  // In a log a damaged character changes no figure. In a scenario or a lesson it is someone's words.
  if (text.includes("\uFFFD")) throw notUtf8();
  return { type: "json", value };
}

function replayOfDocument(document: Fields): Replay | null {
  if (isTrace(document)) return traceToReplay(document);
  for (const read of DOCUMENT_FORMATS) {
    const log = read(document);
    if (log) return assembleReplay(log);
  }
  return null;
}

/** A log's records gathered into one array, as `jq -s` does, or a bare array of messages. */
function readRecordList(records: unknown[]): Replay | null {
  const log = new LineLog();
  for (const record of records) if (isFields(record)) log.addRecord(record);
  return log.finish();
}
