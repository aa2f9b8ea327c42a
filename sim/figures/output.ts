import type { Compaction, Request } from "../engine/steps.ts";
import type { Totals } from "../engine/totals.ts";
import type { Run } from "../policy/run.ts";
import type { CauseGroup } from "./causes.ts";
import { priceByCause } from "./causes.ts";
import { digestOf } from "./digest.ts";
import { factsKept } from "./facts.ts";
import { warningsOf } from "./warnings/warnings.ts";

type RequestFields =
  "message" | "promptTokens" | "accepted" | "input" | "cacheRead" | "cacheWrite" | "output" | "cost" | "time" | "miss";
const COMPACTION_FIELDS = [
  "reason",
  "afterRequests",
  "tokensBefore",
  "firstKept",
  "isSplitTurn",
  "summarized",
  "turnPrefix",
  "fromHook",
  "summaryChars",
] as const;
type ReportedCompaction = Pick<Compaction, (typeof COMPACTION_FIELDS)[number]>;

/** A run as plain JSON. Scripts rely on these names. */
export interface RunReport {
  policy: string;
  requests: (Pick<Request, RequestFields> & { kind?: Request["kind"] })[];
  compactions: ReportedCompaction[];
  totals: Totals;
  /** The price by cause. */
  causes: Record<CauseGroup, number>;
  /** The share of the facts kept at the end; `null` if there are none. */
  factsKept: number | null;
  warnings: { code: string; message: string }[];
}

export function reportOf(runs: readonly Run[]): { digest: string; runs: RunReport[] } {
  return { digest: digestOf(runs), runs: runs.map(runReport) };
}

function runReport(run: Run): RunReport {
  return {
    policy: run.setup.policy.name,
    requests: run.requests.map(
      ({ message, kind, promptTokens, accepted, input, cacheRead, cacheWrite, output, cost, time, miss }) => {
        const request = { message, promptTokens, accepted, input, cacheRead, cacheWrite, output, cost, time, miss };
        return kind === null ? request : { ...request, kind };
      },
    ),
    compactions: run.compactions.map(
      (compaction) =>
        Object.fromEntries(COMPACTION_FIELDS.map((name) => [name, compaction[name]])) as ReportedCompaction,
    ),
    totals: { ...run.totals },
    causes: priceByCause(run),
    factsKept: factsKept(run),
    warnings: warningsOf(run).map(({ code, message, advice }) => ({ code, message: `${message} ${advice}` })),
  };
}
