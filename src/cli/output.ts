import { getSystemErrorMap } from "node:util";
import { type Command, Option } from "commander";

export const BAD_INPUT = 2;

/** Ends a command with status 1, once it has said why. */
export class CheckFailed extends Error {}

/** The system's own words for an error of its own, such as "no space left on device". */
export const systemReason = (error: unknown): string | undefined =>
  getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0)?.[1];

export interface Terminal {
  stdout: { write(text: string): unknown };
  stderr: { write(text: string): unknown; isTTY?: boolean };
}

let terminal: Terminal = process;

export function writeTo(target: Terminal): void {
  terminal = target;
}

export interface OutputOptions {
  json?: boolean;
  csv?: boolean;
}

export function addOutputOptions(command: Command): Command {
  return command
    .option("--json", "print JSON, for programs")
    .addOption(new Option("--csv", "print CSV, for spreadsheets").conflicts("json"));
}

/** Titles and names come from files and links, and a terminal would obey the control characters in them. */
export const plain = (text: string): string => text.replace(/[^\P{Cc}\n]/gu, "\uFFFD");
export const oneLine = (text: string): string => text.replace(/\p{Cc}/gu, "\uFFFD");

export function print(text: string): void {
  terminal.stdout.write(`${plain(text)}\n`);
}

export function printJson(value: unknown): void {
  // JSON.stringify leaves the later control characters as they are.
  const json = JSON.stringify(value).replace(/[\x7f-\x9f]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
  terminal.stdout.write(`${json}\n`);
}

export function printCsv(csv: string): void {
  terminal.stdout.write(csv.split("\r\n").map(plain).join("\r\n"));
}

/** Progress, notes and warnings stay out of the results. */
export function tell(text: string): void {
  terminal.stderr.write(`${plain(text)}\n`);
}

let progress = "";

/** Writes over the last progress, on a terminal only. "" clears it. */
export function showProgress(text: string): void {
  if (terminal.stderr.isTTY && text !== progress) terminal.stderr.write(`\r${text.padEnd(progress.length)}\r`);
  progress = text;
}

/** The first `textColumns` columns are aligned left, and the rest right. */
export function table(rows: readonly (readonly string[])[], textColumns = 1): string {
  const widths = rows[0].map((_, column) => rows.reduce((widest, row) => Math.max(widest, row[column].length), 0));
  const pad = (cell: string, column: number): string =>
    column < textColumns ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return rows.map((row) => row.map(pad).join("  ").trimEnd()).join("\n");
}
