// This file also runs inside the sandbox, as do caller.ts and all that it imports.

export interface ChatCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

/** An OpenAI chat message. */
export interface ChatMessage {
  role: "system" | "user" | "assistant" | "tool";
  content: string;
  tool_calls?: ChatCall[];
  tool_call_id?: string;
}

export interface TrimmerContext {
  window: number;
  /** The provider's count of a text, a message or a list of messages: exact for what is unchanged, else estimated. */
  countTokens(what: string | object | readonly object[]): number;
  /** Has the model summarize a text or some messages. Each call is billed, so keep the answer for later requests. */
  summarize(what: string | object | readonly object[]): string;
}

/** Is given the whole history before each request, system prompt first, and returns the chat messages to send. */
export type Trimmer = (
  messages: ChatMessage[],
  context: TrimmerContext,
) => readonly object[] | PromiseLike<readonly object[]>;

const ROLES = ["system", "developer", "user", "assistant", "tool"];
const SHOWN_CHARS = 60;

export function sketch(value: unknown): string {
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "an object";
  return (typeof value === "string" ? JSON.stringify(value) : String(value)).slice(0, SHOWN_CHARS);
}

/** A message as libraries write it, in our one spelling; or what is wrong with it. */
export function readChatMessage(raw: unknown): ChatMessage | string {
  if (typeof raw !== "object" || raw === null || Array.isArray(raw)) return `is ${sketch(raw)}, not a message`;
  const { role, content = null, tool_calls: calls, tool_call_id: answers } = raw as Record<string, unknown>;
  if (!ROLES.includes(role as string))
    return `has the role ${sketch(role)}, not one of OpenAI's: system, user, assistant or tool`;
  const parts = Array.isArray(content) ? content.map((part) => part?.text) : [content ?? ""];
  if (parts.some((part) => typeof part !== "string"))
    return "has content that is neither text nor a list of text parts";
  const message = { role: role === "developer" ? "system" : role, content: parts.join("") } as ChatMessage;
  if (role === "tool") {
    return typeof answers === "string"
      ? { ...message, tool_call_id: answers }
      : "is a tool result with no tool_call_id";
  }
  if (calls === undefined || calls === null) return message;
  const isCall = (call: Partial<ChatCall> | null): boolean =>
    typeof call?.id === "string" &&
    typeof call.function?.name === "string" &&
    typeof call.function.arguments === "string";
  if (!Array.isArray(calls) || !calls.every(isCall))
    return "has tool_calls that are not { id, function: { name, arguments } }, all text";
  return calls.length > 0 ? { ...message, tool_calls: calls } : message;
}

/** Whether a value is this message, field for field. It is asked of every message at every request. */
export function isSameMessage(raw: Partial<ChatMessage>, message: ChatMessage): boolean {
  if (raw.content !== message.content || raw.role !== message.role || raw.tool_call_id !== message.tool_call_id)
    return false;
  const [given, own] = [raw.tool_calls, message.tool_calls];
  if (!given || !own) return given === own;
  const isSameCall = ({ id, function: { name, arguments: json } }: ChatCall, index: number): boolean =>
    given[index]?.id === id && given[index].function?.name === name && given[index].function.arguments === json;
  return given.length === own.length && own.every(isSameCall);
}

/** All that a model would read of a message. */
export function wordsOf({ content, tool_calls: calls = [] }: ChatMessage): string {
  return content + calls.map((call) => call.function.name + call.function.arguments).join("");
}

/** Every summary that is written as text begins with this. */
export const SUMMARY_LABEL = "[Simulated summary: no model was called.]";

export const holdsSummary = (text: string): boolean => text.includes(SUMMARY_LABEL);
