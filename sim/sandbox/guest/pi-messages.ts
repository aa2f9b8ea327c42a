import type { ContentBlock, PiMessage } from "../protocol.ts";
import { stringify } from "./host.ts";

const RESULT_CHARS = 2000;
const SENT_AS_THEY_ARE = ["system", "user", "assistant", "toolResult"];
// The wording is part of Pi's format: an extension may look for it.
const SUMMARY_OPENING =
  "The conversation history before this point was compacted into the following summary:\n\n<summary>\n";

export function blocksOf({ content = [] }: PiMessage): ContentBlock[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : content;
}

const textsOf = (blocks: ContentBlock[]): string[] =>
  blocks.filter((block) => block.type === "text").map(({ text }) => text);
const callsOf = (blocks: ContentBlock[]) => blocks.filter((block) => block.type === "toolCall");

export function convertToLlm(messages: PiMessage[]): PiMessage[] {
  return messages.flatMap((message): PiMessage[] => {
    const { role, timestamp } = message;
    if (role === "custom") return [{ role: "user", content: blocksOf(message), timestamp }];
    if (role !== "compactionSummary") return SENT_AS_THEY_ARE.includes(role) ? [message] : [];
    const text = `${SUMMARY_OPENING}${message.summary}\n</summary>`;
    return [{ role: "user", content: [{ type: "text", text }], timestamp }];
  });
}

function shortened(result: string): string {
  if (result.length <= RESULT_CHARS) return result;
  const splitsPair = (result.codePointAt(RESULT_CHARS - 1) ?? 0) > 0xffff;
  const start = result.slice(0, splitsPair ? RESULT_CHARS - 1 : RESULT_CHARS);
  return `${start}\n\n[... ${result.length - RESULT_CHARS} more characters truncated]`;
}

function paragraphsOf(message: PiMessage): string[] {
  const blocks = blocksOf(message);
  const texts = textsOf(blocks);
  if (message.role !== "assistant") {
    const text = texts.join("");
    if (text && message.role === "user") return [`[User]: ${text}`];
    return text && message.role === "toolResult" ? [`[Tool result]: ${shortened(text)}`] : [];
  }
  const calls = callsOf(blocks).map((call) => {
    const fields = Object.entries(call.arguments).map(([name, value]) => `${name}=${stringify(value)}`);
    return `${call.name}(${fields.join(", ")})`;
  });
  const paragraphs = texts.length > 0 ? [`[Assistant]: ${texts.join("\n")}`] : [];
  return calls.length > 0 ? [...paragraphs, `[Assistant tool calls]: ${calls.join("; ")}`] : paragraphs;
}

export function serializeConversation(messages: PiMessage[]): string {
  return messages.flatMap(paragraphsOf).join("\n\n");
}

/** All that a model would read of a message. */
export function wholeText(message: PiMessage): string {
  if (typeof message.summary === "string") return message.summary;
  const parts = blocksOf(message).map((block) => {
    if (block.type === "toolCall") return block.name + stringify(block.arguments);
    return block.type === "thinking" ? block.thinking : block.text;
  });
  return parts.join("");
}

export function estimateTokens(message: PiMessage): number {
  return Math.ceil(wholeText(message).length / 4);
}
