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
