import type { Conversation } from "../conversation/conversation.ts";
import type { Setup } from "../policy/run.ts";
import type { Plugins, PolicySpec } from "../policy/spec.ts";
import { WORDS } from "../policy/trimmer/words.ts";
import { plainSetupOf } from "./plain-setup.ts";
import type { Scenario } from "./scenario.ts";

export function setupOf(scenario: Scenario, given: PolicySpec, conversation: Conversation, plugins?: Plugins): Setup {
  return Object.assign(plainSetupOf(scenario, given, conversation), { plugins, words: WORDS });
}
