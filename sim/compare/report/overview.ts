// What a folder of sessions comes to, in the words that the command line and the page share.

import { dayOf } from "../../agents/session-files.ts";
import type { MissCause } from "../../engine/provider/provider.ts";
import { MISS_LABELS } from "../../figures/explain.ts";
import { formatCount, formatDollars, formatList, formatPercent, plural } from "../../format.ts";
import { promptOf } from "../../logs/replay.ts";
import { sumMissCosts } from "../../scenario/replay/misses.ts";
import { noSpending, SPENDING_LABELS, SPENDING_PARTS, type Spending } from "../../scenario/replay/spending.ts";
import { sumOf } from "../../sum.ts";
import type { SessionRow } from "./survey.ts";

const MISS_REASONS: Partial<Record<MissCause, string>> = {
  expiry: "mostly after breaks",
  model: "mostly from changing the model",
  thinking: "mostly from changing the thinking level",
  pruning: "mostly where old content was dropped",
  tools: "mostly from changing the tools",
  system: "mostly from changing the system prompt",
  reset: "mostly unexplained",
};

const spentBy = ({ cost, subAgents }: SessionRow): number => (cost ?? 0) + (subAgents.cost ?? 0);

/** Sub-agents are included. `cost` is that of the sessions that have one, and `null` if none has. */
export function totalsOf(sessions: readonly SessionRow[]) {
  const unpriced = sessions.filter(({ cost, subAgents }) => cost === null || subAgents.cost === null).length;
  const spending: Spending = noSpending();
  for (const part of SPENDING_PARTS) spending[part] = sumOf(sessions, (session) => session.spending[part]);
  return {
    sessions: sessions.length,
    requests: sumOf(sessions, ({ requests, subAgents }) => requests + subAgents.requests),
    cost: sessions.length > 0 && sessions.every(({ cost }) => cost === null) ? null : sumOf(sessions, spentBy),
    compactions: sumOf(sessions, ({ compactions, subAgentCompactions }) => compactions + subAgentCompactions),
    unpriced,
    spending,
  };
}

export function overviewHeadline(sessions: readonly SessionRow[]): string {
  const { cost, requests, compactions, unpriced } = totalsOf(sessions);
  const [count, work] = [
    plural(sessions.length, "session"),
    `${plural(requests, "request")} and ${plural(compactions, "compaction")}`,
  ];
  const models = [...new Set(sessions.flatMap((session) => session.unpriced))];
  const cause =
    models.length > 0
      ? ` No price is known for ${models.slice(0, 3).join(" or ")}${models.length > 3 ? ", among others" : ""}.`
      : "";
  if (cost === null) return `${count} made ${work}, at an unknown cost.${cause}`;
  const caveat = unpriced > 0 ? ` That leaves out ${plural(unpriced, "bill")} that cannot be worked out.${cause}` : "";
  return `${count} cost ${formatDollars(cost)}, in ${work}.${caveat}`;
}

/** The parts on which anything was spent, in a fixed order. */
export function spendingRows(sessions: readonly SessionRow[]) {
  const { spending, cost } = totalsOf(sessions);
  if (!cost) return [];
  const spent = SPENDING_PARTS.filter((part) => spending[part] > 0);
  return spent.map((part) => ({
    part,
    label: SPENDING_LABELS[part],
    cost: spending[part],
    share: spending[part] / cost,
  }));
}

export const dearestFirst = <Row extends SessionRow>(sessions: readonly Row[]): Row[] =>
  sessions.toSorted((a, b) => spentBy(b) - spentBy(a) || promptOf(b.usage) - promptOf(a.usage));

export const formatSpent = (session: SessionRow): string =>
  session.cost === null ? "unknown" : formatDollars(spentBy(session));
export const formatDay = ({ startedAt }: SessionRow): string => dayOf(startedAt);

/** What most of a session's money went on, and what lay behind that. */
export function whyDear(session: SessionRow): string {
  const { spending, requests, peakPromptTokens, mainMiss } = session;
  if (spentBy(session) === 0) return `${plural(promptOf(session.usage), "token")} sent`;
  const main = SPENDING_PARTS.reduce((most, part) => (spending[part] > spending[most] ? part : most));
  const share = `${formatPercent(spending[main] / spentBy(session))} ${SPENDING_LABELS[main]}`;
  if (main === "history")
    return `${share}: ${plural(requests, "request")} of up to ${formatCount(peakPromptTokens / 1000)}k tokens`;
  return main === "misses" && mainMiss && MISS_REASONS[mainMiss] ? `${share}, ${MISS_REASONS[mainMiss]}` : share;
}

/** What sub-agents paid for their own cache misses, which their part of the bill includes; "" if nothing. */
export function subAgentMissesIn(sessions: readonly SessionRow[]): string {
  const misses = sumMissCosts(sessions.flatMap(({ subAgentMisses }) => subAgentMisses));
  const each = misses.map(
    ({ cause, count, cost }) => `${formatDollars(cost)} for ${MISS_LABELS[cause]} (${formatCount(count)})`,
  );
  return each.length > 0 ? `Sub-agents' own cache misses cost ${formatList(each)}.` : "";
}
