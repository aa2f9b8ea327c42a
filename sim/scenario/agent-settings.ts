// Takes what an agent's own settings file asks for into a scenario.

import type { Dialect, Values, Whose } from "../agents/dialect.ts";
import { stepsOf, valueAt } from "../agents/keys.ts";
import { dialectOfFile } from "../agents/settings-file.ts";
import { passedOver, slipsIn, unreadIn } from "../agents/unread.ts";
import { listedModel } from "../engine/provider/listed-models.ts";
import { formatCount } from "../format.ts";
import type { PolicySpec } from "../policy/spec.ts";
import { SLOT_NAMES, withCode } from "../policy/spec.ts";
import { quote } from "../settings/names.ts";
import { readValue } from "../settings/read-values.ts";
import { withFix } from "./difference.ts";
import { fitted, thresholdOf } from "./fitted.ts";
import { findPolicy } from "./policies.ts";
import type { Scenario } from "./scenario.ts";
import { withOtherModels } from "./scenario.ts";
import { findSettings } from "./settings.ts";

export interface Applied {
  scenario: Scenario;
  /** What was taken from the file, and what was not. */
  notes: string[];
}

/** Takes up the model that a file names. The one on screen stays if it is that model, with whatever was set for it. */
export function withNamedModel(scenario: Scenario, id: unknown): Applied {
  if (typeof id !== "string") return { scenario, notes: [] };
  const model = listedModel(id);
  if (!model) return { scenario, notes: [`There are no figures for ${id} here: choose the model or set its window.`] };
  return {
    scenario: model.name === scenario.model.name ? scenario : withOtherModels({ ...scenario, model }),
    notes: [],
  };
}

/** Makes one policy the agent as it comes, sets what its file asks for, and says what that comes to. */
export function withDialect(
  before: Scenario,
  index: number,
  dialect: Dialect,
  file: object,
  { keepsModel, ...whose }: Source = {},
): Applied {
  const given = withNamedModel(before, keepsModel ? undefined : modelIn(dialect, file));
  const read = keepsModel ? withoutKey(file, stepsOf(dialect.namesModel)) : file;
  const reading = dialect.read(read, {
    ...whose,
    model: given.scenario.model,
    isNamed: given.notes.length === 0,
    written: valueAt(file, dialect.namesModel),
  });
  const { policies } = given.scenario;
  const policy = withCode(findPolicy(dialect.agent), policies[index].code);
  const fresh = { ...given.scenario, policies: policies.with(index, policy) };
  const values: Values = { ...reading.values };
  const taken = new Map<string, string>();
  for (const [setting, key, words] of reading.rows ?? []) {
    const found = valueAt(file, key);
    // A variable that is blank is as good as unset.
    if (found === undefined || (found === "" && stepsOf(key)[0] === "env")) continue;
    const written = typeof words === "function" ? words(found) : found;
    if (written === undefined) continue;
    const name = stepsOf(key).join(".");
    const [{ param }] = findSettings({ ...fresh, policies: [policy] }, setting);
    if (typeof words === "object") {
      const options = Object.fromEntries(Object.keys(words).map((word) => [word, word]));
      values[setting] = words[String(readValue({ ...param, kind: "choice", default: "", options }, written, name))];
    } else values[setting] = readValue(param, written, name);
    taken.set(setting, name);
  }
  const scenario = withOtherModels(withFix(fresh, index, values));
  const [whole, ...rest] = describeAgent(scenario, index, dialect, taken);
  const [own = whole, ...more] = reading.notes ?? [];
  return { scenario, notes: [own, ...given.notes, ...rest, ...more] };
}

const modelIn = (dialect: Dialect, file: object): unknown =>
  dialect.modelIn?.(file) ?? valueAt(file, dialect.namesModel);

/** Whether its user has turned an agent's compaction off. */
export function isTurnedOff({ turnsOn = {} }: Dialect, policy: PolicySpec): boolean {
  const [first] = Object.entries(turnsOn);
  return first !== undefined && valueAt(policy, first[0]) !== first[1];
}

/** When it compacts, and then each key that does not do what it says. `taken` has the key that gave each setting. */
function describeAgent(scenario: Scenario, index: number, dialect: Dialect, taken: Map<string, string>): string[] {
  const { model } = scenario;
  const policy = scenario.policies[index];
  const unheeded = dialect.unheeded?.(fitted(policy, model)) ?? {};
  const whyNot = (setting: string) => unheeded[setting];
  const heeded = [...taken].filter(([setting]) => !whyNot(setting)).map(([, key]) => key);
  const threshold = thresholdOf(policy, model);
  const when = threshold === null ? "has no threshold" : `compacts at ${formatCount(threshold)} tokens`;
  const what = isTurnedOff(dialect, policy)
    ? `${policy.title}'s automatic compaction is off.`
    : `${policy.title} ${when} on ${model.name}.`;
  const from = heeded.length > 0 ? ` Taken from the file: ${heeded.join(", ")}.` : " That is its default.";
  return [
    heeded.length === 0 && taken.size > 0 ? what : what + from,
    ...[...taken].flatMap(([setting, key]) => (whyNot(setting) ? `${key} is not followed: ${whyNot(setting)}.` : [])),
  ];
}

function withoutKey(file: object, [name, ...inner]: readonly string[]): object {
  const value = valueAt(file, [name]);
  return {
    ...file,
    [name]: inner.length > 0 && typeof value === "object" ? withoutKey(value as object, inner) : undefined,
  };
}

export interface Source extends Whose {
  path?: string;
  /** Stays on that model, whichever the file names. */
  keepsModel?: boolean;
}

export interface Outcome extends Applied {
  /** Those of the notes that are about misspelt keys. */
  slips: string[];
}

/** The model is every policy's, so a change to it reaches past the agent whose file this is. */
function modelNotes(before: Scenario, { model, policies }: Scenario, id: unknown, { keepsModel }: Source): string[] {
  const everyone = policies.length > 1 ? ", for every policy" : "";
  if (model.name !== before.model.name)
    return [`The model is now ${model.name}, in place of ${before.model.name}${everyone}.`];
  if (model.listedWindow !== before.model.listedWindow)
    return [`The model now has its whole window of ${formatCount(model.window)} tokens${everyone}.`];
  const isOther = typeof id === "string" && id !== model.name && listedModel(id)?.name !== model.name;
  return keepsModel && isOther ? [`The model stays ${model.name}, though the file names ${quote(id)}.`] : [];
}

/** Makes one of the scenario's policies what an agent's settings ask for, and says all that this changes and leaves out. */
export function withAgentSettings(given: Scenario, file: object, index: number, source: Source = {}): Outcome {
  const dialect = dialectOfFile(file, given.policies[index], source.path);
  const { scenario, notes } = withDialect(given, index, dialect, file, source);
  const unread = unreadIn(file, dialect.reads);
  return {
    scenario,
    notes: [
      ...notes,
      ...modelNotes(given, scenario, modelIn(dialect, file), source),
      ...slipsIn(unread),
      ...passedOver(unread),
    ],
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
