import { MODELS } from "../../engine/provider/catalog.ts";
import { lifetimeOf, type Model } from "../../engine/provider/model.ts";
import type { MissCause } from "../../engine/provider/provider.ts";
import { promptOf, type RecordedRequest, type Replay } from "../../logs/replay.ts";
import { onceEach } from "../../memo.ts";
import type { Scenario } from "../scenario.ts";
import { hasNoCache, loggedModel, loggedRetention, ownModel } from "./logged-model.ts";
import { type Tariff, tariffOfLog } from "./tariff.ts";

// Providers round hits down to blocks and leave a few tokens uncached, so a small shortfall is no miss.
const SLACK_TOKENS = 4096;
const SLACK_SHARE = 0.1;

export interface RecordedMiss {
  cause: MissCause;
  /** What an intact cache would have read, and this request did not. */
  lostTokens: number;
}

/** For each recorded request, whether a compaction came between it and the one before. */
export function followCompactions({ recorded: { requests, compactions } }: Replay): boolean[] {
  let passed = 0;
  return requests.map(({ message }) => {
    const before = passed;
    while (passed < compactions.length && compactions[passed].after < message) passed++;
    return passed > before;
  });
}

/** For each recorded request, the seconds for which its prompt was kept. One that wrote nothing changes nothing. */
export function lifetimesOf(replay: Replay, model: Model): number[] {
  let retention = loggedRetention(replay);
  return replay.recorded.requests.map(({ cacheWrite, cacheWrite1h }) => {
    if (cacheWrite > 0 && cacheWrite1h !== null) retention = 2 * cacheWrite1h > cacheWrite ? "long" : "short";
    return lifetimeOf(model, retention);
  });
}

/** For each recorded request, why it missed the cache; `null` where it hit. */
export const recordedMisses = onceEach((replay: Replay): (RecordedMiss | null)[] => {
  const { requests } = replay.recorded;
  const model = loggedModel(replay) ?? MODELS[0].model;
  const [lifetimes, follows] = [lifetimesOf(replay, model), followCompactions(replay)];
  const uncached = hasNoCache(replay);

  return requests.map((request, index) => {
    const compacted = follows[index];
    if (uncached) return { cause: "no-cache", lostTokens: 0 };
    if (index === 0) return { cause: "first", lostTokens: 0 };
    const previous = requests[index - 1];
    const expected = Math.min(promptOf(previous), promptOf(request));
    const lostTokens = expected - request.cacheRead;
    const missed = request.cacheRead === 0 || lostTokens > Math.max(SLACK_TOKENS, SLACK_SHARE * expected);
    if (!missed && !compacted) return null;
    const expired = request.start - previous.start > lifetimes[index - 1];
    return {
      cause: compacted
        ? "compaction"
        : causeOf(request, expired, promptOf(request) < promptOf(previous), expected < model.minimum),
      lostTokens: Math.max(0, lostTokens),
    };
  });
});

function causeOf(request: RecordedRequest, expired: boolean, shrank: boolean, belowMinimum: boolean): MissCause {
  if (request.statedMiss) return request.statedMiss;
  if (request.modelChanged) return "model";
  if (expired) return "expiry";
  if (request.thinkingChanged) return "thinking";
  if (request.contextEdited || shrank) return "pruning";
  return belowMinimum ? "minimum" : "reset";
}

export interface MissCost {
  cause: MissCause;
  count: number;
  /** USD above what reading those tokens from the cache would have cost. */
  cost: number;
}

/** What the tokens that a request lost cost above reading them. */
export function missCostOf(tariff: Tariff, request: RecordedRequest, { lostTokens }: RecordedMiss): number {
  const { input, cacheWrite, cacheRead } = tariff.pricesOf(request);
  return lostTokens * Math.max(0, (request.cacheWrite > 0 ? cacheWrite : input) - cacheRead);
}

/** The cache misses that the session paid for, by cause, dearest first. */
export function missCostsAt(tariff: Tariff, replay: Replay): MissCost[] {
  return sumMissCosts(
    recordedMisses(replay).flatMap((miss, index) => {
      const request = replay.recorded.requests[index];
      if (!miss || miss.cause === "first" || miss.cause === "no-cache" || request.payer) return [];
      return { cause: miss.cause, count: 1, cost: missCostOf(tariff, request, miss) };
    }),
  );
}

/** The same over all of a session's sub-agents. */
export function subAgentMissCosts({ subAgents = [] }: Replay): MissCost[] {
  return sumMissCosts(subAgents.flatMap((each) => missCostsAt(tariffOfLog(each), each)));
}

export function sumMissCosts(misses: readonly MissCost[]): MissCost[] {
  const byCause = new Map<MissCause, MissCost>();
  for (const { cause, count, cost } of misses) {
    const sum = byCause.get(cause) ?? { count: 0, cost: 0 };
    byCause.set(cause, { cause, count: sum.count + count, cost: sum.cost + cost });
  }
  return [...byCause.values()].sort((a, b) => b.cost - a.cost);
}

export const missCosts = (scenario: Scenario, replay: Replay): MissCost[] =>
  missCostsAt(tariffOfLog(replay, ownModel(scenario, replay)), replay);
