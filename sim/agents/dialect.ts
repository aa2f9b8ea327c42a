import { stringify } from "smol-toml";
import type { CacheSettings, Model } from "../engine/provider/model.ts";
import type { PolicySpec } from "../policy/spec.ts";
import type { ParamValue } from "../settings/param.ts";
import type { Row } from "./keys.ts";

/** Settings by name, such as "agent.autoCompactWindow" or "cache.retention". */
export type Values = Record<string, ParamValue>;

/** The values worth trying for each setting that an agent offers. */
export type Offers = Record<string, ParamValue[]>;

/** What a log says of the session that a file is read or written for. */
export interface Whose {
  /** The agent's name for the model, as "provider/id". */
  modelKey?: string;
  isSubAgent?: boolean;
  version?: number;
}

export interface ReadFor extends Whose {
  model: Model;
  /** False if the file names a model that is not known here, so that `model` is another. */
  isNamed: boolean;
  /** The model as the file writes it. Where a log or an option decides the model, the file comes without that key. */
  written: unknown;
}

export interface WriteFor extends Whose {
  /** The file that the lines will be merged into, where that is known. */
  file?: object;
  /** Other models are in use too, which should be left as they are if the file allows it. */
  hasOtherModels?: boolean;
}

/** What a file asks of its agent as that comes. */
export interface Reading {
  /** Where the file may have a setting's value as it is. */
  rows?: readonly Row[];
  /** Settings that follow from the file in another way. */
  values?: Values;
  /** What was taken from it, first as a whole. Left out, its rows are listed. */
  notes?: string[];
}

/** The parts of a scenario that an agent's file speaks of. Its first policy is the agent. */
export interface Configured {
  model: Model;
  policies: readonly PolicySpec[];
  cache: CacheSettings;
}

export interface Lines {
  values: object;
  /** What must be known to use them, if anything. */
  note: string;
}

/** An agent's own settings file, in and out. */
export interface Dialect {
  /** The name of its policy. */
  agent: string;
  file: string;
  /** Keys, with dots, that no other agent's file has. */
  marks: string[];
  /** The keys that `read` reads, with dots, and "*" for any name. The shell may give those under "env". */
  reads: string[];
  /** The key that names the model. */
  namesModel: string;
  /** For an agent that has other ways to name it. */
  modelIn?(file: object): unknown;
  /** What turns compaction on. It is off while the first of these is otherwise. */
  turnsOn?: Values;
  /** Only one agent's file is TOML, so that needs no key to tell whose it is. */
  isToml?: true;
  read(file: object, readFor: ReadFor): Reading;
  /** By setting: why the value that the file gives it does not do what it says. */
  unheeded?(running: { policy: PolicySpec; model: Model }): Record<string, string | false>;
  offers(present: { policy: PolicySpec; model: Model }, minKeep: number): Offers;
  /** The tokens that a request must leave free to be of use, where the agent would send it with fewer. */
  leastRoom?(model: Model): number;
  /** `scenario` has the changes made. */
  write(changes: Values, scenario: Configured, writeFor: WriteFor): Lines;
}

/** A file's values as the agent wants them written. */
export const textOf = ({ isToml }: Dialect, values: object): string =>
  isToml ? stringify(values).trim() : JSON.stringify(values, null, 2);

// As percentages of the window. On a large window the best lie low.
const THRESHOLDS = [4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80, 85, 90];

/** Round sizes at which to try compacting, largest first. */
export function thresholdsIn(window: number): number[] {
  const unit = window < 100_000 ? 500 : window < 400_000 ? 1000 : 10_000;
  return [...new Set(THRESHOLDS.map((percent) => Math.round((window * percent) / 100 / unit) * unit))].reverse();
}

const PROVIDERS: Record<string, string> = {
  claude: "anthropic",
  gpt: "openai",
  gemini: "google",
  deepseek: "deepseek",
};

/** The key of a model that its maker serves. Only its owner knows the key of any other. */
export function usualKey(name: string): string | undefined {
  const [family] = name.split("-");
  return Object.hasOwn(PROVIDERS, family) ? `${PROVIDERS[family]}/${name}` : undefined;
}
