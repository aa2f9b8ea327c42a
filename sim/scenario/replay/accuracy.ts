import { costAt } from "../../engine/provider/prices.ts";
import type { Replay } from "../../logs/replay.ts";
import type { Run } from "../../policy/run.ts";
import type { Scenario } from "../scenario.ts";
import { ownModel } from "./logged-model.ts";
import { withRecording } from "./recording.ts";
import { simulateSchedule } from "./schedule.ts";
import { tariffOfLog } from "./tariff.ts";

export interface Prediction {
  simulated: number;
  billed: number;
}

/** How far the simulator is from the provider, on the session's own requests and its own compactions. */
export interface Accuracy {
  /** The first prompt after each compaction. */
  promptsAfter: Prediction[];
  /** Not told where the cache was reset. */
  cacheRead: Prediction;
  cost: Prediction;
  /** Told where it was. */
  costWithResets: Prediction;
}

/** Both sides are priced by the list, so that no logged cost reaches the prediction. A log with no list costs nothing. */
export function accuracyOf(scenario: Scenario, replay: Replay): Accuracy {
  const model = ownModel(scenario, replay);
  const tariff = tariffOfLog(replay, model);
  const { requests, compactions } = replay.recorded;
  const byAnswer = (run: Run) => new Map(run.requests.map((request) => [request.at, request]));
  const [untold, told] = (["nothing", "resets"] as const).map((each) =>
    byAnswer(simulateSchedule(replay, model, withRecording(replay, model, each))),
  );
  const [cacheRead, cost, costWithResets] = [0, 1, 2].map(() => ({ simulated: 0, billed: 0 }));
  for (const request of requests) {
    const [blind, informed] = [untold.get(request.message), told.get(request.message)];
    if (request.payer || !blind || !informed) continue;
    cacheRead.simulated += blind.cacheRead;
    cacheRead.billed += request.cacheRead;
    const prices = tariff.listPricesOf(request);
    if (!prices) continue;
    cost.simulated += costAt(prices, blind);
    costWithResets.simulated += costAt(prices, informed);
    costWithResets.billed = cost.billed += costAt(prices, request);
  }
  const promptsAfter = compactions.flatMap(({ after, promptAfter }) => {
    const simulated = untold.get(requests.find(({ message }) => message > after)?.message ?? Number.NaN)?.promptTokens;
    return promptAfter === null || simulated === undefined ? [] : [{ simulated, billed: promptAfter }];
  });
  return { promptsAfter, cacheRead, cost, costWithResets };
}

/** As a share of what was billed; `null` where nothing was. */
export const errorOf = ({ simulated, billed }: Prediction): number | null =>
  billed === 0 ? null : simulated / billed - 1;

/** "+1.8%"; a dash where nothing was billed. */
export function formatError(prediction: Prediction): string {
  const error = errorOf(prediction);
  if (error === null) return "–";
  const size = Math.abs(100 * error).toFixed(1);
  return `${size === "0.0" ? "" : error < 0 ? "−" : "+"}${size}%`;
}
