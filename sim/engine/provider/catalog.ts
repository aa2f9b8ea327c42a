import claudeHaiku55 from "../../../presets/models/claude-haiku-5-5.json" with { type: "json" };
import claudeOpus45 from "../../../presets/models/claude-opus-4-5.json" with { type: "json" };
import claudeOpus55 from "../../../presets/models/claude-opus-5-5.json" with { type: "json" };
import claudeSonnet45 from "../../../presets/models/claude-sonnet-4-5.json" with { type: "json" };
import claudeSonnet55 from "../../../presets/models/claude-sonnet-5-5.json" with { type: "json" };
import deepseekV4Pro from "../../../presets/models/deepseek-v4-pro.json" with { type: "json" };
import gemini31ProPreview from "../../../presets/models/gemini-3.1-pro-preview.json" with { type: "json" };
import gemini4Argon from "../../../presets/models/gemini-4-argon.json" with { type: "json" };
import gpt55 from "../../../presets/models/gpt-5.5.json" with { type: "json" };
import gpt62Sol from "../../../presets/models/gpt-6.2-sol.json" with { type: "json" };
import local32k from "../../../presets/models/local-32k.json" with { type: "json" };
import { findNamed } from "../../settings/names.ts";
import { readObject, readText, readValues } from "../../settings/read-values.ts";
import { type Model, modelParams } from "./model.ts";

/** In the order listed; the first is the default. */
const MODEL_FILES = [
  claudeOpus45,
  claudeOpus55,
  claudeSonnet55,
  claudeHaiku55,
  claudeSonnet45,
  gpt62Sol,
  gpt55,
  gemini4Argon,
  gemini31ProPreview,
  deepseekV4Pro,
  local32k,
];

export interface ModelEntry {
  name: string;
  title: string;
  /** The day on which its figures were read. */
  asOf: string;
  model: Model;
}

export const MODELS: readonly ModelEntry[] = MODEL_FILES.map(({ settings, ...entry }) => ({
  ...entry,
  model: { name: entry.name, ...readValues(modelParams, settings, entry.name, { listedWindow: settings.window }) },
}));

export const findModel = (name: string, where = ""): Model => findNamed("model", name, MODELS, where).model;

/** A model's name, or an object with its name and the settings that differ. A new name needs a `window`. */
export function readModel(raw: unknown, path: string): Model {
  if (typeof raw === "string") return findModel(raw, path);
  const given = readObject(raw, path);
  const name = readText(given.name ?? MODELS[0].name, `${path}.name`, 100);
  const isOwn = given.window !== undefined && !MODELS.some((entry) => entry.name === name);
  const base = isOwn ? {} : findModel(name, `${path}.name`);
  // A window given alone is the provider's limit too, as with --window.
  const limit =
    given.window !== undefined && given.limit === undefined
      ? { limit: given.window, overflow: given.overflow ?? "input" }
      : {};
  return { name, ...readValues(modelParams, { ...given, ...limit }, path, base, ["name"]) };
}
