import { type Model, modelParams } from "../provider/model.ts";
import { findNamed } from "../settings/nearest.ts";
import { readObject, readText, readValues } from "../settings/read-values.ts";
import { MODEL_FILES } from "./model-files.ts";
import { modelKeys } from "./model-id.ts";

export interface ModelEntry {
  name: string;
  title: string;
  /** The day on which its figures were read. */
  asOf: string;
  source: string;
  model: Model;
}

export const MODELS: readonly ModelEntry[] = MODEL_FILES.map(({ settings, ...entry }) => ({
  ...entry,
  model: { name: entry.name, ...readValues(modelParams, settings, entry.name, { listedWindow: settings.window }) },
}));

export const findModel = (name: string, where = ""): Model => findNamed("model", name, MODELS, where).model;

const KEYS = MODELS.map(({ name }) => modelKeys(name)[0]);

/** The model that a log or a settings file means by "anthropic/claude-opus-4-5-20251101", if we have it. */
export function matchModel(id: string): Model | null {
  const keys = modelKeys(id);
  return MODELS.find((_, index) => keys.includes(KEYS[index]))?.model ?? null;
}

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
