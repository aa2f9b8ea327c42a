import type { Replay } from "../logs/replay.ts";
import type { Scenario } from "../scenario/scenario.ts";
import { recordedRun } from "./as-recorded.ts";
import { simulateSchedule } from "./schedule.ts";

export interface Prediction {
  simulated: number;
  billed: number;
}

/** How far the simulator is from the provider, on the log's own compactions. Costs leave out summary calls. */
export interface Accuracy {
  /** The first prompt after each compaction. */
  promptsAfter: Prediction[];
  /** Not told where the cache was reset. */
  cacheRead: Prediction;
  cost: Prediction;
  /** Told where it was. */
  costWithResets: Prediction;
}

export function accuracyOf(scenario: Scenario, replay: Replay): Accuracy {
  const billed = recordedRun(scenario, replay).totals;
  const [untold, told] = [false, true].map((carryResets) => simulateSchedule(scenario, replay, carryResets));
  const { requests, compactions } = replay.recorded;
  const promptOfAnswer = new Map(untold.requests.map(({ at, promptTokens }) => [at, promptTokens]));
  const promptsAfter = compactions.flatMap(({ after, promptAfter }) => {
    const simulated = promptOfAnswer.get(requests.find(({ message }) => message > after)?.message ?? Number.NaN);
    return promptAfter === null || simulated === undefined ? [] : [{ simulated, billed: promptAfter }];
  });
  return {
    promptsAfter,
    cacheRead: { simulated: untold.totals.cacheRead, billed: billed.cacheRead },
    cost: { simulated: untold.totals.cost, billed: billed.cost },
    costWithResets: { simulated: told.totals.cost, billed: billed.cost },
  };
}

/** "+1.8%"; a dash where nothing was billed. */
export function formatError({ simulated, billed }: Prediction): string {
  if (billed === 0) return "–";
  const percent = (100 * (simulated - billed)) / billed;
  const size = Math.abs(percent).toFixed(1);
  return `${size === "0.0" ? "" : percent < 0 ? "−" : "+"}${size}%`;
}
