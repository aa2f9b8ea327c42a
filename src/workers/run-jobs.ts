import { transfer } from "comlink";
import { reversalsOf } from "../../sim/compare/reversals.ts";
import type { Conversation } from "../../sim/conversation/conversation.ts";
import { generateConversation } from "../../sim/conversation/generate.ts";
import type { ConversationSettings } from "../../sim/conversation/settings.ts";
import { simulate } from "../../sim/policy/run.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { setupOf } from "../../sim/scenario/setup.ts";

export const runJobs = {
  /** Its arrays are handed over, not copied. */
  generate(settings: ConversationSettings): Conversation {
    const conversation = generateConversation(settings);
    const arrays = [...Object.values(conversation), ...Object.values(conversation.text)].filter(ArrayBuffer.isView);
    return transfer(
      conversation,
      arrays.map(({ buffer }) => buffer),
    );
  },

  findReversals: (scenario: Scenario, conversation: Conversation): string =>
    reversalsOf(
      scenario.policies.map((policy) => simulate(setupOf(scenario, policy, conversation), { record: false })),
    ),
};
