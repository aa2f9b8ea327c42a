import { parse, TomlError } from "smol-toml";
import { InputError } from "../input-error.ts";
import { parseJsonWithComments } from "../logs/json.ts";
import { asText, isFields } from "../logs/values.ts";
import type { PolicySpec } from "../policy/spec.ts";
import { SLOT_NAMES } from "../policy/spec.ts";
import { meantName } from "../settings/names.ts";
import { readObject } from "../settings/read-values.ts";
import { claudeCode } from "./claude-code/settings.ts";
import { codex } from "./codex/settings.ts";
import type { Dialect } from "./dialect.ts";
import { geminiCli } from "./gemini-cli/settings.ts";
import { valueAt } from "./keys.ts";
import { opencode } from "./opencode/settings.ts";
import { pi } from "./pi/settings.ts";
import { type Unread, unreadIn } from "./unread.ts";

export const DIALECTS: readonly Dialect[] = [pi, claudeCode, codex, opencode, geminiCli];

export const dialectOf = (agent: string): Dialect | undefined => DIALECTS.find((each) => each.agent === agent);

/** Whether a file is named as agents name their settings, which may be TOML or have comments. */
export const isNamedAsSettings = (path: string): boolean =>
  /\.(toml|jsonc)$|(^|[/\\])(opencode|settings(\.local)?)\.json$/i.test(path);

const MAX_SETTINGS_SIZE = 2 * 1024 * 1024;

export function refuseLargeSettings(size: number): void {
  if (size > MAX_SETTINGS_SIZE) throw new InputError("These settings are larger than 2 MB, which is the limit.");
}

/** Reads JSON, which begins with a brace or a comment, or else Codex's TOML. */
export function parseSettings(text: string, path = ""): object {
  refuseLargeSettings(text.length);
  // An agent's own file may be empty, but then only its place tells whose it is.
  if (text.trim() === "" && !whoseSettings({}, path)) throw new InputError("This is empty, so it holds no settings.");
  if (text.trim() === "") return {};
  if (/^\s*[{/]/.test(text)) return readObject(parseJsonWithComments(text), "The settings");
  try {
    return { ...parse(text.replace(/^\uFEFF/, "")), $schema: DIALECTS.find(({ isToml }) => isToml)?.agent };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    throw new InputError(
      `This is neither JSON in braces nor valid TOML: see line ${error.line}, column ${error.column}.`,
    );
  }
}

/** OpenCode's file has an `agent` of its own. */
const OWN_FIELDS = [
  "format",
  "policies",
  "conversation",
  "extends",
  "code",
  ...SLOT_NAMES.filter((slot) => slot !== "agent"),
];

/** Whether it is a scenario, a lesson or a policy, which may be saved under any name. */
export const isOwnDocument = (file: unknown): boolean => OWN_FIELDS.some((key) => valueAt(file, key) !== undefined);

/** Only a scenario or a policy has these, though it need have none. */
const OWN_OPTIONAL = ["generator", "title", "note", "events", "otherModels", "cache", "assume", "about"];
const SHARED_FIELDS = ["model", "agent", "name", "version"];

/** Whether it has a key that is no scenario's or policy's, and none that is, even misspelt. */
function isForeign(file: object): boolean {
  const keys = Object.keys(file).filter((key) => !meantName(key, SHARED_FIELDS));
  return keys.length > 0 && !keys.some((key) => meantName(key, [...OWN_FIELDS, ...OWN_OPTIONAL]));
}

function highest(score: (dialect: Dialect) => number): Dialect | undefined {
  const scores = DIALECTS.map(score);
  const best = Math.max(...scores);
  return best > 0 ? DIALECTS[scores.indexOf(best)] : undefined;
}

/**
 * The agent whose settings these are: by their keys, or else by the folder or the name of their file, or else by
 * misspelt keys. It is "anyone" for settings that do not tell, and `undefined` for what is not settings.
 */
export function whoseSettings(file: unknown, path = ""): Dialect | "anyone" | undefined {
  if (!isFields(file)) return undefined;
  const schema = asText(valueAt(file, "$schema"));
  const declared = DIALECTS.find(({ agent }) => agent !== "pi" && schema.includes(agent));
  const byKeys = declared ?? highest(({ marks }) => marks.filter((key) => valueAt(file, key) !== undefined).length);
  if (byKeys) return byKeys;
  if (isOwnDocument(file)) return undefined;
  const byName = DIALECTS.find(({ file: own }) => {
    const [folder, name] = own.split("/").slice(-2);
    return name === "settings.json" ? path.split(/[/\\]/).includes(folder) : path.includes(name);
  });
  if (byName) return byName;
  const isTelling = ({ meant }: Unread): boolean => !!meant && !/^model(\.name)?$/.test(meant);
  const bySlips = highest(({ reads }) => unreadIn(file, reads).filter(isTelling).length);
  if (bySlips) return bySlips;
  if (valueAt(file, "compaction") !== undefined) return pi;
  return isForeign(file) ? "anyone" : undefined;
}

/** Settings that name only a model are those of the agent that `policy` is. */
export function dialectOfFile(file: object, policy: PolicySpec, path?: string): Dialect {
  const owner = whoseSettings(file, path);
  if (typeof owner === "object") return owner;
  const namesModel = valueAt(file, "model") !== undefined;
  const shown = namesModel && dialectOf(String(policy.agent.type));
  if (shown) return shown;
  throw new InputError(
    namesModel
      ? "This names a model, but nothing in it tells whose settings these are. Choose the agent as the policy first."
      : "Nothing here bears on compaction, or tells whose settings these are. With them an agent compacts as it does by default, so choose it as the policy.",
  );
}
