import { generateConversation } from "../../sim/conversation/generate.ts";
import { conversationParams } from "../../sim/conversation/settings.ts";
import { defaultsOf } from "../../sim/settings/param.ts";

export const settingsWith = (changes = {}) => ({ ...defaultsOf(conversationParams), messages: [], ...changes });
export const generate = (changes = {}, countTokens = undefined) =>
  generateConversation(settingsWith(changes), countTokens);
export const indexes = (conversation, keep = (_i) => true) =>
  Array.from({ length: conversation.length }, (_, i) => i).filter(keep);
export const sum = (values) => values.reduce((total, value) => total + value, 0);
