import type { Model } from "../engine/provider/model.ts";
import { defineBlock } from "../policy/block.ts";
import type { ParamValue } from "../settings/param.ts";

/** What an agent makes of a model and of its own settings. */
export interface Fitting {
  /** The window that it believes the model has. */
  window: number;
  /** A size that it knows the provider to take. A listed window may be smaller, to stay under a price tier. */
  accepted?: number;
  /** Its own instructions and tools in an empty project, at four characters a token. */
  systemTokens: number;
  /** What it asks the provider to keep free for an answer, where that differs from the model's setting. */
  requestedOutput?: number;
  /** Settings of its other blocks, such as "trigger.ceiling". One that the chosen block lacks is passed over. */
  changes: Record<string, ParamValue>;
}

/** What a user has set by hand outranks what the agent would choose for the model. */
export interface Untouched {
  window: boolean;
  trigger: boolean;
}

export type Fit = (model: Model, untouched: Untouched) => Fitting;

/** The value of the first pattern that a model's name matches. */
export function byModel<Value>(name: string, table: readonly (readonly [RegExp, Value])[]): Value | undefined {
  return table.find(([pattern]) => pattern.test(name))?.[1];
}

export const noAgent = defineBlock({
  type: "none",
  title: "None",
  about: "The blocks apply as they are set, on every model.",
  params: {},
  create: (): Fit | null => null,
});
