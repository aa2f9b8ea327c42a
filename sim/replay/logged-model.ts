import { findModel, matchModel } from "../catalog/models.ts";
import { formatCount } from "../format.ts";
import type { Replay } from "../logs/replay.ts";
import type { CacheSettings, Model } from "../provider/model.ts";
import { type Scenario, withOtherModels } from "../scenario/scenario.ts";
import { withSetting } from "../scenario/settings.ts";

/** For a model that the catalogue lacks, the nearest that it has: the same maker's cache rules. */
const STAND_INS: [RegExp, string][] = [
  [/sonnet|haiku/i, "claude-sonnet-4-5"],
  [/claude/i, "claude-opus-4-5"],
  [/gpt|codex|^o\d/i, "gpt-5.5"],
  [/gemini/i, "gemini-3.1-pro-preview"],
  [/deepseek/i, "deepseek-v4-pro"],
];
const COMMON_WINDOWS = [200_000, 400_000, 1_000_000];

function modelNearest(id: string | null): Model | null {
  const standIn = STAND_INS.find(([pattern]) => pattern.test(id ?? ""));
  return matchModel(id ?? "") ?? (standIn ? findModel(standIn[1]) : null);
}

/** An unknown model that reports cache reads and never a write is billed as OpenAI's older ones are. */
export function loggedModel({ model, totals: { usage } }: Replay): Model | null {
  return modelNearest(model) ?? (usage.cacheRead > 0 && usage.cacheWrite === 0 ? findModel("gpt-5.5") : null);
}

/** The log's own key in Pi's `modelOverrides`, unless another model has been chosen in its place. */
export function loggedModelKey({ model }: Scenario, replay: Replay | null | undefined): string | undefined {
  const own = replay && matchModel(replay.model ?? "");
  return !own || own.name === model.name ? replay?.modelKey : undefined;
}

/** A single request proves nothing, so a provider is taken to have no cache only after several without it. */
export function hasNoCache({ recorded: { requests } }: Replay): boolean {
  return requests.length > 2 && requests.every(({ cacheRead, cacheWrite }) => cacheRead + cacheWrite === 0);
}

/** The lifetime that most of the log's cache writes asked for. */
export function loggedRetention({ recorded }: Replay): CacheSettings["retention"] {
  const longOverShort = recorded.requests.reduce(
    (sum, { cacheWrite, cacheWrite1h }) => sum + 2 * (cacheWrite1h ?? 0) - cacheWrite,
    0,
  );
  return longOverShort > 0 ? "long" : "short";
}

/** Preselects the log's model, window and cache lifetime, and says what had to be guessed. */
export function withLoggedModel(scenario: Scenario, replay: Replay): { scenario: Scenario; notes: string[] } {
  const notes: string[] = [];
  const nearest = loggedModel(replay);
  let changed = nearest ? withOtherModels({ ...scenario, model: nearest }) : scenario;
  if (replay.model !== null && !matchModel(replay.model)) {
    notes.push(`There are no prices here for the log's model, so ${changed.model.name} stands in for it.`);
  }
  if (replay.recorded.requests.length > 0) changed = withSetting(changed, "cache.retention", loggedRetention(replay));
  if (hasNoCache(replay)) changed = withSetting(changed, "model.cache", "none");

  const peak = replay.totals.peakPromptTokens;
  if (replay.contextWindow) changed = withSetting(changed, "window", Math.max(replay.contextWindow, peak));
  else if (peak > changed.model.window) {
    const size = COMMON_WINDOWS.find((candidate) => candidate >= peak) ?? peak;
    changed = withSetting(changed, "window", size);
    notes.push(
      `The log does not give its window. Its prompts reach ${formatCount(peak)} tokens, so ${formatCount(size)} is assumed.`,
    );
  }
  return { scenario: changed, notes };
}

/** The model that the log was billed on: the scenario's own figures for it, or the scenario's model if it is unknown. */
export function billedModel(scenario: Scenario, id: string | null): Model {
  const nearest = modelNearest(id);
  return nearest && nearest.name !== scenario.model.name ? nearest : scenario.model;
}
