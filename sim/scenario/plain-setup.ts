import type { Conversation } from "../conversation/conversation.ts";
import type { Setup } from "../policy/run.ts";
import type { PolicySpec } from "../policy/spec.ts";
import { fitted } from "./fitted.ts";
import type { Scenario } from "./scenario.ts";
import { modelOf } from "./scenario.ts";

/** Enough for the built-in blocks. Code of one's own needs `setupOf`, which brings the words of the whole corpus. */
export function plainSetupOf(scenario: Scenario, given: PolicySpec, conversation: Conversation): Setup {
  const { cache, assume, events } = scenario;
  const { policy, model } = fitted(given, scenario.model);
  const findModel = (name: string) => fitted(given, modelOf(scenario, name)).model;
  return { conversation, policy, model, findModel, cache, assume, events };
}
