import { mean } from "d3";
import { expect, test } from "vitest";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import { repeat, scenarioWith } from "../support.ts";

const SOON = 10;

/** Compacts early and keeps little. */
async function aggressiveRuns(rereads) {
  const scenarios = repeat(10, (seed) => scenarioWith({ seed, window: 48_000, keep: 2000, rereads }));
  return (await Promise.all(scenarios.map((scenario) => runScenario(scenario)))).flat();
}

// https://github.com/openai/codex/issues/36664
test("forget, read again, refill: re-reads follow compactions and bring on the next", async () => {
  const [off, on] = await Promise.all([false, true].map(aggressiveRuns));
  const rereadsIn = (run, from, to) =>
    run.requests.slice(Math.max(0, from), to).filter(({ kind }) => kind === "reread").length;
  const around = (from, to) =>
    on.flatMap((run) => run.compactions.map(({ afterRequests: at }) => rereadsIn(run, at + from, at + to)));
  expect(mean(around(0, SOON), (count) => Number(count > 0))).toBeGreaterThan(0.5);
  expect(mean(around(0, SOON))).toBeGreaterThan(mean(around(-SOON, 0)));

  const workPerCycle = (runs) =>
    mean(runs, (run) => run.requests.filter(({ kind }) => kind === null).length / run.compactions.length);
  expect(workPerCycle(on)).toBeLessThan(0.9 * workPerCycle(off));
  expect(off.every((run) => rereadsIn(run, 0, run.requests.length) === 0)).toBe(true);
});
