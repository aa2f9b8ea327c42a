import type { Fit, Fitting } from "../agents/fitting.ts";
import type { Model } from "../engine/provider/model.ts";
import { blockOfType } from "../policy/block.ts";
import type { SlotName } from "../policy/spec.ts";
import { createBlocks, type PolicySpec } from "../policy/spec.ts";
import { findPolicy, readBlock, SLOTS } from "./policies.ts";

export interface Fitted {
  policy: PolicySpec;
  model: Model;
}

/** Runs are told apart by the identity of their parts, so the same pair must give the same objects. */
const known = new WeakMap<PolicySpec, WeakMap<Model, Fitted>>();

/** A policy and a model as they run together: with the agent's own settings, and its own figures for that model. */
export function fitted(policy: PolicySpec, model: Model): Fitted {
  const found = known.get(policy)?.get(model);
  if (found) return found;
  const agent = policy.agent;
  const fitTo = blockOfType(SLOTS.agent.blocks, agent.type).create(agent);
  if (!fitTo) return { policy, model };
  const pair = fitTogether(fitTo, policy, model);
  known.set(policy, (known.get(policy) ?? new WeakMap<Model, Fitted>()).set(model, pair));
  return pair;
}

/** The size at which a policy compacts on a model; `null` if no size makes it. */
export function thresholdOf(given: PolicySpec, on: Model): number | null {
  const { policy, model } = fitted(given, on);
  return createBlocks(policy).trigger.threshold?.(model.window) ?? null;
}

function fitTogether(fitTo: Fit, policy: PolicySpec, model: Model): Fitted {
  const usualTrigger = findPolicy(policy.agent.type).trigger;
  const {
    window,
    accepted = 0,
    systemTokens,
    requestedOutput = model.requestedOutput,
    changes,
  } = fitTo(model, {
    window: model.window === model.listedWindow,
    trigger: Object.entries(usualTrigger).every(([name, value]) => policy.trigger[name] === value),
  });
  const limit = model.limit === model.window ? Math.max(model.limit, accepted) : model.limit;
  return {
    policy: withChanges(policy, changes),
    model: { ...model, window, limit, requestedOutput, leastSystem: systemTokens },
  };
}

function withChanges(policy: PolicySpec, changes: Fitting["changes"]): PolicySpec {
  const changed = { ...policy };
  for (const [path, value] of Object.entries(changes)) {
    const [slot, name] = path.split(".") as [SlotName, string];
    const block = changed[slot];
    if (name === "type") changed[slot] = readBlock(slot, value, path, block);
    else if (name in block) changed[slot] = { ...block, [name]: value };
  }
  return changed;
}
