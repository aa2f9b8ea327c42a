import { formatCount } from "../format.ts";
import { leastReserve } from "../policy/pi/room.ts";
import type { Scenario } from "../scenario/scenario.ts";
import { type Dialect, thresholdsIn, usualKey, type Values } from "./dialect.ts";
import { asJson } from "./keys.ts";
import { withPiSettings } from "./pi-settings.ts";

const SIZES = ["reserveTokens", "keepRecentTokens"];
const KEYS = [
  "defaultModel",
  "defaultProvider",
  "cacheWarming",
  ...["enabled", ...SIZES].map((name) => `compaction.${name}`),
];
const KEEP_MULTIPLES = [1, 1.5, 2, 3];
const SMALLEST_KEEP_STEP = 1000;

interface Compaction {
  reserveTokens: number;
  keepRecentTokens: number;
}

export interface PiSettings {
  compaction: Partial<Compaction> & { modelOverrides: Record<string, Compaction> };
  cacheWarming?: string;
}

/** An override under a guessed key would silently do nothing, so then the values are for every model too. */
export function piSettingsFor(changes: Values, { model, policies, cache }: Scenario, modelKey?: string): PiSettings {
  const [{ trigger, cut }] = policies;
  const key = modelKey ?? usualKey(model.name);
  const values = { reserveTokens: Number(trigger.reserve), keepRecentTokens: Number(cut.keep) };
  const compaction = { ...(key ? {} : values), modelOverrides: { [key ?? `local/${model.name}`]: values } };
  return "cache.warming" in changes ? { compaction, cacheWarming: cache.warming } : { compaction };
}

export const pi: Dialect = {
  agent: "pi",
  file: "~/.pi/agent/settings.json",
  marks: [...KEYS, "compaction.modelOverrides"],
  reads: [...KEYS, ...SIZES.map((name) => `compaction.modelOverrides.*.${name}`)],
  apply: withPiSettings,
  offers({ model }, minKeep) {
    const { window, warmable } = model;
    const least = leastReserve(model);
    const step = Math.max(minKeep, SMALLEST_KEEP_STEP);
    // Never so much that the recent work alone passes the threshold.
    const reserves = thresholdsIn(window)
      .map((size) => Math.round((window - size) / 500) * 500)
      .filter((reserve) => reserve > least && window - reserve > minKeep);
    const keeps = KEEP_MULTIPLES.map((times) => minKeep + Math.round((times - 1) * step));
    return {
      "trigger.reserve": [least, ...reserves],
      "cut.keep": keeps.filter((keep, index) => index === 0 || keep < window),
      "cache.warming": warmable === "always" ? ["idle"] : [],
    };
  },
  write(changes, scenario, modelKey) {
    const { name, window } = scenario.model;
    const key = modelKey ?? usualKey(name);
    const note = key
      ? `It applies to ${key} alone, and assumes a window of ${formatCount(window)}.`
      : `The first two values apply to every model. If you use others too, delete those two and put your own provider/modelId in place of local/${name}.`;
    return asJson(piSettingsFor(changes, scenario, modelKey), note);
  },
};
