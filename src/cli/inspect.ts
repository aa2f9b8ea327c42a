import type { Command } from "commander";
import { toCsv } from "../../sim/analysis/csv.ts";
import { formatCount } from "../../sim/format.ts";
import { readLogFile } from "./files.ts";
import { addOutputOptions, type OutputOptions, print, printJson, table, tell } from "./output.ts";

export function addInspect(program: Command): void {
  const command = program
    .command("inspect")
    .description("show what a log recorded")
    .argument("<file>", "a log or a trace; - is standard input");
  addOutputOptions(command).action(async (path: string, options: OutputOptions) => {
    const { totals, notes } = await readLogFile(path);
    const { usage, skippedLines, ...counts } = totals;
    const flat = { ...counts, ...usage, skippedLines };
    if (options.json) printJson(totals);
    else if (options.csv) process.stdout.write(toCsv([Object.keys(flat), Object.values(flat)]));
    else
      print(
        table(
          Object.entries(flat).map(([name, value]) => [name, typeof value === "number" ? formatCount(value) : value]),
        ),
      );
    for (const note of notes) tell(note);
  });
}
