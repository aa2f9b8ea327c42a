import { withoutSeen, withSubAgents } from "../../agents/session-files.ts";
import type { MissCause } from "../../engine/provider/provider.ts";
import { InputError } from "../../input-error.ts";
import { damageIn } from "../../logs/notes.ts";
import type { LogFormat, Replay, Usage } from "../../logs/replay.ts";
import { missCostsAt } from "../../scenario/replay/misses.ts";
import { type Spending, spendingOf } from "../../scenario/replay/spending.ts";
import { type Bill, tariffOfLog } from "../../scenario/replay/tariff.ts";
import { type LoggedWork, workOfLog } from "../../scenario/work.ts";
import { type Effects, effectsOn } from "./trials.ts";

/** All that a report keeps of a session, so that a folder of any size fits in memory. */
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
  effects: Effects;
  work: LoggedWork;
  /** Damage that the reader met. */
  warnings: string[];
}

export interface SkippedFile {
  file: string;
  reason: string;
}

export interface Surveyed {
  sessions: SessionRow[];
  skipped: SkippedFile[];
}

/** Reads a file as a log. `null` for sound JSON of another kind, of which folders hold plenty. */
export type ReadLog = (file: string) => Promise<Replay | null>;

/** A session with its sub-agents' bills. One of theirs that cannot be read is reported, and the rest is kept. */
export async function readSession(
  file: string,
  subAgentFiles: readonly string[],
  read: ReadLog,
  skipped: SkippedFile[],
): Promise<Replay | null> {
  const replay = await read(file);
  const subAgents: Replay[] = [];
  for (const each of replay ? subAgentFiles : []) {
    const subAgent = await orSkipped(each, skipped, () => read(each));
    if (subAgent) subAgents.push(subAgent);
  }
  return replay && withSubAgents(replay, subAgents);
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

/** Sums up sessions one at a time. A call that several hold counts in the first, so add the oldest first. */
export class Survey implements Surveyed {
  readonly sessions: SessionRow[] = [];
  readonly skipped: SkippedFile[] = [];
  private readonly seen = new Set<string>();

  add(file: string, whole: Replay): void {
    const replay = withoutSeen(whole, this.seen);
    const tariff = tariffOfLog(replay);
    const { format, model, startedAt = null } = replay;
    const { requests, compactions, peakPromptTokens, usage } = replay.totals;
    const { bill } = tariff;
    const mainMiss =
      bill.cost === null
        ? null
        : missCostsAt(tariff, replay).find(({ cause, cost }) => cause !== "compaction" && cost > 0);
    const figures = { requests, compactions, peakPromptTokens, usage, ...bill, spending: spendingOf(replay, tariff) };
    this.sessions.push({
      file,
      format,
      model,
      startedAt,
      ...figures,
      mainMiss: mainMiss?.cause ?? null,
      effects: bill.cost ? effectsOn(replay) : {},
      work: workOfLog(replay),
      warnings: damageIn(whole),
    });
  }
}
