import type { LogMessage } from "../log.ts";
import { type MessageMaker, plainText } from "../messages.ts";
import { asFields, asText, type Fields } from "../values.ts";

// OpenAI's Responses API spreads one answer over several items. Codex logs them as they are.

export function isAnswerItem(item: Fields): boolean {
  return item.role === "assistant" || item.type === "reasoning" || asText(item.type).endsWith("_call");
}

export function isOutputItem(item: Fields): boolean {
  return asText(item.type).endsWith("_output");
}

export function addAnswerItem(maker: MessageMaker, answer: LogMessage, item: Fields): void {
  if (item.role === "assistant") maker.addContent(answer, item.content);
  else if (item.type === "reasoning") maker.addThinking(answer, plainText(item.content) || plainText(item.summary));
  else {
    const name = asText(item.name) || asText(item.type).replace(/_call$/, "");
    maker.addCall(answer, item.call_id ?? item.id, name, item.arguments ?? item.input ?? item.action);
  }
}

export function readOutputItem(maker: MessageMaker, item: Fields, time: number | null): LogMessage {
  return maker.result(time, item.call_id, asFields(item.output).content ?? item.output);
}
