import { generateConversation } from "../conversation/generate.ts";
import type { ConversationSettings } from "../conversation/settings.ts";
import { planTurns } from "../conversation/turns.ts";
import type { Compaction } from "../engine/steps.ts";
import type { Run, Setup } from "../policy/run.ts";
import { Simulation } from "../policy/run.ts";
import { keepBudgetOf, turnBefore, turnsOf } from "./turns.ts";

/** Each point is a run of at most this many: enough cuts for a steady rate, and quick whatever the session's length. */
export const MOST_MESSAGES = 20_000;

const WINDOW_SHARES = [0.01, 0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5];
const TURN_SCALES = [0, 0.05, 0.1, 0.25, 0.5, 1];
const SAMPLE_TURNS = 200;

/** How one run's cuts fell, at one value of a setting. */
export interface SplitRate {
  value: number;
  /** The setting as it stands. */
  isPresent: boolean;
  cuts: number;
  splits: number;
  /** Those of the splits that were of the latest turn. */
  latest: number;
}

function runStart(setup: Setup): Run {
  const simulation = new Simulation(setup, { record: false });
  simulation.advance(MOST_MESSAGES);
  return simulation.result();
}

function rateOf(run: Run, value: number, isPresent: boolean): SplitRate {
  const latest = run.compactions.filter((cut) => splitsLatestTurn(run, cut)).length;
  return { value, isPresent, cuts: run.totals.compactions, splits: run.totals.midSpanCuts, latest };
}

/** What generates a session's turns. A log has none. */
export interface Workload {
  settings: ConversationSettings;
  countTokens?: (text: string) => number;
}

/** The workload's session, made long enough to fill a run, with its turns' steps scaled. */
function lengthened(setup: Setup, { settings, countTokens }: Workload, scale: number): Setup {
  const scaled = {
    ...settings,
    spanLength: settings.spanLength * scale,
    minSteps: Math.round(settings.minSteps * scale),
  };
  const sample = Math.min(SAMPLE_TURNS, Math.ceil(MOST_MESSAGES / (scaled.minSteps + 1)));
  const turns = Math.ceil((sample * MOST_MESSAGES) / planTurns({ ...scaled, messages: [], turns: sample }).length);
  return { ...setup, conversation: generateConversation({ ...scaled, turns }, countTokens) };
}

/** Keep budgets of up to half the window, a run at a time. Nothing if the policy has no such budget. */
export function* ratesByBudget(run: Run, workload: Workload | null): Generator<SplitRate> {
  const present = keepBudgetOf(run);
  if (present === null) return;
  const setup = workload ? lengthened(run.setup, workload, 1) : run.setup;
  const { policy, model } = setup;
  const budgets = new Set([present, ...WINDOW_SHARES.map((share) => Math.round(share * model.window))]);
  for (const keep of [...budgets].sort((a, b) => a - b)) {
    yield rateOf(runStart({ ...setup, policy: { ...policy, cut: { ...policy.cut, keep } } }), keep, keep === present);
  }
}

/** More and shorter turns, a run at a time. The value is the mean of messages in a turn. */
export function* ratesByTurnLength({ setup }: Run, workload: Workload): Generator<SplitRate> {
  for (const scale of TURN_SCALES) {
    const run = runStart(lengthened(setup, workload, scale));
    yield rateOf(run, run.ledger.session.length / turnsOf(run).starts.length, scale === 1);
  }
}

/** True if the cut splits the turn that was under way or had just ended, and not an older one. */
export const splitsLatestTurn = (run: Run, { midTurn, firstKeptAt, stored }: Compaction): boolean =>
  midTurn && turnBefore(run, firstKeptAt) === turnBefore(run, stored);
