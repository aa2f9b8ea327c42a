import type { Conversation } from "../conversation/conversation.ts";
import { isUser } from "../conversation/conversation.ts";
import { estimateTokens } from "../conversation/estimate.ts";
import { filler, messageText } from "../conversation/text.ts";
import type { TrimRequest } from "../policy/trimmer/caller.ts";
import { Caller } from "../policy/trimmer/caller.ts";
import type { ChatCall, ChatMessage } from "../policy/trimmer/chat.ts";
import { callOf } from "../policy/trimmer/entries.ts";
import type { Entry, Recognized } from "../policy/trimmer/history.ts";
import { sumOf } from "../sum.ts";
import type { Answer, Block, Tool, WireCall, WirePrompt } from "./protocol.ts";
import { systemOf } from "./protocol.ts";
import type { Publish } from "./safe-calls.ts";
import { callFor, fileNameOf, keyIn } from "./safe-calls.ts";

// The conversation as a program is given it, and the knowing of it again in what the program sends back.

/** The result of a call that only finds out whether a request was a step. */
export const PROBE = "probe";
const CALL_CHARS = 60;

const canonicalCall = (id: string): ChatCall => ({ id, type: "function", function: { name: "read", arguments: "{}" } });

/** Some agents send results in the order in which their tools finished. */
function inOrderOfCalls(blocks: readonly Block[]): Block[] {
  const sorted = [...blocks];
  for (const [index, { calls = [] }] of blocks.entries()) {
    const results = calls.length > 1 ? blocks.slice(index + 1, index + 1 + calls.length) : [];
    const placeOf = ({ answers }: Block): number => calls.findIndex(({ id }) => id === answers);
    if (results.every((result) => placeOf(result) >= 0))
      sorted.splice(index + 1, results.length, ...results.sort((a, b) => placeOf(a) - placeOf(b)));
  }
  return sorted;
}

const stringsIn = (value: unknown): string[] =>
  typeof value === "object" && value !== null ? Object.values(value).flatMap(stringsIn) : [String(value)];

/** Many SDKs send a result inside JSON, whose escapes a model reads through. */
function unwrapped(text: string): string {
  if (!/^["[{]/.test(text)) return text;
  try {
    return stringsIn(JSON.parse(text)).join("\n");
  } catch {
    return text;
  }
}

/** A prompt's messages as the conversation's. */
export interface Recognition {
  /** The system prompt first, if there is one. */
  found: Recognized[];
  /** By block. */
  tokens: number[];
  /** The blocks after the last that is the conversation's. */
  tail: string;
}

export class Script {
  readonly caller = new Caller(() => [], true);
  /** The user's messages that are due, and the index in the history of the last message that the program was given. */
  private readonly due: string[] = [];
  newest = 0;
  private length = 0;
  /** What the model has to say next. */
  private answer: { text: string; calls: string[] } | null = null;
  /** By the key of their file. */
  private readonly results = new Map<string, string>([[PROBE, "Go on."]]);
  /** Calls that were made together and are stored one by one. */
  private readonly alone = new Set<string>();
  /** Several messages that the program was given as one. */
  private readonly joined = new Map<string, string[]>();
  private readonly rules: string;
  /** The first turn is handed out before the engine has stored it. */
  private handedAhead = 0;

  constructor(
    conversation: Conversation,
    private readonly publish: Publish,
  ) {
    this.rules = conversation.facts.flatMap(({ message, text }) => (message === null ? text : [])).join("\n");
    this.caller.add({ afresh: true, added: [this.#systemEntry], window: 0 });
    while (isUser(conversation.kind[this.handedAhead]))
      this.due.push(messageText(conversation, this.handedAhead++).text);
  }

  /** A program has a system prompt of its own, in which the conversation's pinned rules are taken to be. */
  get #systemEntry(): Entry {
    return { message: { role: "system", content: this.rules }, chars: this.rules.length, tokens: 0, framing: 0 };
  }

  get hasTurn(): boolean {
    return this.due.length > 0;
  }

  /** The user's next words. */
  takeTurn(): string {
    const parts = this.due.splice(0);
    const text = parts.join("\n\n") || "Continue.";
    if (parts.length > 1) this.joined.set(text, parts);
    this.newest = Math.max(this.length - 1, parts.length);
    return text;
  }

  /** For words that no answer follows. */
  dropTurn(): void {
    this.due.length = 0;
  }

  resultFor(callArguments: string): string | undefined {
    return this.results.get(keyIn(callArguments) ?? "");
  }

  /** Takes in what the engine has stored since the last request. */
  add({ added, ...request }: TrimRequest): void {
    const entries = added.map((entry): Entry => {
      const { role, content, tool_call_id: id } = entry.message;
      if (role === "system") return this.#systemEntry;
      if (role === "assistant") return { ...entry, message: this.#say(entry) };
      if (role === "tool") this.results.set(String(callOf(id ?? "")), content);
      else if (this.handedAhead > 0) this.handedAhead--;
      else this.due.push(content);
      return entry;
    });
    this.caller.add({ ...request, added: entries });
    this.length += entries.length;
    if (!this.hasTurn) this.newest = this.length - 1;
  }

  /** Thinking and arguments are sent as filler of their size. Fences go, since some agents run what is in them. */
  #say({ message, chars }: Entry): ChatMessage {
    const ids = (message.tool_calls ?? []).map(({ id }) => id);
    const missing = chars - message.content.length - ids.length * CALL_CHARS;
    const text = `${message.content.replaceAll("```", "'''")}\n${filler(Math.max(0, missing))}`.trim();
    const content =
      this.answer && ids.length > 0 && message.content === "" ? "" : text || (ids.length > 0 ? "" : "Done.");
    if (this.answer) for (const id of [...this.answer.calls, ...ids]) this.alone.add(id);
    this.answer = { text: (this.answer?.text ?? "") + content, calls: [...(this.answer?.calls ?? []), ...ids] };
    return { role: "assistant", content, ...(ids.length > 0 && { tool_calls: ids.map(canonicalCall) }) };
  }

  /** The answer to the last step, with calls for the program's own tools. */
  takeAnswer(tools: readonly Tool[]): Pick<Answer, "text" | "calls"> {
    const { text, calls } = this.answer ?? { text: "Done.", calls: [] };
    this.answer = null;
    return { text, calls: calls.map((id) => this.callTo(tools, id, String(callOf(id)))) };
  }

  callTo(tools: readonly Tool[], id: string, key: string): WireCall {
    return callFor(tools, id, this.publish(fileNameOf(key), this.results.get(key) ?? ""));
  }

  recognize(prompt: WirePrompt): Recognition {
    const system = systemOf(prompt);
    const messages: ChatMessage[] = system ? [{ role: "system", content: this.rules + system }] : [];
    // A call is known by its file, whatever id the program has given it.
    const ids = new Map<string | undefined, string>();
    const blocks = inOrderOfCalls(prompt.blocks);
    const ends = blocks.map(({ role, text: content, calls = [], answers }) => {
      for (const { id, arguments: given } of calls) ids.set(id, keyIn(given) ? `call_${keyIn(given)}` : id);
      const own = calls.map(({ id }) => ids.get(id) ?? id);
      const id = ids.get(answers) ?? answers ?? "";
      if (role === "user")
        for (const part of this.joined.get(content) ?? [content]) messages.push({ role, content: part });
      else if (role === "tool") {
        if (this.alone.has(id)) messages.push({ role: "assistant", content: "", tool_calls: [canonicalCall(id)] });
        const isAsGiven = content === this.results.get(String(callOf(id)));
        messages.push({ role, content: isAsGiven ? content : unwrapped(content), tool_call_id: id });
      } else if (role === "assistant" && !this.alone.has(own[0]))
        messages.push({ role, content, ...(own.length > 0 && { tool_calls: own.map(canonicalCall) }) });
      return messages.length;
    });
    const found = this.caller.recognize(messages);
    const tokens = blocks.map(({ role, text }, index) => {
      if (role === "system" || role === "definition") return estimateTokens(text);
      return sumOf(found.slice(ends[index - 1] ?? 0, ends[index]), ({ tokens }) => tokens);
    });
    const lastOwn = found.findLastIndex(({ of }) => of !== null);
    return {
      found,
      tokens,
      tail: found
        .slice(lastOwn + 1)
        .map(({ message }) => message.content)
        .join("\n"),
    };
  }
}

/** A probe and its result are no part of the conversation. */
export function withoutProbes(prompt: WirePrompt): { prompt: WirePrompt; endsInProbe: boolean } {
  const probes = new Set<string | undefined>();
  const isProbe = ({ calls = [], answers }: Block): boolean => {
    const call = calls.find((each) => keyIn(each.arguments) === PROBE);
    if (call) probes.add(call.id);
    return !!call || (answers !== undefined && probes.has(answers));
  };
  const blocks: Block[] = [];
  let endsInProbe = false;
  for (const block of prompt.blocks) {
    const isDropped = isProbe(block);
    if (!isDropped) blocks.push(block);
    else if (block.mark && blocks.length > 0) blocks.push({ ...(blocks.pop() as Block), mark: block.mark });
    if (block.role === "assistant") endsInProbe = isDropped;
  }
  return { prompt: { ...prompt, blocks }, endsInProbe };
}
