import { basename } from "node:path";
import type { Command } from "commander";
import { formatDollars } from "../../sim/format.ts";
import { InputError } from "../../sim/input-error.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { type Accuracy, accuracyOf, formatError } from "../../sim/scenario/replay/accuracy.ts";
import { withLoggedModel } from "../../sim/scenario/replay/logged-model.ts";
import { hasRecordedRun } from "../../sim/scenario/replay/what-if.ts";
import { print, printJson, table, tell } from "./output.ts";
import { isFolder, readLogFile, someSessions } from "./sessions.ts";

const HEADINGS = [
  "log",
  "priced as",
  "prompt after compaction",
  "billed",
  "cache reads",
  "cost",
  "cost, told of resets",
];

export function addAccuracy(program: Command): void {
  program
    .command("accuracy")
    .description("simulate each log's own compactions, and show how far that is from what the provider billed")
    .argument("<files...>", "logs, folders of them, or traces made from logs")
    .option("--json", "print JSON, for programs")
    .action(async (paths: string[], options: { json?: boolean }) => {
      const logs: ({ file: string; format: string; model: string } & Accuracy)[] = [];

      const measure = (path: string, replay: Replay): void => {
        const scenario = withLoggedModel(findPreset(), replay);
        if (hasRecordedRun(replay))
          logs.push({
            file: basename(path),
            format: replay.format,
            model: scenario.model.name,
            ...accuracyOf(scenario, replay),
          });
        else tell(`${path} has too little logged usage to compare with.`);
      };
      for (const path of paths) {
        if (!isFolder(path)) measure(path, await readLogFile(path));
        else for (const { file, replay } of await someSessions([path])) measure(file, replay);
      }
      if (logs.length === 0) throw new InputError("No log here has enough logged usage to compare with.");
      const rows = logs.map(({ file, model, promptsAfter, cacheRead, cost, costWithResets }) => [
        file,
        model,
        promptsAfter.map(formatError).join(", ") || "–",
        cost.billed > 0 ? formatDollars(cost.billed) : "–",
        ...[cacheRead, cost, costWithResets].map(formatError),
      ]);
      if (options.json) printJson({ logs });
      else print(table([HEADINGS, ...rows], 3));
    });
}
