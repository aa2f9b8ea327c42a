import type { LogFile } from "../../agents/session-files.ts";
import type { Usage } from "../../engine/provider/prices.ts";
import type { MissCause } from "../../engine/provider/provider.ts";
import { formatList } from "../../format.ts";
import { InputError } from "../../input-error.ts";
import { damageIn } from "../../logs/notes.ts";
import type { LogFormat, Replay } from "../../logs/replay.ts";
import type { MissCost } from "../../scenario/replay/misses.ts";
import { missCostsAt, subAgentMissCosts } from "../../scenario/replay/misses.ts";
import type { Spending } from "../../scenario/replay/spending.ts";
import { spendingOf } from "../../scenario/replay/spending.ts";
import type { Bill } from "../../scenario/replay/tariff.ts";
import { tariffOfLog } from "../../scenario/replay/tariff.ts";
import { quote } from "../../settings/names.ts";
import { sumOf } from "../../sum.ts";

/** What a report says of a session. */
export interface SessionRow extends Bill {
  file: string;
  format: LogFormat;
  model: string | null;
  /** In milliseconds since 1970. */
  startedAt: number | null;
  requests: number;
  compactions: number;
  peakPromptTokens: number;
  usage: Usage;
  spending: Spending;
  /** The cause of cache misses that cost most. */
  mainMiss: MissCause | null;
  subAgentCompactions: number;
  subAgentMisses: MissCost[];
  /** Damage that the reader met, and what it could not price. */
  warnings: string[];
}

export interface SkippedFile {
  file: string;
  reason: string;
}

export async function orSkipped<Result>(
  file: string,
  skipped: SkippedFile[],
  work: () => Promise<Result>,
): Promise<Result | null> {
  try {
    return await work();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    skipped.push({ file, reason: error.message });
    return null;
  }
}

export function warningsOfLog(replay: Replay): string[] {
  const services = tariffOfLog(replay).unpricedServices.map(quote);
  return [
    ...[replay, ...(replay.subAgents ?? [])].flatMap(damageIn),
    ...(services.length > 0
      ? [`The service ${formatList(services)} has no listed price, and is billed as standard.`]
      : []),
  ];
}

export function sessionRowOf({ file, replay }: LogFile): SessionRow {
  const tariff = tariffOfLog(replay);
  const { format, model, startedAt = null } = replay;
  const { requests, compactions, peakPromptTokens, usage } = replay.totals;
  const { bill } = tariff;
  const isAvoidable = ({ cause, cost }: MissCost): boolean => cause !== "compaction" && cost > 0;
  return {
    file,
    format,
    model,
    startedAt,
    requests,
    compactions,
    peakPromptTokens,
    usage,
    ...bill,
    spending: spendingOf(replay, tariff),
    mainMiss: (bill.cost !== null && missCostsAt(tariff, replay).find(isAvoidable)?.cause) || null,
    subAgentCompactions: sumOf(replay.subAgents ?? [], ({ totals }) => totals.compactions),
    subAgentMisses: subAgentMissCosts(replay).filter(isAvoidable),
    warnings: warningsOfLog(replay),
  };
}
