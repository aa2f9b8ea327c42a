import { sumOf } from "../sum.ts";
import type { Conversation } from "./conversation.ts";
import { PINNED_RULES } from "./corpus/phrases.ts";
import { piecesWithin, rings, runSize } from "./corpus/rings.ts";
import { countScriptedWords, hasUncountedWords, writeScripted } from "./scripted.ts";
import type { ConversationSettings, PinnedRule } from "./settings.ts";
import type { CountTokens } from "./tokenizer.ts";
import { planTurns, TurnWriter } from "./turns.ts";
import { Writer } from "./writer.ts";

export { countScriptedWords };

const USUAL_RULES = PINNED_RULES.map((text, i) => ({ text, textTokens: runSize(rings.rule.tokens, i, 1) }));

/** Whether `generateConversation` needs `countTokens`: only for typed words that do not carry their count. */
export function needsTokenizer(settings: ConversationSettings): boolean {
  return (
    settings.messages.some(hasUncountedWords) || (settings.rules ?? []).some((rule) => rule.textTokens === undefined)
  );
}

/** The rule with its line of the system prompt counted afresh. */
export function countRuleWords(rule: PinnedRule, countTokens: CountTokens): Required<PinnedRule> {
  return { ...rule, textTokens: countTokens(`${rule.text}\n`) };
}

function missingTokenizer(): never {
  throw new Error("These settings hold uncounted text: pass the function that loadTokenizer() gives.");
}

export function generateConversation(
  settings: ConversationSettings,
  countTokens: CountTokens = missingTokenizer,
): Conversation {
  const plan = planTurns(settings);
  const writer = new Writer(plan.length);
  writeSystemPrompt(writer, settings, countTokens);
  writeScripted(
    writer,
    settings.messages.map((message) =>
      hasUncountedWords(message) ? { ...countScriptedWords(message, countTokens), ...message } : message,
    ),
  );
  new TurnWriter(writer, settings).write(plan);
  return writer.finish();
}

/** Exactly `systemTokens` long, unless the scenario's own rules alone are longer. */
function writeSystemPrompt(writer: Writer, settings: ConversationSettings, countTokens: CountTokens): void {
  const { systemTokens } = settings;
  const { instructions } = rings;
  const rules = (settings.rules ?? USUAL_RULES.slice(0, piecesWithin(rings.rule.tokens, 0, systemTokens))).map(
    (rule) => ({
      text: rule.text,
      tokens: rule.textTokens ?? countRuleWords(rule, countTokens).textTokens,
    }),
  );
  const room = systemTokens - sumOf(rules, (rule) => rule.tokens);
  writer.run(instructions, 0, Math.min(instructions.length, piecesWithin(instructions.tokens, 0, room)));
  for (const { text, tokens } of rules) {
    writer.fact("constraint", text);
    writer.literal(`${text}\n`, tokens);
  }
  writer.exactly(rings.notes, 0, "tokens", systemTokens - writer.tokens);
  writer.endSystem();
}
