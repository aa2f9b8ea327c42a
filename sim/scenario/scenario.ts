import { type ConversationEvent, MAX_MESSAGES } from "../conversation/conversation.ts";
import {
  type ConversationSettings,
  conversationParams,
  GENERATOR_VERSION,
  pinnedRuleSchema,
  scriptedMessageSchema,
} from "../conversation/settings.ts";
import { type Assumptions, assumptionParams } from "../engine/assumptions.ts";
import { findModel, MODELS, readModel } from "../engine/provider/catalog.ts";
import { type CacheSettings, cacheParams, type Model } from "../engine/provider/model.ts";
import { InputError } from "../input-error.ts";
import type { PolicySpec } from "../policy/spec.ts";
import { quote } from "../settings/names.ts";
import { checkVersion, readList, readObject, readText, readValues, readWith } from "../settings/read-values.ts";
import { MAX_EVENTS, readEvent } from "./events.ts";
import { POLICIES, readPolicy } from "./policies.ts";
import { withOwnTitles } from "./policy-names.ts";

const SCENARIO_FORMAT = "cutpoint-scenario";
const SCENARIO_VERSION = 2;

/** What a document of version 1 meant by leaving these out. */
const FIRST_DEFAULTS = { cache: { warming: "off" }, assume: { rereads: false, bearings: 0 } } as const;
export const MAX_POLICIES = 6;
export const MAX_TITLE_CHARS = 200;
export const MAX_NOTE_CHARS = 2000;

/** Everything that decides a picture, with every setting filled in, so that no later default can change it. */
export interface Scenario {
  format: typeof SCENARIO_FORMAT;
  version: number;
  generator: number;
  title: string;
  note: string;
  conversation: ConversationSettings;
  events: ConversationEvent[];
  policies: PolicySpec[];
  model: Model;
  /** The models that events switch to or that write summaries. */
  otherModels: Model[];
  cache: CacheSettings;
  assume: Assumptions;
}

const FIELDS: (keyof Scenario)[] = [
  "format",
  "version",
  "generator",
  "title",
  "note",
  "conversation",
  "events",
  "policies",
  "model",
  "otherModels",
  "cache",
  "assume",
];

/** Checks a scenario as people write it, where anything may be left out, and fills it in. */
export function readScenario(raw: unknown): Scenario {
  const { format, version, generator } = readObject(raw, "A scenario");
  if (format !== undefined && format !== SCENARIO_FORMAT) {
    throw new InputError(`This is not a scenario: its format is ${quote(format)}, not "${SCENARIO_FORMAT}".`);
  }
  checkVersion(version, SCENARIO_VERSION, "scenario format");
  checkVersion(generator, GENERATOR_VERSION, "conversation generator");
  const given = readObject(raw, "scenario", FIELDS);
  const usual = version === 1 ? FIRST_DEFAULTS : undefined;
  const each = <Item>(list: unknown, path: string, most: number, read: (item: unknown, path: string) => Item): Item[] =>
    readList(list ?? [], path, most).map((item, index) => read(item, `${path}[${index}]`));

  const { messages, rules } = readObject(given.conversation ?? {}, "conversation");
  const policies = each(given.policies ?? [POLICIES[0].name], "policies", MAX_POLICIES, readPolicy);
  if (policies.length === 0) throw new InputError("policies must name at least one policy.");
  const scenario = withOtherModels({
    format: SCENARIO_FORMAT,
    version: SCENARIO_VERSION,
    generator: GENERATOR_VERSION,
    title: readText(given.title ?? "", "title", MAX_TITLE_CHARS),
    note: readText(given.note ?? "", "note", MAX_NOTE_CHARS),
    conversation: {
      ...readValues(conversationParams, given.conversation, "conversation", {}, ["messages", "rules"]),
      rules:
        rules === undefined
          ? undefined
          : each(rules, "conversation.rules", 100, (item, path) => readWith(pinnedRuleSchema, item, path)),
      messages: each(messages, "conversation.messages", MAX_MESSAGES, (item, path) =>
        readWith(scriptedMessageSchema, item, path),
      ),
    },
    events: each(given.events, "events", MAX_EVENTS, readEvent),
    policies,
    model: readModel(given.model ?? MODELS[0].name, "model"),
    otherModels: each(given.otherModels, "otherModels", 100, readModel),
    cache: readValues(cacheParams, given.cache, "cache", usual?.cache),
    assume: readValues(assumptionParams, given.assume, "assume", usual?.assume),
  });
  return withOwnTitles(scenario);
}

/** The scenario's own copy of a model, where it has one. */
export function modelOf(scenario: Scenario, name: string, where = ""): Model {
  return [scenario.model, ...scenario.otherModels].find((model) => model.name === name) ?? findModel(name, where);
}

/**
 * Copies in each model that the scenario names, and only those. An unknown name is refused here, before any run, under
 * its path or what its setting is `called`.
 */
export function withOtherModels(scenario: Scenario, called?: string): Scenario {
  const named = new Map<string, string>();
  scenario.events.forEach((event, index) => {
    if (event.type === "model") named.set(event.model, `events[${index}].model`);
  });
  scenario.policies.forEach(({ summarizer }, index) => {
    if (summarizer.model) named.set(String(summarizer.model), `policies[${index}].summarizer.model`);
  });
  named.delete(scenario.model.name);
  return { ...scenario, otherModels: [...named].map(([name, where]) => modelOf(scenario, name, called ?? where)) };
}
