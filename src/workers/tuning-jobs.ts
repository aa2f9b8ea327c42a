import { proxy } from "comlink";
import { adviseOn } from "../../sim/compare/advice/own-sessions.ts";
import { standingsOf } from "../../sim/compare/optimum/optimum.ts";
import type { Sweep } from "../../sim/compare/sweep/plan.ts";
import { openSweep } from "../../sim/compare/sweep/task.ts";
import type { Conversation } from "../../sim/conversation/conversation.ts";
import { hasToolsFor, type Tools } from "../../sim/scenario/run-scenario.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { setupOf } from "../../sim/scenario/setup.ts";

const tools: Tools = {};

export const tuningJobs = {
  adviseOn,
  /** The sweep's words must be counted already: `loadTools` would put the tokenizer's megabytes in this bundle. */
  async openSweep(sweep: Sweep) {
    if (!hasToolsFor(sweep.scenario, tools)) {
      tools.simulateWithCode = await (await import("../../sim/sandbox/sandbox.ts")).loadSandbox();
    }
    return proxy(openSweep(sweep, tools));
  },

  findStandings: (scenario: Scenario, conversation: Conversation) =>
    standingsOf(setupOf(scenario, scenario.policies[0], conversation), "Your settings"),
};
