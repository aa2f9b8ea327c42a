// Between a file's nested keys and a scenario's settings.
import { isFields } from "../logs/values.ts";
import type { ParamValue } from "../settings/param.ts";
import type { Values } from "./dialect.ts";

/** A place in a file: "compaction.reserved", or a list where a name may have dots of its own. */
export type Key = string | readonly string[];

/** A value as the agent takes it; `undefined` if the agent passes over it. */
export type Taken = (written: unknown) => unknown;

/** A setting, its key, and the file's words for its values where they differ. A later row outranks an earlier one. */
export type Row = readonly [setting: string, key: Key, words?: Values | Taken];

/** For a variable that does one thing when it is on, and otherwise nothing. */
export const whenOn =
  (value: ParamValue): Taken =>
  (written) =>
    /^(1|true|yes|on)$/i.test(String(written).trim()) ? value : undefined;

export const stepsOf = (key: Key): readonly string[] => (typeof key === "string" ? key.split(".") : key);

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
    const [, key, given] = rows.find(([name]) => name === setting) as Row;
    const words = typeof given === "object" ? given : {};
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

/** One file with another merged into it, section by section. */
export function merged(file: object, over: object): object {
  const changed = Object.entries(over).map(([name, value]) => {
    const old = valueAt(file, [name]);
    return [name, isFields(old) && isFields(value) ? merged(old, value) : value];
  });
  return { ...file, ...Object.fromEntries(changed) };
}

/** Every value in a file, with the names that lead to it. */
export function leavesOf(file: object): [steps: string[], value: unknown][] {
  return Object.entries(file).flatMap(([name, value]): [string[], unknown][] =>
    isFields(value) ? leavesOf(value).map(([steps, leaf]) => [[name, ...steps], leaf]) : [[[name], value]],
  );
}
