import { createRequire } from "node:module";
import { join } from "node:path";
import type { Conversation } from "../../sim/conversation/conversation.ts";
import { isResult, isUser } from "../../sim/conversation/conversation.ts";
import { messageText } from "../../sim/conversation/text.ts";
import { simulate } from "../../sim/policy/run.ts";
import type { Agent } from "./install.ts";
import { type Cuts, cutsOf, generated, setupWith } from "./ours.ts";
import { callId, type History, randomTrace, record, replay, SUMMARY_TOKENS, UNDISTURBED } from "./replay.ts";
import { tally } from "./tally.ts";

// The lead-in and a blank line, which a summary's size includes.
const SUMMARY_FRAMING_CHARS = 48;
const TRIGGER_SHARE = 0.8;

type Message = { id: string };
type MessageClass = new (fields: object) => Message;
interface LangChain {
  HumanMessage: MessageClass;
  AIMessage: MessageClass;
  ToolMessage: MessageClass;
  countTokensApproximately(messages: Message[]): number;
  summarizationMiddleware(options: object): {
    beforeModel(state: object, runtime: object): Promise<{ messages: Message[] } | undefined>;
  };
}

export type TriggerUnit = "messages" | "tokens";

function settingsOf(index: number) {
  return { keep: 1 + (index % 29), messages: 10 + (index % 53), window: 20_000 + 5000 * (index % 11) };
}

function ourRun(conversation: Conversation, index: number, unit: TriggerUnit) {
  const { keep, messages, window } = settingsOf(index);
  const trigger = unit === "messages" && { "trigger.type": "count", "trigger.messages": messages };
  return simulate(
    setupWith(conversation, { policy: "langchain", "cut.messages": keep, window, ...trigger, ...UNDISTURBED }),
  );
}

export function ourLangChainCuts(conversation: Conversation, index: number, unit: TriggerUnit): Cuts {
  return cutsOf(ourRun(conversation, index, unit));
}

function toMessage(langchain: LangChain, conversation: Conversation, message: number): Message {
  const { text, calls } = messageText(conversation, message);
  const fields = { id: String(message), content: text };
  if (isUser(conversation.kind[message])) return new langchain.HumanMessage(fields);
  if (isResult(conversation.kind[message])) {
    return new langchain.ToolMessage({ ...fields, tool_call_id: callId(message) });
  }
  const toolCalls = calls.map(({ name, arguments: json }, call) => {
    return { name, args: JSON.parse(json), id: callId(message + 1 + call), type: "tool_call" };
  });
  return new langchain.AIMessage({ ...fields, tool_calls: toolCalls });
}

function langChainHistory(langchain: LangChain, conversation: Conversation, index: number, unit: TriggerUnit): History {
  const { keep, messages, window } = settingsOf(index);
  const { beforeModel } = langchain.summarizationMiddleware({
    model: {
      profile: { maxInputTokens: window },
      invoke: async () => ({ content: "x".repeat(4 * SUMMARY_TOKENS - SUMMARY_FRAMING_CHARS) }),
    },
    trigger: unit === "messages" ? { messages } : { fraction: TRIGGER_SHARE },
    keep: { messages: keep },
    // Otherwise a long last line leaves nothing to summarize, and a fixed sentence takes the summary's place.
    trimTokensToSummarize: 1e9,
  });
  let held: Message[] = [];
  let firstKept = 0;
  return {
    add: (message) => void held.push(toMessage(langchain, conversation, message)),
    async beforeRequest() {
      const update = await beforeModel({ messages: held }, { context: {} });
      if (!update) return firstKept;
      // An order to remove everything, the summary, and then what is kept.
      held = update.messages.slice(1);
      firstKept = Number(held[1].id);
      return firstKept;
    },
  };
}

/** Our meter's reading before the last request, over LangChain's own count of the same messages. */
function countRatio(langchain: LangChain, conversation: Conversation): number {
  const settings = { policy: "langchain", window: "100M", ...UNDISTURBED };
  const last = simulate(setupWith(conversation, settings)).requests.at(-1);
  const messages = Array.from({ length: last?.at ?? 0 }, (_, message) => toMessage(langchain, conversation, message));
  return (last?.meterTokens ?? 0) / langchain.countTokensApproximately(messages);
}

export const langchain: Agent = {
  packages: { langchain: "1.6.7", "@langchain/core": "1.5.1" },
  async verify(folder, { cases, seed, record: records }) {
    const real: LangChain = createRequire(join(folder, "package.json"))("langchain");
    for (const unit of ["messages", "tokens"] as const) {
      const comparisons = [];
      for (let index = 0; index < cases; index++) {
        const conversation = randomTrace(seed, index);
        const cuts = await replay(conversation, langChainHistory(real, conversation, index, unit));
        comparisons.push({ name: `case ${index}`, real: cuts, ours: ourLangChainCuts(conversation, index, unit) });
      }
      const answers = comparisons.map((comparison) => comparison.real);
      tally(`whole runs, triggered by ${unit} (${answers.flat().length} cuts)`, comparisons);
      if (records) record(`langchain-${unit}`, seed, answers);
    }
    const ratios = Array.from({ length: cases }, (_, index) => countRatio(real, generated(seed, index)));
    ratios.sort((a, b) => a - b);
    const [least, median, most] = [0, cases >> 1, cases - 1].map((rank) => ratios[rank].toFixed(3));
    console.log(`  our count over LangChain's, on code and logs: median ${median}, from ${least} to ${most}`);
  },
};
