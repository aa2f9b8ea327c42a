// The many ways in which logs and settings files write a model's name.
import { MODELS } from "./catalog.ts";
import type { Model } from "./model.ts";

/** A gateway's "anthropic/", or Bedrock's "us.anthropic.". */
const PROVIDER = /^.*\/|^(?:[a-z-]+\.)*(?:anthropic|openai)\./;
/** Claude Code's "[1m]", or Bedrock's "-v1:0" and "-v1". */
const DEPLOYMENT = /\[1m\]$|(?:(?<=claude.*)-v\d|-v\d:\d)(?:\[1m\])?$/;
const DATE = /[-@](?:20\d\d-?\d\d-?\d\d|latest)$/;

/** The two keys to look a model's id up by: with its date, which a few prices depend on, and without. */
export function modelKeys(id: string): [dated: string, undated: string] {
  const dated = id.trim().toLowerCase().replace(PROVIDER, "").replace(DEPLOYMENT, "").replaceAll(".", "-");
  return [dated, dated.replace(DATE, "")];
}

const KEYS = MODELS.map(({ name }) => modelKeys(name)[0]);

/** The model that a log or a settings file means by "anthropic/claude-opus-4-5-20251101", if we have it. */
export function matchModel(id: string): Model | null {
  const keys = modelKeys(id);
  return MODELS.find((_, index) => keys.includes(KEYS[index]))?.model ?? null;
}
