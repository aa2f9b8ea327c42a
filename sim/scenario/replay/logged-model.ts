import { loggingOf } from "../../agents/logging.ts";
import { listedModel, modelWith } from "../../engine/provider/listed-models.ts";
import type { CacheSettings, Model } from "../../engine/provider/model.ts";
import { formatCount } from "../../format.ts";
import { impliedPrices } from "../../logs/implied-prices.ts";
import { callsOf, hasLoggedBlocks, promptOf, type Replay } from "../../logs/replay.ts";
import { onceEach } from "../../memo.ts";
import { sumOf } from "../../sum.ts";
import type { Source } from "../agent-settings.ts";
import { type Scenario, withOtherModels } from "../scenario.ts";

/** The name of a log's model that no list has. Its own id may name its owner, and a scenario goes into links. */
export const UNLISTED = "unlisted";

const COMMON_WINDOWS = [8192, 16_384, 32_768, 65_536, 131_072, 200_000, 272_000, 400_000, 1_000_000];
/** Where nothing shows that a window was ever full, a small guess would invent compactions. */
const LEAST_UNPROVEN_WINDOW = 200_000;
/** Logged hits on OpenAI's models come in these steps, whatever its guide says. */
const LOGGED_BLOCK_SIZE = 128;
const NO_PRICES = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

/** A single request proves nothing, so a provider is taken to have no cache only after several without it. */
export function hasNoCache({ recorded: { requests } }: Replay): boolean {
  return requests.length > 2 && requests.every(({ cacheRead, cacheWrite }) => cacheRead + cacheWrite === 0);
}

/** The lifetime that most of the log's cache writes asked for. */
export function loggedRetention({ recorded }: Replay): CacheSettings["retention"] {
  const longOverShort = sumOf(recorded.requests, (each) => 2 * (each.cacheWrite1h ?? 0) - each.cacheWrite);
  return longOverShort > 0 ? "long" : "short";
}

/** The window that the agent had, and whether that is a guess from the size of its prompts. */
function loggedWindow(replay: Replay): { window: number; isGuess: boolean } {
  const { contextWindow, recorded, model } = replay;
  const peak = recorded.requests.reduce((most, each) => Math.max(most, promptOf(each)), replay.totals.peakPromptTokens);
  if (contextWindow) return { window: Math.max(contextWindow, peak), isGuess: false };
  const listed = model ? listedModel(model)?.listedWindow : undefined;
  const wasFull = recorded.compactions.some(({ reason }) => reason === "threshold" || (!listed && reason !== "manual"));
  const least = Math.max(peak, wasFull && !listed ? 0 : LEAST_UNPROVEN_WINDOW);
  const guess = COMMON_WINDOWS.find((size) => size >= least) ?? peak;
  const holds = listed && listed >= peak && !(wasFull && listed > 2 * guess);
  return holds ? { window: listed, isGuess: false } : { window: guess, isGuess: true };
}

/** The model that a log ran on, with its window and cache as the log shows them; `null` if it tells nothing of one. */
export const loggedModel = onceEach((replay: Replay): Model | null => {
  const { model: id, recorded, totals } = replay;
  if (id === null && recorded.requests.length === 0) return null;
  const { window } = loggedWindow(replay);
  let model = id === null ? null : listedModel(id);
  if (!model) {
    const prices = impliedPrices(callsOf(recorded).filter((call) => call.model === id)) ?? NO_PRICES;
    model = modelWith(UNLISTED, { ...prices, window }, totals.usage.cacheWrite > 0 ? "claude" : "");
    model = { ...model, warmable: "never" };
  }
  if (window !== model.window) model = { ...model, window, limit: window, overflow: "input" };
  if (hasNoCache(replay)) model = { ...model, cache: "none" };
  if (hasLoggedBlocks(model, replay)) model = { ...model, blockSize: LOGGED_BLOCK_SIZE, cachesOutput: false };
  return loggingOf(replay)?.loggedAs?.(model, replay) ?? model;
});

/** The log's model with any figures that the user has changed, whichever model the what-if is on. */
export function ownModel(scenario: Scenario, replay: Replay): Model {
  const logged = loggedModel(replay);
  return logged && logged.name !== scenario.model.name ? logged : scenario.model;
}

/** The log's own key in Pi's `modelOverrides`, unless another model has been chosen in its place. */
export function loggedModelKey(scenario: Scenario, replay: Replay | null | undefined): string | undefined {
  const isOwn = replay && [scenario.model.name, UNLISTED].includes(ownModel(scenario, replay).name);
  return isOwn ? replay.modelKey : undefined;
}

/** How an agent's settings are read for a log, which stays on its own model. */
export const sourceOf = (scenario: Scenario, replay: Replay | null | undefined): Source => ({
  keepsModel: !!replay?.model,
  modelKey: loggedModelKey(scenario, replay),
  isSubAgent: replay?.parent !== undefined,
  version: replay?.version,
});

/** Preselects the log's model, window and cache lifetime. */
export function withLoggedModel(scenario: Scenario, replay: Replay): Scenario {
  const model = loggedModel(replay);
  if (!model) return scenario;
  return withOtherModels({ ...scenario, model, cache: { ...scenario.cache, retention: loggedRetention(replay) } });
}

/** Asks for the window while the scenario still has the guess. */
export function windowQuestion(scenario: Scenario, replay: Replay): string | null {
  const { window, isGuess } = loggedWindow(replay);
  if (!isGuess || scenario.model.window !== window || scenario.model.name !== loggedModel(replay)?.name) return null;
  return `The log does not give its window, so ${formatCount(window)} is assumed.`;
}
