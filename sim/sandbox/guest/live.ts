import type { OwnLive } from "../api.ts";
import type { LiveFacts, LiveQuestion } from "../protocol.ts";
import { host } from "./host.ts";

const memories: unknown[][] = [];
let version = 0;

/** A trigger may read every message at every check, which is cheap only if it stays in the sandbox. */
function remembered<Answer>(question: LiveQuestion): (index: number) => Answer {
  const memory: unknown[] = [];
  memories.push(memory);
  return (index) => {
    const answer = memory[index] ?? host("ask", question, index);
    if (index < live.count) memory[index] = answer;
    return answer as Answer;
  };
}

const live: OwnLive & { count: number } = {
  count: 0,
  get promptTokens() {
    return host("ask", "promptTokens") as number;
  },
  get promptEstimate() {
    return host("ask", "promptEstimate") as number;
  },
  role: remembered("role"),
  isTyped: remembered("isTyped"),
  isResult: remembered("isResult"),
  chars: remembered("chars"),
  tokens: remembered("tokens"),
  estimate: remembered("estimate"),
  tool: remembered("tool"),
  text: (index) => host("ask", "text", index) as string,
};

export function liveOf(facts: LiveFacts): OwnLive {
  if (facts.version !== version) for (const memory of memories) memory.length = 0;
  version = facts.version;
  live.count = facts.count;
  return live;
}
