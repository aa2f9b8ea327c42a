import { listedModel } from "../../engine/provider/listed-models.ts";
import { formatCount } from "../../format.ts";
import { choice, flag, tokens } from "../../settings/param.ts";
import { readObject, readValue } from "../../settings/read-values.ts";
import type { Configured, ReadFor, Reading } from "../dialect.ts";
import { type Dialect, thresholdsIn, usualKey, type Values } from "../dialect.ts";
import type { Row } from "../keys.ts";
import { keysOf } from "../keys.ts";
import { leastReserve, leastRoom, USUAL_KEEP, USUAL_RESERVE } from "./room.ts";

const TOKENS = tokens("Tokens", 0, "");
const WARMING = choice("", "idle", { off: "", streaming: "", idle: "" }, "");
const TURNS_ON = { "trigger.type": "reserve", "guard.onOverflow": "retry" };
const ROWS: Row[] = [["cache.retention", "env.PI_CACHE_RETENTION", (word) => (word === "long" ? word : undefined)]];

function readSettings(json: object, { model: shown, isNamed, modelKey }: ReadFor): Reading {
  const { compaction: section, defaultProvider, defaultModel, cacheWarming } = readObject(json, "settings.json");
  const compaction = readObject(section ?? {}, "compaction");
  const warming = cacheWarming === undefined ? null : readValue(WARMING, cacheWarming, "cacheWarming");

  const overrides = readObject(compaction.modelOverrides ?? {}, "compaction.modelOverrides");
  const keys = Object.keys(overrides);
  const model = typeof defaultModel === "string" ? defaultModel : shown.name;
  const isExact = typeof defaultProvider === "string" && typeof defaultModel === "string";
  const wanted = isExact ? `${defaultProvider}/${model}` : model;
  const isOnScreen = (id: string) =>
    (id === modelKey && !defaultModel) || (isNamed && listedModel(id)?.name === shown.name);
  const key = isExact
    ? keys.find((id) => id === wanted)
    : (keys.find((id) => id === model || id.endsWith(`/${model}`)) ?? keys.find(isOnScreen));
  const overridePath = `compaction.modelOverrides["${key}"]`;
  const override = key === undefined ? {} : readObject(overrides[key], overridePath);
  const read = (field: string, standard: unknown): number => {
    const path = override[field] === undefined ? "compaction" : overridePath;
    return Number(readValue(TOKENS, override[field] ?? compaction[field] ?? standard, `${path}.${field}`));
  };
  const reserve = read("reserveTokens", USUAL_RESERVE);
  const keep = read("keepRecentTokens", USUAL_KEEP);
  const enabled = readValue(flag("Enabled", true, ""), compaction.enabled ?? true, "compaction.enabled");
  const values: Values = enabled
    ? { "trigger.reserve": reserve }
    : { "trigger.type": "never", "guard.onOverflow": "fail" };
  values["cut.keep"] = keep;

  const from = key === undefined ? "" : `, with the override for ${key}`;
  const notes = [
    enabled
      ? `Pi now reserves ${formatCount(reserve)} tokens and keeps ${formatCount(keep)}${from}.`
      : "Pi's automatic compaction is now off.",
  ];
  if (warming !== null) {
    // That is Pi's default, which a log already has in its bill.
    values["cache.warming"] = warming === "idle" ? "agent" : warming;
    notes.push(`Cache warming is "${warming}".`);
  }
  if (key === undefined && keys.length > 0)
    notes.push(`No override is for ${wanted}. Choose the model first to use one of: ${keys.join(", ")}.`);
  return { rows: ROWS, values, notes };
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
  compaction: Partial<Compaction> & { enabled?: true; modelOverrides: Record<string, Compaction> };
  cacheWarming?: string;
}

/** An override under a guessed key would silently do nothing, so then the values are for every model too. */
export function piSettingsFor(changes: Values, { model, policies }: Configured, modelKey?: string): PiSettings {
  const [{ trigger, cut }] = policies;
  const key = modelKey ?? usualKey(model.name);
  const values = { reserveTokens: Number(trigger.reserve), keepRecentTokens: Number(cut.keep) };
  const compaction = {
    ...("trigger.type" in changes && { enabled: true as const }),
    ...(key ? {} : values),
    modelOverrides: { [key ?? `local/${model.name}`]: values },
  };
  return "cache.warming" in changes ? { compaction, cacheWarming: "idle" } : { compaction };
}

export const pi: Dialect = {
  agent: "pi",
  file: "~/.pi/agent/settings.json",
  marks: [...KEYS, "compaction.modelOverrides"],
  turnsOn: TURNS_ON,
  reads: [...KEYS, ...keysOf(ROWS), ...SIZES.map((name) => `compaction.modelOverrides.*.${name}`)],
  namesModel: "defaultModel",
  read: readSettings,
  // Pi shrinks the output that it asks for until it fits, so a request without room is taken, and its answer cut off.
  leastRoom: (model) => (model.overflow === "input" ? 0 : leastRoom(model)),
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
      "cache.warming": warmable === "always" ? ["agent"] : [],
    };
  },
  write(changes, scenario, { modelKey }) {
    const { name, window } = scenario.model;
    const key = modelKey ?? usualKey(name);
    const note = key
      ? `It applies to ${key} alone, and assumes a window of ${formatCount(window)}.`
      : `The first two values apply to every model. If you use others too, delete those two and put your own provider/modelId in place of local/${name}.`;
    return { values: piSettingsFor(changes, scenario, modelKey), note };
  },
};
