import type { Command } from "commander";
import type { Comparison } from "../../sim/compare/comparison.ts";
import { agentsOf, paretoFront, usualLoss, withAgents } from "../../sim/compare/sweep/front.ts";
import { describeSize, lackedAt, placesOf, planSweep } from "../../sim/compare/sweep/plan.ts";
import {
  describeLacks,
  describePoint,
  formatEstimate,
  formatValue,
  outcomesCsv,
  sweepHeadline,
  sweepReport,
} from "../../sim/compare/sweep/report.ts";
import { runSweep, type SweepResult } from "../../sim/compare/sweep/run-sweep.ts";
import { FIGURES, type FigureName, priceNameOf } from "../../sim/figures/figures.ts";
import { InputError } from "../../sim/input-error.ts";
import { replayedConversation } from "../../sim/scenario/replay/what-if.ts";
import { print, printCsv, printJson, table, tell } from "./output.ts";
import { collect, settingsGiven, splitPair } from "./scenario-options.ts";
import { addManyRunsOptions, loadWorkload, type ManyRunsOptions, withThreads } from "./sweep-options.ts";

const MAX_ERRORS_TOLD = 10;

export function addSweep(program: Command): void {
  const command = program
    .command("sweep")
    .description("run every combination of some settings over many seeds, or over your logs")
    .option(
      "--vary <name=values>",
      "a setting and its values: keep=5k,10k or keep=5k..50k:10; may be repeated",
      collect,
    )
    .option("--agents", "also run each built-in agent on the same conversations");
  addManyRunsOptions(command).action(
    async (name: string | undefined, options: ManyRunsOptions & { vary?: string[]; agents?: boolean }) => {
      const vary = (options.vary ?? []).map((pair) => splitPair(pair, "--vary"));
      const { scenario, replays } = await loadWorkload(name, options);
      const logs = replays.map((replay) => replayedConversation(replay, scenario));
      if (vary.length === 0 && scenario.policies.length === 1) {
        throw new InputError("Say what to vary, as in --vary keep=5k,10k,20k.");
      }
      const plan = planSweep(scenario, { vary, seeds: options.seeds, logs, held: settingsGiven(options) });
      const sweep = options.agents ? withAgents(plan) : plan;
      const result = await withThreads(sweep, options, (execution) => {
        tell(describeSize(sweep));
        return runSweep(sweep, execution);
      });
      if (options.json) printJson(sweepReport(result));
      else if (options.csv) printCsv(outcomesCsv(sweepReport(result).points));
      else print(`${sweepHeadline(result)}\n\n${pointsTable(result)}`);
      if (options.json || options.csv) for (const lack of describeLacks(result)) tell(lack);
      const failed = [...result.points.entries()].filter(([, { error }]) => error !== null);
      for (const [point, { error }] of failed.slice(0, MAX_ERRORS_TOLD))
        tell(`${describePoint(sweep, point)}: ${error}`);
    },
  );
}

function pointsTable(result: SweepResult): string {
  const { sweep, points } = result;
  const price = priceNameOf(sweep.scenario);
  const loss = usualLoss(sweep);
  const agents = agentsOf(result);
  const front = new Set(paretoFront([...points, ...agents.map(({ comparison }) => comparison)], price, loss));
  const counts = [...new Set<FigureName>(["compactions", "failedSpans", "rereads", loss, "waitSeconds"])];
  const figures = (comparison: Comparison): string[] => [
    formatEstimate(price, comparison.estimate(price)),
    formatEstimate(price, comparison.difference(price), true),
    ...counts.map((name) => formatEstimate(name, { mean: comparison.mean(name), margin: null })),
    comparison.status === "ok" ? (front.has(comparison) ? "*" : "") : comparison.status,
  ];
  const pointRows = (comparison: Comparison, point: number): string[][] => {
    const [places, lacked] = [placesOf(sweep, point), lackedAt(sweep, point)];
    // A policy that lacks a setting is the same at each of its values.
    if (sweep.axes.some((axis, index) => lacked.includes(axis) && places[index] > 0)) return [];
    const values = sweep.axes.map((axis, index) =>
      lacked.includes(axis) ? "–" : formatValue(axis, axis.values[places[index]]),
    );
    return [[...values, ...figures(comparison)]];
  };
  const label = (name: FigureName): string => FIGURES[name].label.toLowerCase();
  const rows = table(
    [
      [...sweep.axes.map(({ name }) => name), label(price), "against present", ...counts.map(label), ""],
      ...points.flatMap(pointRows),
      ...agents.map(({ policy, comparison }) => [
        ...sweep.axes.map((_, axis) => (axis ? "" : policy.name)),
        ...figures(comparison),
      ]),
    ],
    sweep.axes.length,
  );
  const means = rows.includes("±") ? "Means, with 95% intervals." : "Means.";
  return `${rows}\n\n${sweep.seeds > 1 ? means : "From one conversation."} * Nothing here is better on both ${label(price)} and ${label(loss)}.`;
}
