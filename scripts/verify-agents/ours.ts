import type { Conversation } from "../../sim/conversation/conversation.ts";
import { liveAt, type Run, type Setup } from "../../sim/policy/run.ts";
import type { Plugins } from "../../sim/policy/spec.ts";
import { conversationOf } from "../../sim/scenario/run-scenario.ts";
import { readScenario } from "../../sim/scenario/scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { setupOf } from "../../sim/scenario/setup.ts";

export type Settings = Record<string, string | number | boolean>;

/** Each time that messages were dropped: the answer being asked for, and the first message still sent. */
export type Cuts = [answer: number, firstKept: number][];

/** A real agent that follows a script reads nothing again, so neither does ours. */
export function setupWith(conversation: Conversation, settings: Settings, plugins?: Plugins): Setup {
  let scenario = readScenario({ assume: { rereads: false } });
  for (const [name, value] of Object.entries(settings)) scenario = withSetting(scenario, name, value);
  return setupOf(scenario, scenario.policies[0], conversation, plugins);
}

/** A conversation with real text: code, logs and prose. */
export function generated(seed: string, index: number): Conversation {
  return conversationOf(readScenario({ conversation: { seed: `${seed}-${index}`, turns: 12, cjk: 0.1 } }));
}

export function cutsOf(run: Run): Cuts {
  const cuts: Cuts = [];
  for (const request of run.requests) {
    const firstKept = run.ledger.session.source[liveAt(run, request).position(0)];
    if (firstKept > (cuts.at(-1)?.[1] ?? 0)) cuts.push([request.at, firstKept]);
  }
  return cuts;
}
