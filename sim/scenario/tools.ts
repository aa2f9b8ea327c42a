import type { Conversation } from "../conversation/conversation.ts";
import { generateConversation, needsTokenizer } from "../conversation/generate.ts";
import { loadTokenizer } from "../conversation/tokenizer.ts";
import type { Replay } from "../logs/replay.ts";
import type { Run, RunOptions, Setup } from "../policy/run.ts";
import { simulate } from "../policy/run.ts";
import { hasCode } from "../policy/spec.ts";
import type { Trimmer } from "../policy/trimmer/chat.ts";
import type { Scenario } from "./scenario.ts";

/** The parts that are loaded only when a scenario needs them. With them, running it is synchronous. */
export interface Tools {
  countTokens?: (text: string) => number;
  /** Runs a setup whose policy has code of the user's own. */
  simulateWithCode?: (setup: Setup, options?: RunOptions) => Run;
  /** The user's own modules by their source, each loaded afresh for a run. A policy with that code runs outside the sandbox. */
  trimmers?: ReadonlyMap<string, () => Promise<Trimmer>>;
}

export function hasToolsFor(scenario: Scenario, tools: Tools): boolean {
  return (
    (!needsTokenizer(scenario.conversation) || !!tools.countTokens) &&
    (!needsSandbox(scenario, tools) || !!tools.simulateWithCode)
  );
}

export async function loadTools(scenario: Scenario, loaded: Tools = {}): Promise<Tools> {
  const tools = { ...loaded };
  if (needsTokenizer(scenario.conversation)) tools.countTokens ??= await loadTokenizer();
  if (needsSandbox(scenario, tools)) tools.simulateWithCode ??= await loadCodeRunner();
  return tools;
}

async function loadCodeRunner(): Promise<Tools["simulateWithCode"]> {
  const [{ loadSandbox }, { withWords }] = await Promise.all([
    import("../sandbox/sandbox.ts"),
    import("../policy/trimmer/words.ts"),
  ]);
  const run = await loadSandbox();
  return (setup, options) => run(withWords(setup), options);
}

const needsSandbox = ({ policies }: Scenario, { trimmers }: Tools): boolean =>
  policies.some((policy) => hasCode(policy) && !trimmers?.has(policy.code));

export function conversationOf(scenario: Scenario, tools: Tools = {}): Conversation {
  return generateConversation(scenario.conversation, tools.countTokens);
}

export function runSetup(setup: Setup, tools: Tools = {}, options?: RunOptions): Run {
  return (hasCode(setup.policy) && tools.simulateWithCode ? tools.simulateWithCode : simulate)(setup, options);
}

export const isTextless = ({ conversation }: Replay): boolean => conversation.text.type === "none";

/** For whoever sends or runs a trace; `null` if no policy has code, since nothing else reads text. */
export const traceCaveat = ({ policies }: Scenario): string | null =>
  policies.some(hasCode)
    ? 'A trace has "[filler]" in place of all text, so code that reads text can give another result than on the log.'
    : null;
