import { listedModel } from "../../engine/provider/listed-models.ts";
import { cacheParams } from "../../engine/provider/model.ts";
import { formatCount } from "../../format.ts";
import { withCode } from "../../policy/spec.ts";
import { findPolicy, readPolicy } from "../../scenario/policies.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { withSetting } from "../../scenario/settings.ts";
import { flag, tokens } from "../../settings/param.ts";
import { readObject, readValue } from "../../settings/read-values.ts";
import type { Applied } from "../dialect.ts";
import { type Dialect, thresholdsIn, usualKey, type Values } from "../dialect.ts";
import { asJson, withNamedModel } from "../keys.ts";
import { leastReserve } from "./room.ts";

const TOKENS = tokens("Tokens", 0, "");

/** Makes one of the scenario's policies what a Pi `settings.json` asks for, and says what was taken from it. */
export function withPiSettings(scenario: Scenario, json: object, index = 0, modelKey?: string): Applied {
  const { compaction: section, defaultProvider, defaultModel, cacheWarming } = readObject(json, "settings.json");
  const compaction = readObject(section ?? {}, "compaction");
  const { scenario: named, notes } = withNamedModel(scenario, defaultModel);
  let changed = named;
  if (cacheWarming !== undefined) {
    changed = withSetting(changed, "cache.warming", readValue(cacheParams.warming, cacheWarming, "cacheWarming"));
  }

  const overrides = readObject(compaction.modelOverrides ?? {}, "compaction.modelOverrides");
  const keys = Object.keys(overrides);
  const model = typeof defaultModel === "string" ? defaultModel : changed.model.name;
  const isExact = typeof defaultProvider === "string" && typeof defaultModel === "string";
  const wanted = isExact ? `${defaultProvider}/${model}` : model;
  const isOnScreen = (id: string) =>
    (id === modelKey && !defaultModel) || (notes.length === 0 && listedModel(id)?.name === changed.model.name);
  const key = isExact
    ? keys.find((id) => id === wanted)
    : (keys.find((id) => id === model || id.endsWith(`/${model}`)) ?? keys.find(isOnScreen));
  const overridePath = `compaction.modelOverrides["${key}"]`;
  const override = key === undefined ? {} : readObject(overrides[key], overridePath);
  const read = (field: string, standard: unknown): number => {
    const path = override[field] === undefined ? "compaction" : overridePath;
    return Number(readValue(TOKENS, override[field] ?? compaction[field] ?? standard, `${path}.${field}`));
  };
  const pi = findPolicy("pi");
  const reserve = read("reserveTokens", pi.trigger.reserve);
  const keep = read("keepRecentTokens", pi.cut.keep);
  const enabled = readValue(flag("Enabled", true, ""), compaction.enabled ?? true, "compaction.enabled");
  const automatic = enabled ? { trigger: { reserve } } : { trigger: "never", guard: { onOverflow: "fail" } };
  const { code } = changed.policies[index];
  const policy = withCode(readPolicy({ extends: "pi", cut: { keep }, ...automatic }, "compaction"), code);

  const from = key === undefined ? "" : `, with the override for ${key}`;
  notes.unshift(
    enabled
      ? `Pi now reserves ${formatCount(reserve)} tokens and keeps ${formatCount(keep)}${from}.`
      : "Pi's automatic compaction is now off.",
  );
  if (cacheWarming !== undefined) notes.push(`Cache warming is "${changed.cache.warming}".`);
  if (key === undefined && keys.length > 0)
    notes.push(`No override is for ${wanted}. Choose the model first to use one of: ${keys.join(", ")}.`);
  return { scenario: { ...changed, policies: changed.policies.with(index, policy) }, notes };
}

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
