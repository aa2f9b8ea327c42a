import { conversationParams } from "../conversation/settings.ts";
import { assumptionParams } from "../engine/assumptions.ts";
import { findModel, MODELS } from "../engine/provider/catalog.ts";
import { cacheParams, modelParams } from "../engine/provider/model.ts";
import { onceEach } from "../memo.ts";
import type { PolicySpec } from "../policy/spec.ts";
import { SLOT_NAMES, type SlotName, withCode } from "../policy/spec.ts";
import { unknownName } from "../settings/names.ts";
import { choice, type Param, type Params, type ParamValue } from "../settings/param.ts";
import { readValue } from "../settings/read-values.ts";
import { findBlock, findPolicy, POLICIES, readBlock, SLOTS } from "./policies.ts";
import { withOwnTitles } from "./policy-names.ts";
import { type Scenario, withOtherModels } from "./scenario.ts";

/** One setting of a scenario. Controls, `--set` and sweeps all go through these. */
export interface Setting {
  /** Such as "conversation.turns", "model.limit" or "policies.0.cut.keep". */
  path: string;
  param: Param;
  value: ParamValue;
  /** Takes a value that `param` has accepted. Any mistake that remains names the setting as it is `called`. */
  apply(scenario: Scenario, value: ParamValue, called?: string): Scenario;
}

const GROUPS = { conversation: conversationParams, model: modelParams, cache: cacheParams, assume: assumptionParams };

/** Short names. "policy." stands for every policy that has the setting. */
export const SHORT_NAMES: Record<string, readonly string[]> = {
  seed: ["conversation.seed"],
  turns: ["conversation.turns"],
  reserve: ["policy.trigger.reserve", "policy.secondTrigger.reserve"],
  keep: ["policy.cut.keep"],
  "summary-tokens": ["assume.summaryTokens"],
  rereads: ["assume.rereads"],
};

const titles = (entries: readonly { name: string; title: string }[]): Record<string, string> =>
  Object.fromEntries(entries.map(({ name, title }) => [name, title]));

/** Every setting that the scenario has, given the blocks that its policies use. */
export const settingsOf = onceEach((scenario: Scenario): Setting[] => settingsIn(scenario, () => true));

/** Whether the settings of a group or a slot are wanted. Most callers are after one setting of some hundreds. */
type IsWanted = (part: string) => boolean;

function settingsIn(scenario: Scenario, isWanted: IsWanted): Setting[] {
  const { model } = scenario;
  const models = { [model.name]: model.name, ...titles(MODELS) };
  return [
    {
      path: "model",
      param: choice("Model", MODELS[0].name, models, "Sets the window, the prices and the cache rules.", {
        basic: true,
      }),
      value: model.name,
      apply: (old, name) =>
        name === old.model.name ? old : withOtherModels({ ...old, model: findModel(String(name)) }),
    },
    {
      path: "window",
      param: { ...modelParams.window, help: "The agent's window and the provider's input limit, both." },
      value: model.window,
      apply: (old, size) => ({
        ...old,
        model: { ...old.model, window: Number(size), listedWindow: 0, limit: Number(size), overflow: "input" },
      }),
    },
    ...(Object.keys(GROUPS) as (keyof typeof GROUPS)[])
      .filter(isWanted)
      .flatMap((group) => groupSettings(scenario, group)),
    ...scenario.policies.flatMap((policy, index) => policySettings(policy, index, isWanted)),
  ];
}

function groupSettings(scenario: Scenario, group: keyof typeof GROUPS): Setting[] {
  const values: Record<string, unknown> = scenario[group];
  return Object.entries(GROUPS[group] as Params).map(([name, param]) => ({
    path: `${group}.${name}`,
    // The "window" setting stands in for the agent's window among the basic controls.
    param: param === modelParams.window ? { ...param, label: "Agent's window", basic: false } : param,
    value: values[name] as ParamValue,
    apply: (old, value) => ({ ...old, [group]: { ...old[group], [name]: value } }),
  }));
}

function policySettings(policy: PolicySpec, index: number, isWanted: IsWanted): Setting[] {
  const change = (old: Scenario, changes: Partial<PolicySpec>, called?: string): Scenario => {
    const policies = old.policies.with(index, { ...old.policies[index], ...changes });
    return withOwnTitles(withOtherModels({ ...old, policies }, called), old);
  };
  const slotSettings = (slot: SlotName): Setting[] => {
    const { label, blocks, standard } = SLOTS[slot];
    const block = findBlock(slot, policy[slot].type);
    const path = `policies.${index}.${slot}`;
    const options = Object.fromEntries(blocks.map(({ type, title }) => [type, title]));
    const type: Setting = {
      path: `${path}.type`,
      param: choice(label, standard.type, options, block.about),
      value: block.type,
      // A setting that both blocks declare alike, such as the tokens kept, carries over.
      apply(old, value) {
        const { params } = findBlock(slot, String(value));
        const shared = Object.entries(old.policies[index][slot]).filter(
          ([name]) => name in params && params[name] === block.params[name],
        );
        return change(old, { [slot]: readBlock(slot, { ...Object.fromEntries(shared), type: value }, path) });
      },
    };
    const own = Object.entries(block.params).map(
      ([name, param]): Setting => ({
        path: `${path}.${name}`,
        param,
        value: policy[slot][name],
        apply: (old, value, called) => change(old, { [slot]: { ...old.policies[index][slot], [name]: value } }, called),
      }),
    );
    return blocks.length > 1 ? [type, ...own] : own;
  };
  const preset: Setting = {
    path: `policies.${index}`,
    param: choice(
      "Policy",
      POLICIES[0].name,
      { [policy.name]: policy.title, ...titles(POLICIES) },
      "An agent, or an idea to start from.",
      { basic: true },
    ),
    value: policy.name,
    apply: (old, name) =>
      name === policy.name ? old : change(old, withCode(findPolicy(String(name)), old.policies[index].code)),
  };
  return [preset, ...SLOT_NAMES.filter(isWanted).flatMap(slotSettings)];
}

const forEveryPolicy = (path: string): string => path.replace(/^policies\.\d+/, "policy");

/** The settings that a name stands for: none if it is a short name that no policy here has. */
export function findSettings(scenario: Scenario, name: string): Setting[] {
  const isShort = Object.hasOwn(SHORT_NAMES, name);
  const paths = isShort ? SHORT_NAMES[name] : [name, `policy.${name}`];
  const parts = paths.flatMap((path) => path.split("."));
  const found = settingsIn(scenario, (part) => parts.includes(part)).filter(
    ({ path }) => paths.includes(path) || paths.includes(forEveryPolicy(path)),
  );
  if (found.length > 0 || isShort) return found;
  throw unknownName("setting", name, [
    ...Object.keys(SHORT_NAMES),
    ...new Set(settingsOf(scenario).map(({ path }) => forEveryPolicy(path))),
  ]);
}

/** A copy of the scenario with one setting changed. The value may be text, as in "20k". */
export function withSetting(scenario: Scenario, name: string, value: unknown): Scenario {
  return findSettings(scenario, name).reduce(
    (changed, setting) => setting.apply(changed, readValue(setting.param, value, name)),
    scenario,
  );
}

/** The same for a control, which is known by its label. */
export function withControl(scenario: Scenario, name: string, value: unknown): Scenario {
  return findSettings(scenario, name).reduce(
    (changed, { param, apply }) => apply(changed, readValue(param, value, param.label), param.label),
    scenario,
  );
}
