import { didYouMean, meantName, quote } from "../settings/names.ts";

const MAX_LINES = 200;
const MAX_REMARKS = 20;
const MAX_LINE_CHARS = 2000;

/** The first lines that the code printed. */
export class Output {
  /** What it printed, with the remarks among that. */
  readonly lines: string[] = [];
  readonly remarks: string[] = [];
  private printed = 0;

  print(line: string): void {
    if (this.printed < MAX_LINES) this.lines.push(clip(line));
    else if (this.printed === MAX_LINES) this.lines.push(`Cutpoint: only the first ${MAX_LINES} lines are kept.`);
    this.printed++;
  }

  /** The sandbox's own words, said once, however much the code has printed. */
  remark(text: string): void {
    const line = clip(`Cutpoint: ${text}`);
    if (this.remarks.includes(line) || this.remarks.length === MAX_REMARKS) return;
    this.remarks.push(line);
    this.lines.push(line);
  }
}

export function clip(text: string): string {
  return text.length > MAX_LINE_CHARS ? `${text.slice(0, MAX_LINE_CHARS)}…` : text;
}

// Pi ignores a name that it does not know, and so does a run. These say so.

/** For an answer, where every field is there to be read. */
export function remarkOnFields(output: Output, where: string, answer: unknown, known: readonly string[]): void {
  if (typeof answer !== "object" || answer === null || Array.isArray(answer)) return;
  for (const name of Object.keys(answer).filter((each) => !known.includes(each))) {
    const hint = didYouMean(meantName(name, known)) || ` The fields are ${known.join(", ")}.`;
    output.remark(`${quote(name)} in ${where} is ignored.${hint}`);
  }
}

/** For a module or a block, which may hold names for its own use. */
export function remarkOnSlips(output: Output, where: string, names: readonly string[], known: readonly string[]): void {
  const missing = known.filter((name) => !names.includes(name));
  for (const name of names.filter((each) => !known.includes(each))) {
    const meant = meantName(name, missing);
    if (meant) output.remark(`${quote(name)} in ${where} is ignored.${didYouMean(meant)}`);
  }
}

export function remarkOnEvent(output: Output, name: string): void {
  const hint = didYouMean(meantName(name, ["session_before_compact"]));
  output.remark(`${quote(name)} is not simulated, so its handler is never called.${hint}`);
}
