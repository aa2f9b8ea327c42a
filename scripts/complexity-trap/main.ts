// Predicts the Complexity Trap experiment from its unmanaged runs. Usage: npm run predict:trap -- RUNS.csv
import { readFileSync } from "node:fs";
import { max } from "d3";
import { InputError } from "../../sim/input-error.ts";
import { ALTERNATIVES, ASSUMED } from "./assumptions.ts";
import { predict } from "./predict.ts";
import { readRows } from "./rows.ts";

const TARGET = 0.08;

const judged = (predicted: number, real: number): string =>
  `${predicted.toFixed(2)}${Math.abs(predicted - real) > TARGET ? ", a miss" : ""}`;
const print = (...cells: string[]): void => console.log(`| ${cells.join(" | ")} |`);

function main(file: string | undefined): void {
  if (!file) throw new InputError("Name the file of runs. docs/verification.md describes it.");
  const rows = readRows(readFileSync(file, "utf8"));
  const predictions = predict(rows, ASSUMED);
  print("Model", "Strategy", "Real", "Blind", "Without re-reading", "Knowing the steps");
  for (const { model, strategy, real, blind, withoutRereads, knowingSteps } of predictions)
    print(model, strategy, real.toFixed(2), ...[blind, withoutRereads, knowingSteps].map((each) => judged(each, real)));

  console.log();
  print("Assumed instead", "Largest change in a ratio", "Largest error, knowing the steps");
  for (const [words, changes] of Object.entries(ALTERNATIVES)) {
    const others = predict(rows, { ...ASSUMED, ...changes });
    const change = max(others, ({ knowingSteps }, index) => Math.abs(knowingSteps - predictions[index].knowingSteps));
    const error = max(others, ({ knowingSteps, real }) => Math.abs(knowingSteps - real));
    print(words, (change ?? 0).toFixed(2), (error ?? 0).toFixed(2));
  }
}

try {
  main(process.argv[2]);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(error.message);
  process.exitCode = 2;
}
