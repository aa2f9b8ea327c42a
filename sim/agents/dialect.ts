import type { Fitted } from "../scenario/fitted.ts";
import type { Scenario } from "../scenario/scenario.ts";
import type { ParamValue } from "../settings/param.ts";

/** Settings by name, such as "agent.autoCompactWindow" or "cache.retention". */
export type Values = Record<string, ParamValue>;

/** The values worth trying for each setting that an agent offers. */
export type Offers = Record<string, ParamValue[]>;

export interface Applied {
  scenario: Scenario;
  /** What was taken from the file, and what was not. */
  notes: string[];
}

export interface Lines {
  /** What `text` says. */
  values: object;
  text: string;
  /** What must be known to use them, if anything. */
  note: string;
}

/** An agent's own settings file, in and out. `modelKey` is the agent's name for the model, as "provider/id". */
export interface Dialect {
  /** The name of its policy. */
  agent: string;
  file: string;
  /** Keys, with dots, that no other agent's file has. */
  marks: string[];
  /** The keys that `apply` reads, with dots, and "*" for any name. */
  reads: string[];
  apply(scenario: Scenario, file: object, index: number, modelKey?: string): Applied;
  offers(present: Fitted, minKeep: number): Offers;
  /** `scenario` has the changes made. */
  write(changes: Values, scenario: Scenario, modelKey?: string): Lines;
}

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
