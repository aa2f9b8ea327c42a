// Between a file's nested keys and a scenario's settings.
import { listedModel } from "../engine/provider/listed-models.ts";
import { formatCount } from "../format.ts";
import { withCode } from "../policy/spec.ts";
import { thresholdOf } from "../scenario/fitted.ts";
import { findPolicy } from "../scenario/policies.ts";
import { type Scenario, withOtherModels } from "../scenario/scenario.ts";
import { findSettings, withFix } from "../scenario/settings.ts";
import { readValue } from "../settings/read-values.ts";
import type { Applied, Lines, Values } from "./dialect.ts";

/** A place in a file: "compaction.reserved", or a list where a name may have dots of its own. */
export type Key = string | readonly string[];

/** A setting, its key, and the file's words for its values where they differ. A later row outranks an earlier one. */
export type Row = readonly [setting: string, key: Key, words?: Values];

const stepsOf = (key: Key): readonly string[] => (typeof key === "string" ? key.split(".") : key);

export const keysOf = (rows: readonly Row[]): string[] => rows.map(([, key]) => stepsOf(key).join("."));

export function valueAt(file: unknown, key: Key): unknown {
  const into = (value: unknown, step: string): unknown =>
    typeof value === "object" && value !== null && Object.hasOwn(value, step) ? Reflect.get(value, step) : undefined;
  return stepsOf(key).reduce(into, file) ?? undefined;
}

export function namesAt(file: unknown, key: Key): string[] {
  return Object.keys(valueAt(file, key) ?? {});
}

/** The part of a file that holds these values, each under the first key that its setting has. */
export function fileWith(rows: readonly Row[], values: Values): Record<string, unknown> {
  const file: Record<string, unknown> = {};
  for (const [setting, value] of Object.entries(values)) {
    const [, key, words = {}] = rows.find(([name]) => name === setting) as Row;
    const steps = stepsOf(key);
    let parent = file;
    for (const step of steps.slice(0, -1)) {
      if (!Object.hasOwn(parent, step)) Object.defineProperty(parent, step, { value: {}, enumerable: true });
      parent = parent[step] as Record<string, unknown>;
    }
    parent[steps[steps.length - 1]] = Object.keys(words).find((word) => words[word] === value) ?? value;
  }
  return file;
}

export const asJson = (values: object, note = ""): Lines => ({ values, text: JSON.stringify(values, null, 2), note });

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

/** Makes one policy the agent as it comes, sets what the file has of some rows, and says what that comes to. */
export function withRows(given: Applied, index: number, agent: string, file: object, rows: readonly Row[]): Applied {
  const { policies } = given.scenario;
  const policy = withCode(findPolicy(agent), policies[index].code);
  const fresh = { ...given.scenario, policies: policies.with(index, policy) };
  const values: Values = {};
  const taken = new Map<string, string>();
  for (const [setting, key, words] of rows) {
    const written = valueAt(file, key);
    if (written === undefined) continue;
    const name = stepsOf(key).join(".");
    const [{ param }] = findSettings({ ...fresh, policies: [policy] }, setting);
    const options = Object.fromEntries(Object.keys(words ?? {}).map((word) => [word, word]));
    const read = readValue(words ? { ...param, kind: "choice", default: "", options } : param, written, name);
    values[setting] = words ? words[String(read)] : read;
    taken.set(setting, name);
  }
  const scenario = withOtherModels(withFix(fresh, index, values));
  const threshold = thresholdOf(scenario.policies[index], scenario.model);
  const when = threshold === null ? "has no threshold" : `compacts at ${formatCount(threshold)} tokens`;
  const from = taken.size > 0 ? `Taken from the file: ${[...taken.values()].join(", ")}.` : "That is its default.";
  return { scenario, notes: [`${policy.title} ${when} on ${scenario.model.name}. ${from}`, ...given.notes] };
}
