import type { Values } from "../../agents/dialect.ts";
import { textOf } from "../../agents/dialect.ts";
import { type PiSettings, pi, piSettingsFor } from "../../agents/pi/settings.ts";
import type { PriceName } from "../../figures/figures.ts";
import { fitted, thresholdOf } from "../../scenario/fitted.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import type { Estimate } from "../comparison.ts";
import { type Outcome, outcomeOf } from "../sweep/report.ts";
import { keepOf, type Limits } from "./limits.ts";
import type { Trial } from "./merit.ts";
import { type Choice, type Recommendation, recommend } from "./recommend.ts";
import { fromDefaults, planSearch, type RecommendOptions } from "./search.ts";
import { changesInWords, headlineOf, linesFor, lostContext, methodOf, savingOf } from "./wording.ts";

/** Lines for an agent's own settings file. */
export interface Config {
  agent: string;
  file: string;
  text: string;
}

export interface Tried extends Outcome {
  /** In Pi's terms, for any agent: the window less the threshold, and the budget of recent work, or 0. */
  settings: { reserve: number; keep: number };
  /** The settings that differ from the present ones, as `--set` names them. */
  changes: Values;
  /** The size at which it compacts; `null` if only a rejection makes it. */
  threshold: number | null;
  breaches: string[];
}

export interface AdvisedChoice extends Tried {
  name: Choice["name"];
  /** What to set, in words. */
  summary: string;
  /** A share of the present price; `null` where either leaves work undone, which costs nothing. */
  saving: Estimate | null;
  /** Both are `null` for no change. */
  config: Config | null;
  /** Where the lines go, and what must be filled in. */
  note: string | null;
}

/** A recommendation in words and figures, for the terminal, the page and programs. */
export interface Advice {
  verdict: Recommendation["verdict"];
  /** The name of the policy that it is for. */
  agent: string;
  headline: string;
  /** What the change loses, against the present settings; `null` unless the verdict is "change". */
  lostContext: string | null;
  /** How the settings were found and checked. */
  method: string;
  limits: Limits;
  price: PriceName;
  /** The careful one first, which the fields below repeat. */
  choices: AdvisedChoice[];
  saving: Estimate | null;
  best: Tried;
  /** The present settings. */
  defaults: Tried;
  config: Config | null;
  /** For Pi, `config.text` as an object. */
  settingsJson: PiSettings | null;
  settingsNote: string | null;
}

export interface AdviceOptions extends RecommendOptions {
  /** The agent's name for the model, as "provider/modelId". */
  modelKey?: string;
}

/** Recommends settings for the agent of a scenario's first policy. */
export async function tuneScenario(scenario: Scenario, options: AdviceOptions = {}): Promise<Advice> {
  return adviceOf(await recommend(planSearch(scenario, options)), options.modelKey);
}

export function tried({ scenario, changes, breaches, comparison }: Trial): Tried {
  const { policies, model } = scenario;
  const threshold = thresholdOf(policies[0], model);
  const { window } = fitted(policies[0], model).model;
  const settings = { reserve: window - (threshold ?? window), keep: keepOf(scenario) ?? 0 };
  return { settings, changes, threshold, breaches, ...outcomeOf(comparison) };
}

/** With `usualCache`, the user's file may lack the present settings, so the lines hold all that differs from the defaults. */
export function adviceOf(found: Recommendation, modelKey?: string, usualCache?: Scenario["cache"]): Advice {
  const { verdict, search, price, best, present } = found;
  const { agent, file } = search.dialect;
  const choices = found.choices.map((choice): AdvisedChoice => {
    const lines = linesFor(found, usualCache ? fromDefaults(search, choice, usualCache) : choice, modelKey);
    return {
      name: choice.name,
      summary: changesInWords(found, choice),
      ...tried(choice),
      saving: savingOf(found, choice),
      config: lines && { agent, file, text: textOf(search.dialect, lines.values) },
      note: lines && `Merge this into ${file}. ${lines.note}`.trim(),
    };
  });
  const isChanged = verdict === "change";
  return {
    verdict,
    agent,
    headline: headlineOf(found),
    lostContext: isChanged ? lostContext(found) : null,
    method: methodOf(found),
    limits: search.limits,
    price,
    choices,
    saving: savingOf(found, best),
    best: tried(best),
    defaults: tried(present),
    config: choices[0]?.config ?? null,
    settingsJson: isChanged && search.dialect === pi ? piSettingsFor(best.changes, best.scenario, modelKey) : null,
    settingsNote: choices[0]?.note ?? null,
  };
}
