import type { Conversation } from "./conversation.ts";

export interface MessageText {
  text: string;
  thinking: string;
  /** `arguments` is JSON. */
  calls: { name: string; arguments: string }[];
  /** True when the words are made up to fill a size, as for a trace. */
  filler: boolean;
}

/** Where a conversation's words come from. They are made only on demand. */
export type TextSource =
  | { type: "none" }
  | { type: "stored"; system: string | null; messages: (Omit<MessageText, "filler"> | null)[] };

export function messageText(conversation: Conversation, index: number): MessageText {
  const stored = conversation.text.type === "stored" ? conversation.text.messages[index] : null;
  if (stored) return { ...stored, filler: false };
  return { text: "".padEnd(conversation.chars[index], "[filler] "), thinking: "", calls: [], filler: true };
}

export function systemText(conversation: Conversation): MessageText {
  const stored = conversation.text.type === "stored" ? conversation.text.system : null;
  return { text: stored ?? "".padEnd(conversation.system.chars, "[filler] "), thinking: "", calls: [], filler: !stored };
}
