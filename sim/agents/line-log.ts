import { formatCount } from "../format.ts";
import { InputError } from "../input-error.ts";
import { assembleReplay } from "../logs/assemble.ts";
import { decode } from "../logs/bytes.ts";
import { carriesUsage } from "../logs/formats/api-usage.ts";
import type { LineFormat, LogReader } from "../logs/log.ts";
import type { Replay, SkippedLine } from "../logs/replay.ts";
import { type Fields, isFields } from "../logs/values.ts";
import { quote } from "../settings/names.ts";
import { LINE_FORMATS } from "./logging.ts";

const MAX_NAMED_LINES = 100;
const MAX_NAMED_KINDS = 5;
/** A failed parse is slow, so a file that is mostly something else is not read to its end. */
const MAX_SKIPPED_LINES = 100_000;

export function notUtf8(): InputError {
  return new InputError(
    "This file is not UTF-8 text. If it is compressed with anything but zstd, unpack it; otherwise save it as UTF-8.",
  );
}

/** Reads a log of one record a line, in whichever format the first telling record has. */
export class LineLog {
  lines = 0;
  records = 0;
  skippedLines = 0;
  private readonly skipped: SkippedLine[] = [];
  private format: LineFormat | undefined;
  private reader: LogReader | null = null;
  private readonly unread = new Set<string>();
  private justSkipped = false;
  /** The line before, if it has a time: the same line again is then one record written twice. */
  private lastTimed = "";
  /** A line of a JSON document can parse alone too, but only after one that does not. */
  private isOneRecordALine = false;

  get recognised(): boolean {
    return this.reader !== null && this.isOneRecordALine;
  }

  addLine(bytes: Uint8Array, isLast: boolean): void {
    this.lines++;
    const text = decode(bytes).trim();
    if (text === "" || text === this.lastTimed) return;
    const record = parseRecord(text);
    this.lastTimed = record?.timestamp ? text : "";
    if (record) this.addRecord(record);
    else this.skip(isLast ? "cut off before its end" : "not a JSON record");
  }

  addRecord(record: Fields): void {
    this.records++;
    this.isOneRecordALine ||= !this.justSkipped;
    this.justSkipped = false;
    this.format ??= LINE_FORMATS.find((format) => format.recognises(record));
    this.reader ??= this.format?.createReader() ?? null;
    this.reader?.add(record);
    const kind = this.format?.strangeKind?.(record) ?? null;
    if (kind !== null && this.unread.size < MAX_NAMED_KINDS && carriesUsage(record)) this.unread.add(kind);
  }

  /** `null` if no record was of a known format. */
  finish(): Replay | null {
    if (!this.reader || !this.recognised) return null;
    const unread = [...this.unread].map((kind) => `records of the kind ${quote(kind)}`);
    const replay = assembleReplay({ ...this.reader.finish(), ...(unread.length > 0 && { unread }) });
    return { ...replay, skipped: this.skipped, totals: { ...replay.totals, skippedLines: this.skippedLines } };
  }

  private skip(reason: string): void {
    this.justSkipped = true;
    if (++this.skippedLines > MAX_SKIPPED_LINES) {
      throw new InputError(
        `More than ${formatCount(MAX_SKIPPED_LINES)} lines of this log are not JSON, the first being line ${this.skipped[0].line}.`,
      );
    }
    if (this.skipped.length < MAX_NAMED_LINES) this.skipped.push({ line: this.lines, reason });
  }
}

function parseRecord(line: string): Fields | null {
  if (!line.startsWith("{")) return null;
  try {
    const value: unknown = JSON.parse(line);
    return isFields(value) ? value : null;
  } catch {
    return null;
  }
}
