// Changes that a user can make, each tried on their own sessions as those really went, whatever settings they had.

import { lifetimeOf } from "../../engine/provider/model.ts";
import { finishes } from "../../figures/soundness.ts";
import { formatCount } from "../../format.ts";
import type { Replay } from "../../logs/replay.ts";
import { simulate } from "../../policy/run.ts";
import { findPreset } from "../../scenario/presets.ts";
import { withLoggedModel } from "../../scenario/replay/logged-model.ts";
import { agentPolicy, following } from "../../scenario/replay/schedule.ts";
import { hasRecordedRun, replayedConversation } from "../../scenario/replay/what-if.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { setupOf } from "../../scenario/setup.ts";
import { compare } from "../comparison.ts";

const EARLY_TOKENS = 150_000;
const WORTH_COMPACTING = 60_000;
const SECONDS_TO_SUMMARIZE = 60;

const alsoWhen = (scenario: Scenario, secondTrigger: Scenario["policies"][number]["secondTrigger"]): Scenario => ({
  ...scenario,
  policies: [{ ...scenario.policies[0], secondTrigger }],
});

/**
 * Each gives the changed scenario, or `null` for a session in which it can change nothing. With `keepsSchedule`,
 * the session still compacts wherever its log did.
 */
export const TRIALS = {
  earlier: {
    action: `Compact at ${formatCount(EARLY_TOKENS)} tokens`,
    keepsSchedule: false,
    change: (scenario: Scenario, { totals }: Replay) =>
      totals.peakPromptTokens > EARLY_TOKENS
        ? alsoWhen(scenario, { type: "share", share: 1, margin: 0, ceiling: EARLY_TOKENS })
        : null,
  },
  beforeBreaks: {
    action: "Compact before a break that outlasts the cache",
    keepsSchedule: true,
    change(scenario: Scenario, { recorded: { requests } }: Replay) {
      const after = lifetimeOf(scenario.model, scenario.cache.retention) - SECONDS_TO_SUMMARIZE;
      const hasBreak = requests.some((request, index) => requests[index + 1]?.start - request.start > after);
      return hasBreak ? alsoWhen(scenario, { type: "idle", after, atLeast: WORTH_COMPACTING }) : null;
    },
  },
  longCache: {
    action: "Ask for the long cache lifetime",
    keepsSchedule: true,
    change: (scenario: Scenario): Scenario | null =>
      scenario.model.cache === "entry" && scenario.cache.retention === "short"
        ? { ...scenario, cache: { ...scenario.cache, retention: "long" } }
        : null,
  },
};
type TrialName = keyof typeof TRIALS;
export const TRIAL_NAMES = Object.keys(TRIALS) as TrialName[];

/** USD saved, which may be below zero, and the compactions added. */
export type Effects = Partial<Record<TrialName, { saving: number; compactions: number }>>;

const STANDARD = findPreset();

/** Re-reading is charged. A change that fails turns counts for nothing. */
export function effectsOn(replay: Replay): Effects {
  if (!hasRecordedRun(replay)) return {};
  const assume = { ...STANDARD.assume, rereads: true };
  const base = withLoggedModel({ ...STANDARD, assume, policies: [agentPolicy(replay)] }, replay);
  const trials = TRIAL_NAMES.flatMap((name) => {
    const changed = TRIALS[name].change(base, replay);
    return changed ? { name, changed } : [];
  });
  if (trials.length === 0) return {};
  const conversation = replayedConversation(replay, base);
  // Of the log only the trigger is taken, so that the simulator's error in a summary is on both sides.
  const run = (scenario: Scenario, keepsSchedule: boolean) => {
    const plugins = keepsSchedule ? { trigger: following(replay).trigger } : undefined;
    return simulate(setupOf(scenario, scenario.policies[0], conversation, plugins), { record: false });
  };
  const before = run(base, true);
  if (!finishes(before)) return {};
  const effects: Effects = {};
  for (const { name, changed } of trials) {
    const comparison = compare(run(changed, TRIALS[name].keepsSchedule), before);
    const [cost, compactions] = [comparison.difference("cost").mean, comparison.difference("compactions").mean];
    if (comparison.finishes) effects[name] = { saving: -cost, compactions };
  }
  return effects;
}
