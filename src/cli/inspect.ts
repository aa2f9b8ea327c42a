import { type Command, Option } from "commander";
import { toCsv } from "../../sim/figures/csv.ts";
import { MISS_LABELS } from "../../sim/figures/explain.ts";
import { formatCount, formatDollars, plural } from "../../sim/format.ts";
import { replayToTrace } from "../../sim/logs/trace.ts";
import { type MissCost, missCostsAt, subAgentMissCosts } from "../../sim/scenario/replay/misses.ts";
import { tariffOfLog } from "../../sim/scenario/replay/tariff.ts";
import { addOutputOptions, type OutputOptions, print, printCsv, printJson, table, tell } from "./output.ts";
import { readLogFile } from "./sessions.ts";

export function addInspect(program: Command): void {
  addOutputOptions(program.command("inspect").description("show what a log recorded"))
    .argument("<file>", "a log or a trace; - is standard input")
    .addOption(new Option("--trace", "print its trace: sizes and times only, safe to share").conflicts(["json", "csv"]))
    .action(async (path: string, options: OutputOptions & { trace?: boolean }) => {
      const replay = await readLogFile(path);
      const { usage, skippedLines, ...counts } = replay.totals;
      const tariff = tariffOfLog(replay);
      const { cost, subAgents, unpriced } = tariff.bill;
      const flat = { ...counts, ...usage, skippedLines };
      const bill = { cost: cost ?? "", subAgentRequests: subAgents.requests, subAgentCost: subAgents.cost ?? "" };
      if (options.trace) printJson(replayToTrace(replay));
      else if (options.json) printJson({ ...replay.totals, cost, subAgents });
      else if (options.csv) printCsv(toCsv([Object.keys({ ...flat, ...bill }), Object.values({ ...flat, ...bill })]));
      else {
        const rows = Object.entries(flat).map(([name, value]) => [
          name,
          typeof value === "number" ? formatCount(value) : value,
        ]);
        const delegated = [`sub-agents, in ${plural(subAgents.requests, "request")}`, formatCost(subAgents.cost)];
        print(table([...rows, ["cost", formatCost(cost)], ...(subAgents.requests > 0 ? [delegated] : [])]));
        printMisses("cache miss", missCostsAt(tariff, replay), cost !== null);
        printMisses("sub-agents' cache miss", subAgentMissCosts(replay), subAgents.cost !== null);
      }
      if (unpriced.length > 0) tell(`No price is known for ${unpriced.join(" or ")}. cutpoint run --input takes one.`);
      for (const note of replay.notes) tell(note);
    });
}

const formatCost = (cost: number | null): string => (cost === null ? "unknown" : formatDollars(cost));

function printMisses(heading: string, misses: readonly MissCost[], isPriced: boolean): void {
  const rows = misses.map(({ cause, count, cost }) => [
    MISS_LABELS[cause],
    formatCount(count),
    formatCost(isPriced ? cost : null),
  ]);
  if (rows.length > 0) print(`\n${table([[heading, "count", "extra cost"], ...rows])}`);
}
