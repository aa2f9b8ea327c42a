import { countRuleWords, countScriptedWords, needsTokenizer } from "../conversation/generate.ts";
import type { ConversationSettings } from "../conversation/settings.ts";
import { loadTokenizer } from "../conversation/tokenizer.ts";

/** The same settings with their typed words counted, so that a worker need not carry the tokenizer. */
export async function withWordsCounted(settings: ConversationSettings): Promise<ConversationSettings> {
  if (!needsTokenizer(settings)) return settings;
  const count = await loadTokenizer();
  return {
    ...settings,
    messages: settings.messages.map((message) => ({ ...countScriptedWords(message, count), ...message })),
    rules: settings.rules?.map((rule) => ({ ...countRuleWords(rule, count), ...rule })),
  };
}
