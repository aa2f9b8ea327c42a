const MAX_LINES = 200;
const MAX_LINE_CHARS = 2000;

/** The first lines that the code printed. */
export class Output {
  readonly lines: string[] = [];
  private readonly remarks = new Set<string>();

  print(line: string): void {
    if (this.lines.length < MAX_LINES) this.lines.push(clip(line));
    else if (this.lines.length === MAX_LINES) this.lines.push(`Cutpoint: only the first ${MAX_LINES} lines are kept.`);
  }

  /** The sandbox's own words, said once. */
  remark(text: string): void {
    if (this.remarks.has(text) || this.lines.length > MAX_LINES) return;
    this.remarks.add(text);
    this.print(`Cutpoint: ${text}`);
  }
}

export function clip(text: string): string {
  return text.length > MAX_LINE_CHARS ? `${text.slice(0, MAX_LINE_CHARS)}…` : text;
}
