import { listedModel } from "../catalog/listed-models.ts";
import { findPolicy, readPolicy } from "../catalog/policies.ts";
import { formatCount } from "../format.ts";
import { withCode } from "../policy/spec/spec.ts";
import { cacheParams } from "../provider/model.ts";
import type { Scenario } from "../scenario/scenario.ts";
import { withSetting } from "../scenario/settings.ts";
import { flag, tokens } from "../settings/param.ts";
import { readObject, readValue } from "../settings/read-values.ts";
import type { Applied } from "./dialect.ts";
import { withNamedModel } from "./keys.ts";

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
