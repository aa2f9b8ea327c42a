import { InputError } from "../input-error.ts";
import { phraseAfterPath, RESULT_KINDS, writeChange, writeCommand, writePath } from "./calls.ts";
import { Kind } from "./conversation.ts";
import { PATHS, PHRASES, Tool } from "./corpus/phrases.ts";
import { type Ring, rings } from "./corpus/rings.ts";
import { escapeForJson } from "./estimate.ts";
import type { ScriptedMessage } from "./settings.ts";
import type { CountTokens } from "./tokenizer.ts";
import type { Writer } from "./writer.ts";

const DEFAULT_SECONDS = { user: 60, assistant: 5, toolResult: 2 };
const MAX_CALLS = 1000;
/** A user message padded by more than this is a pasted log. */
const LONGEST_TYPED = { tokens: 300, chars: 1200 };

const toolOf = (result: ScriptedMessage) => Tool[result.tool ?? (result.file === undefined ? "bash" : "read")];

/** The words that a message brings itself, under the name of the field that may hold their count. */
function ownWords(message: ScriptedMessage) {
  let text = message.text ?? "";
  for (const fact of message.facts ?? []) {
    if (!text.includes(fact.text)) text += text ? `\n${fact.text}` : fact.text;
  }
  if (text && (message.tokens ?? message.chars) !== undefined && !text.endsWith("\n")) text += "\n";
  const { command, file } = message;
  const tool = toolOf(message);
  let call = "";
  if (tool === Tool.bash) call = command ? JSON.stringify({ command }) : "";
  else if (file) call = PHRASES.path + escapeForJson(file) + PHRASES[phraseAfterPath(tool)];
  return { textTokens: text, thinkingTextTokens: message.thinking ?? "", callTextTokens: call };
}

type CountField = keyof ReturnType<typeof ownWords>;

const wordsToCount = (message: ScriptedMessage) =>
  Object.entries(ownWords(message)).filter(([, words]) => words) as [CountField, string][];

export function hasUncountedWords(message: ScriptedMessage): boolean {
  return wordsToCount(message).some(([field]) => message[field] === undefined);
}

/** The message with its words counted afresh. A message whose counts are right comes back equal. */
export function countScriptedWords(message: ScriptedMessage, countTokens: CountTokens): ScriptedMessage {
  return {
    ...message,
    ...Object.fromEntries(wordsToCount(message).map(([field, words]) => [field, countTokens(words)])),
  };
}

function writeOwn(writer: Writer, message: ScriptedMessage, field: CountField): boolean {
  const words = ownWords(message)[field];
  if (words) writer.literal(words, message[field] ?? 0);
  return words !== "";
}

function writeCalls(writer: Writer, results: ScriptedMessage[]): void {
  const { chars, tokens } = writer;
  results.forEach((result, call) => {
    const tool = toolOf(result);
    const index = writer.index + 1 + call;
    const path = index % PATHS.length;
    writer.columns.tool[index] = tool;
    if (tool !== Tool.bash || result.file) writer.columns.file[index] = writer.fileNumber(result.file || PATHS[path]);
    writer.run(rings.toolName, tool);
    if (!writeOwn(writer, result, "callTextTokens")) {
      if (tool === Tool.bash) writeCommand(writer, 0, 0);
      else writePath(writer, tool, path);
    }
    writeChange(writer, tool, index, 0);
  });
  writer.endCalls(results.length, chars, tokens);
}

function resultsAfter(messages: ScriptedMessage[], index: number): ScriptedMessage[] {
  let end = index + 1;
  while (messages[end]?.role === "toolResult") end++;
  if (end > index + 1 && messages[index]?.role !== "assistant") {
    throw new InputError(
      `Message ${index + 2} is a tool result, but no assistant message comes before it to make the call.`,
    );
  }
  if (end - index - 1 > MAX_CALLS)
    throw new InputError(`Message ${index + 1} has more than 1,000 tool results, which is the limit.`);
  return messages.slice(index + 1, end);
}

function paddingFor(message: ScriptedMessage, padding: number, unit: "tokens" | "chars"): [Kind, Ring] {
  if (message.role === "assistant") return [Kind.Answer, rings.answer];
  if (message.role === "user")
    return padding > LONGEST_TYPED[unit] ? [Kind.Pasted, rings.server] : [Kind.Typed, rings.request];
  const tool = toolOf(message);
  return [RESULT_KINDS[tool], tool === Tool.bash ? rings.server : rings.code];
}

/** Every message's words must be counted already. */
export function writeScripted(writer: Writer, messages: ScriptedMessage[]): void {
  resultsAfter(messages, -1);
  messages.forEach((message, index) => {
    const results = message.role === "toolResult" ? [] : resultsAfter(messages, index);
    writeOwn(writer, message, "thinkingTextTokens");
    writer.endThinking();
    const text = ownWords(message).textTokens;
    for (const fact of message.facts ?? []) writer.fact(fact.category, fact.text, text.indexOf(fact.text));
    writeOwn(writer, message, "textTokens");

    const unit = message.tokens === undefined ? "chars" : "tokens";
    const size = message[unit];
    const calls = writer.measure(() => writeCalls(writer, results));
    const padding = (size ?? 0) - writer[unit] - calls[unit];
    const [kind, ring] = paddingFor(message, padding, unit);
    if (padding > 0) writer.exactly(ring, message.role === "toolResult" ? index : 0, unit, padding);
    else if (size === undefined && message.text === undefined && writer.chars + calls.chars === 0)
      writer.about(ring, 0, 0);
    writeCalls(writer, results);
    writer.endMessage(kind, message.seconds ?? (index === 0 ? 0 : DEFAULT_SECONDS[message.role]));
  });
}
