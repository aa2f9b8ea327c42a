import { parse, TomlError } from "smol-toml";
import { claudeCode } from "../agents/claude-code/settings.ts";
import { codex } from "../agents/codex/settings.ts";
import type { Applied, Dialect } from "../agents/dialect.ts";
import { geminiCli } from "../agents/gemini-cli/settings.ts";
import { valueAt } from "../agents/keys.ts";
import { opencode } from "../agents/opencode/settings.ts";
import { pi } from "../agents/pi/settings.ts";
import { passedOver, slipsIn, type Unread, unreadIn } from "../agents/unread.ts";
import { listedModel } from "../engine/provider/listed-models.ts";
import { formatCount } from "../format.ts";
import { InputError } from "../input-error.ts";
import { parseJsonWithComments } from "../logs/read/json.ts";
import { asText } from "../logs/values.ts";
import type { PolicySpec } from "../policy/spec.ts";
import { SLOT_NAMES } from "../policy/spec.ts";
import { meantName, quote } from "../settings/names.ts";
import { readObject } from "../settings/read-values.ts";
import { findPolicy } from "./policies.ts";
import type { Scenario } from "./scenario.ts";

const DIALECTS: readonly Dialect[] = [pi, claudeCode, codex, opencode, geminiCli];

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
    // Only Codex's file is TOML, so it needs no key to tell whose it is.
    return { ...parse(text.replace(/^\uFEFF/, "")), $schema: codex.agent };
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
  if (typeof file !== "object" || file === null || Array.isArray(file)) return undefined;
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

/** Gemini CLI has other settings under `model`. */
function withoutModel(file: object): object {
  const model = valueAt(file, "model");
  return {
    ...file,
    defaultModel: undefined,
    model: typeof model === "object" ? { ...model, name: undefined } : undefined,
  };
}

export interface Source {
  path?: string;
  /** The name of the model on screen in the agent's files, where a log gives it. */
  modelKey?: string;
  /** Stays on that model, whichever the file names. */
  keepsModel?: boolean;
}

export interface Outcome extends Applied {
  /** Those of the notes that are about misspelt keys. */
  slips: string[];
}

/** The model is every policy's, so a change to it reaches past the agent whose file this is. */
function modelNotes(before: Scenario, { model, policies }: Scenario, file: object, { keepsModel }: Source): string[] {
  const everyone = policies.length > 1 ? ", for every policy" : "";
  if (model.name !== before.model.name)
    return [`The model is now ${model.name}, in place of ${before.model.name}${everyone}.`];
  if (model.listedWindow !== before.model.listedWindow)
    return [`The model now has its whole window of ${formatCount(model.window)} tokens${everyone}.`];
  const id = ["defaultModel", "model", "model.name"]
    .map((key) => valueAt(file, key))
    .find((id) => typeof id === "string");
  const isOther = id !== undefined && id !== model.name && listedModel(id)?.name !== model.name;
  return keepsModel && isOther ? [`The model stays ${model.name}, though the file names ${quote(id)}.`] : [];
}

/** Makes one of the scenario's policies what an agent's settings ask for, and says all that this changes and leaves out. */
export function withAgentSettings(given: Scenario, file: object, index: number, source: Source = {}): Outcome {
  const dialect = dialectOfFile(file, given.policies[index], source.path);
  const { scenario, notes } = dialect.apply(
    given,
    source.keepsModel ? withoutModel(file) : file,
    index,
    source.modelKey,
  );
  const unread = unreadIn(file, dialect.reads);
  return {
    scenario,
    notes: [...notes, ...modelNotes(given, scenario, file, source), ...slipsIn(unread), ...passedOver(unread)],
    slips: slipsIn(unread),
  };
}

/** Whether a value that was changed from the agent's own has gone back to it. */
function losesChanges(before: PolicySpec, after: PolicySpec): boolean {
  const original = findPolicy(after.name);
  return SLOT_NAMES.some((slot) => {
    const [usual, now] = [original[slot], after[slot]];
    return Object.entries(before[slot]).some(([name, was]) => was !== usual[name] && now[name] === usual[name]);
  });
}

/** Gives settings to their agent where it is among the policies, or else puts it in place of the one in focus. */
export function withSettingsAmong(
  scenario: Scenario,
  file: object,
  focus: number,
  source: Source = {},
): Outcome & { index: number } {
  const { policies } = scenario;
  const { agent } = dialectOfFile(file, policies[focus], source.path);
  const index = [focus, ...policies.keys()].find((each) => policies[each].name === agent) ?? focus;
  const outcome = withAgentSettings(scenario, file, index, source);
  const [before, after] = [policies[index], outcome.scenario.policies[index]];
  if (before.name !== agent)
    return { ...outcome, index, notes: [`${after.title} takes the place of ${before.title}.`, ...outcome.notes] };
  const { title } = before;
  const reset = losesChanges(before, after) ? [`Your earlier changes to ${title} are replaced.`] : [];
  return {
    ...outcome,
    index,
    scenario: { ...outcome.scenario, policies: policies.with(index, { ...after, title }) },
    notes: [...reset, ...outcome.notes],
  };
}
