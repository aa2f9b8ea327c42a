import { Bill, type BillLine, lostTokens } from "../../engine/bill.ts";
import type { CacheSettings } from "../../engine/provider/model.ts";
import { priceListOf } from "../../engine/provider/prices.ts";
import type { Request } from "../../engine/steps.ts";
import type { Totals } from "../../engine/totals.ts";
import { callsOf, promptOf, type Replay, USAGE_PARTS } from "../../logs/replay.ts";
import type { Run } from "../../policy/run.ts";
import type { Scenario } from "../scenario.ts";
import { accuracyOf, errorOf } from "./accuracy.ts";
import { ownModel } from "./logged-model.ts";
import { recordedMisses } from "./misses.ts";
import { withRecording } from "./recording.ts";
import { simulateSchedule } from "./schedule.ts";
import { tariffOfLog } from "./tariff.ts";

/** The log's own run: its real compactions, each request as the provider counted it, and the whole file's bill. */
export function recordedRun(scenario: Scenario, replay: Replay): Run {
  const model = ownModel(scenario, replay);
  const run = simulateSchedule(replay, model, withRecording(replay, model, "everything"));
  const { requests, compactions } = replay.recorded;
  const tariff = tariffOfLog(replay, model);
  const misses = recordedMisses(replay);
  const indexOf = new Map(requests.map(({ message }, index) => [message, index]));
  const totals: Totals = { ...run.totals, cost: tariff.bill.cost ?? 0 };
  for (const name of ["requests", "compactions", "peakPromptTokens"] as const) totals[name] = replay.totals[name];

  for (const request of run.requests) {
    const index = indexOf.get(request.at);
    if (index === undefined) continue;
    const logged = requests[index];
    for (const part of USAGE_PARTS) {
      totals[part] += logged[part] - request[part];
      request[part] = logged[part];
    }
    request.promptTokens = promptOf(logged);
    request.sharedTokens = Math.max(logged.cacheRead, Math.min(request.sharedTokens, request.promptTokens));
    request.miss = misses[index]?.cause ?? null;
    request.cost = logged.payer ? 0 : (tariff.costOf(logged) ?? 0);
  }
  for (const compaction of run.compactions) {
    const logged = compactions.findLast(({ after }) => after <= compaction.at);
    compaction.tokensBefore = logged?.tokensBefore ?? compaction.tokensBefore;
    compaction.promptAfter = logged?.promptAfter ?? compaction.promptAfter;
    if (logged && logged.reason !== "unknown") compaction.reason = logged.reason;
  }
  const { costWithResets, cacheRead } = accuracyOf(scenario, replay);
  return {
    ...run,
    totals,
    bill: billOf(run.requests, run.setup.cache.retention),
    recorded: true,
    simulatorError: Math.abs(errorOf(costWithResets) ?? errorOf(cacheRead) ?? 0),
  };
}

/** A recorded run's totals for programs. Nothing in them is estimated, so they are the log's whole bill, part by part. */
export function recordedTotals(run: Run, replay: Replay): Omit<Totals, "cost"> & { cost: number | null } {
  const tariff = tariffOfLog(replay, run.setup.model);
  const summaries = { summaryCalls: 0, summaryInput: 0, summaryOutput: 0, summaryCost: 0, waitSeconds: 0 };
  const parts = { inputCost: 0, cacheReadCost: 0, cacheWriteCost: 0, outputCost: 0, ...summaries };
  let itemized = 0;
  for (const call of callsOf(replay.recorded).filter(({ payer }) => !payer)) {
    const [cost, prices] = [tariff.costOf(call) ?? 0, tariff.pricesOf(call)];
    itemized += cost;
    if (call.purpose !== "summary") for (const part of USAGE_PARTS) parts[`${part}Cost`] += call[part] * prices[part];
    else {
      parts.summaryCalls++;
      parts.summaryInput += promptOf(call);
      parts.summaryOutput += call.output;
      parts.summaryCost += cost;
    }
  }
  const { cost } = tariff.bill;
  return {
    ...run.totals,
    ...replay.totals.usage,
    ...parts,
    otherCost: (cost ?? itemized) - itemized,
    cost,
  };
}

/** The bill of requests whose usage and cost are known already, as a log's are. */
function billOf(requests: readonly Request[], retention: CacheSettings["retention"]): BillLine[] {
  const bill = new Bill();
  let lastTokens = 0;
  for (const request of requests) {
    const { accepted, kind, miss, model, promptTokens, cacheRead, cost } = request;
    if (!accepted) continue;
    const list = priceListOf(model, retention);
    const line = bill.line(kind ?? "answer", miss, model, list.at(promptTokens));
    line.add(1, request, lostTokens(miss, promptTokens, cacheRead, lastTokens), cost / (list.cost(request) || 1));
    lastTokens = promptTokens;
  }
  return bill.lines;
}
