// A sweep, or advice without a bill, is for one agent on one model, so a folder's sessions must be narrowed to those.

import { modelKeys } from "../../engine/provider/model-ids.ts";
import { formatCount, plural } from "../../format.ts";
import { type LogFormat, promptOf, type Replay, type Usage } from "../../logs/replay.ts";
import { heaviest } from "../../logs/values.ts";
import type { PolicySpec } from "../../policy/spec.ts";
import { thresholdOf } from "../../scenario/fitted.ts";
import { ownModel } from "../../scenario/replay/logged-model.ts";
import { agentPolicy } from "../../scenario/replay/schedule.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { dialectFor } from "./search.ts";

/** An agent checks only now and then, so a log may miss its threshold by this share. */
const NEAR_THRESHOLD = 0.15;

export interface Worked {
  agent?: LogFormat;
  model: string | null;
  usage: Usage;
}

/** The sessions of the agent, and then of the model, that sent the most tokens, largest first. What is wanted comes first. The note follows "This is". */
export function mainSessions<Session>(
  sessions: readonly Session[],
  workOf: (session: Session) => Worked,
  wanted: { agent?: string; anyModel?: boolean } = {},
): { sessions: Session[]; note: string | null } {
  const agentOf = (session: Session): string => agentPolicy(workOf(session)).name;
  // Logs without usage still count, by their number.
  const weigh = (session: Session): number => promptOf(workOf(session).usage) + 1;
  const asked = sessions.filter((session) => agentOf(session) === wanted.agent);
  const byAgent = asked.length > 0 ? asked : heaviest(sessions, agentOf, weigh);
  const main = wanted.anyModel ? byAgent : heaviest(byAgent, (each) => modelKeys(workOf(each).model ?? "")[1], weigh);
  const others = sessions.length - main.length;
  const work = workOf(main[0]);
  const on = wanted.anyModel || !work.model ? "" : ` on ${work.model}`;
  const note = `for ${plural(main.length, "session")} of ${agentPolicy(work).title}${on}, and leaves out ${plural(others, "session")} of other agents or models.`;
  return { sessions: main.toSorted((a, b) => weigh(b) - weigh(a)), note: others > 0 ? note : null };
}

/** The policy that advice is for: an agent that was named for it, else the log's agent, else one on show, else Pi. */
export function agentToTune(
  asked: PolicySpec,
  beside: readonly PolicySpec[],
  replay?: Replay,
  isNamed = false,
): PolicySpec {
  const writer = agentPolicy(replay ?? {});
  const agents = beside.filter(dialectFor);
  if (dialectFor(asked) && (isNamed || !replay?.agent || dialectFor(asked) === dialectFor(writer))) return asked;
  return agents.find(({ name }) => !replay?.agent || name === writer.name) ?? writer;
}

/** Says so if logs cannot have been made with the settings that advice takes for the present ones. */
export function contradictionIn(replays: readonly Replay[], scenario: Scenario): string | null {
  const { policies, model } = scenario;
  const threshold = thresholdOf(policies[0], model);
  if (threshold === null) return null;
  const own = replays.filter(
    (each) => agentPolicy(each).name === policies[0].name && ownModel(scenario, each).name === model.name,
  );
  const peaks = own
    .map(({ totals }) => totals.peakPromptTokens)
    .filter((size) => size > (1 + NEAR_THRESHOLD) * threshold);
  const early = own
    .flatMap(({ recorded }) => recorded.compactions)
    .flatMap(({ reason, tokensBefore }) => (reason === "threshold" && tokensBefore) || [])
    .filter((size) => size < (1 - NEAR_THRESHOLD) * threshold);
  if (peaks.length + early.length === 0) return null;
  const fact =
    peaks.length > 0
      ? `grew to ${formatCount(Math.max(...peaks))}`
      : `compacted by itself at ${formatCount(Math.min(...early))}`;
  return `The settings taken as yours compact at ${formatCount(threshold)} tokens, but a logged session ${fact}, so it ran with others. “Now” and the savings are for these settings, and not for your bills.`;
}
