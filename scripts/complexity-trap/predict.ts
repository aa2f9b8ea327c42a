import { least, mean } from "d3";
import type { Assumptions } from "./assumptions.ts";
import { type Fit, fitModel } from "./fit.ts";
import { replayer } from "./replay.ts";
import { MANAGED, type Managed, type Row, rowsOf } from "./rows.ts";
import type { Workload } from "./workload.ts";

/** A strategy's mean bill as a share of the unmanaged one. */
export interface Prediction {
  model: string;
  strategy: Managed;
  real: number;
  /** From the unmanaged runs alone. */
  blind: number;
  withoutRereads: number;
  /** Told how many steps each managed run took, and nothing else of it. */
  knowingSteps: number;
}

function withSteps({ workloads }: Fit, { task, steps }: Pick<Row, "task" | "steps">, assumed: Assumptions): Workload {
  const own = workloads.get(task);
  // A run of one step has no result to take a size from.
  const isUsable = assumed.sizesFrom === "same-task" && own && own.steps > 1;
  const sizes = isUsable ? own : least(workloads.values(), (workload) => Math.abs(workload.steps - steps));
  return { ...(sizes as Workload), steps };
}

export function predict(rows: readonly Row[], assumed: Assumptions): Prediction[] {
  return [...new Set(rows.map(({ model }) => model))].flatMap((model) => {
    const fit = fitModel(rows, model, assumed);
    const meanBill = (strategy: Row["strategy"]): number =>
      mean(rowsOf(rows, model, strategy), ({ bill }) => bill) ?? 0;
    const meanCost = (strategy: Row["strategy"], workloads: Iterable<Workload>, rereads = false): number => {
      const replay = replayer(strategy, fit.prices, assumed, rereads);
      return mean(workloads, (workload) => (workload.steps === 0 ? 0 : replay(workload).totals.cost)) ?? 0;
    };
    const told = (strategy: Row["strategy"]): Workload[] =>
      rowsOf(rows, model, strategy).map((row) => withSteps(fit, row, assumed));
    const [blind, knowingSteps] = [meanCost("none", fit.workloads.values()), meanCost("none", told("none"))];
    return MANAGED.map((strategy) => ({
      model,
      strategy,
      real: meanBill(strategy) / meanBill("none"),
      blind: meanCost(strategy, fit.workloads.values(), true) / blind,
      withoutRereads: meanCost(strategy, fit.workloads.values()) / blind,
      knowingSteps: meanCost(strategy, told(strategy)) / knowingSteps,
    }));
  });
}
