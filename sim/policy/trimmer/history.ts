import { estimateTokens, estimateTokensOfChars, FRAMING_TOKENS, shortenedTokens } from "../../conversation/estimate.ts";
import { sumOf } from "../../sum.ts";
import {
  type ChatMessage,
  holdsSummary,
  isSameMessage,
  readChatMessage,
  type TrimmerContext,
  wordsOf,
} from "./chat.ts";

/** A message with its sizes, which take in thinking that the message does not show. */
export interface Counted {
  message: ChatMessage;
  chars: number;
  tokens: number;
}

/** `framing` is the part of `tokens` that stays however short the message is cut. */
export type Entry = Counted & { framing: number };

/** A message that came back. `of` is its original's index in the history, or `null` if it has none. */
export type Recognized = Counted & {
  of: number | null;
  isChanged: boolean;
  /** The ids that it came back with, where those are not its own. To a cache they are part of it. */
  renamed?: string;
  isSummary?: boolean;
};

/** Has a model summarize a text of so many tokens. */
export type Summarize = (text: string, tokens: number) => { text: string; tokens: number };

/** Survives `{ ...message }`, and is seen by nothing else. */
const INDEX = Symbol("index");
type Marked = ChatMessage & { [INDEX]?: number };
const ALIKE_CHARS = 24;
/** An older one that is still sent is counted by estimate. */
const MOST_SUMMARIES = 50;

/** Whether a text looks like the other, shortened or wrapped. */
function areAlike(text: string, original: string): boolean {
  if (Math.min(text.length, original.length) < ALIKE_CHARS) return false;
  return (
    text.includes(original) ||
    original.startsWith(text.slice(0, ALIKE_CHARS)) ||
    original.endsWith(text.slice(-ALIKE_CHARS))
  );
}

function copyOf({ role, content, tool_calls: calls, tool_call_id: answers }: ChatMessage, index: number): Marked {
  if (answers !== undefined) return { role, content, tool_call_id: answers, [INDEX]: index };
  if (!calls) return { role, content, [INDEX]: index };
  return {
    role,
    content,
    tool_calls: calls.map((call) => ({ ...call, function: { ...call.function } })),
    [INDEX]: index,
  };
}

function frozen<Value>(value: Value): Value {
  if (typeof value === "object") Object.values(Object.freeze(value) as object).forEach(frozen);
  return value;
}

/** The messages that a trimmer is given, and the knowing of them again when they come back. The first is the system prompt. */
export class History {
  private readonly messages: Marked[] = [];
  private readonly entries: (Entry & Recognized)[] = [];
  /** By index: the last change that came back, which usually comes back at every request. */
  private readonly changes: Recognized[] = [];
  private readonly byCall = new Map<string, number>();
  private readonly byResult = new Map<string | undefined, number>();
  private readonly byContent = new Map<string, number[]>();

  /** Within one answer: the history's id for each call that came back under another. */
  private readonly ownIds = new Map<string, string>();

  /** `lendsFrozen` spares copying every message at every request, and makes a trimmer that changes one in place throw. */
  constructor(
    private readonly lendsFrozen: boolean,
    /** What the model has written, newest last. */
    private readonly summaries: { text: string; tokens: number }[],
  ) {}

  add(entry: Entry): void {
    const index = this.entries.length;
    const message = frozen(copyOf(entry.message, index));
    this.messages.push(message);
    this.entries.push({ ...entry, message, of: index, isChanged: false });
    for (const { id } of message.tool_calls ?? []) this.byCall.set(id, index);
    if (message.role === "tool") this.byResult.set(message.tool_call_id, index);
    const alike = this.byContent.get(message.content);
    if (alike) alike.push(index);
    else this.byContent.set(message.content, [index]);
  }

  noteSummary(summary: { text: string; tokens: number }): void {
    if (this.summaries.push(summary) > MOST_SUMMARIES) this.summaries.shift();
  }

  argumentsFor(size: number, ask: Summarize): [ChatMessage[], TrimmerContext] {
    const summarize = (what: unknown): string => {
      const tokens = this.countTokens(what);
      const found = typeof what === "string" ? [] : (this.recognize([what].flat()) as Recognized[]);
      const summary = ask(
        typeof what === "string" ? what : found.map(({ message }) => wordsOf(message)).join("\n"),
        tokens,
      );
      this.noteSummary(summary);
      return summary.text;
    };
    const messages = this.lendsFrozen ? this.messages.slice() : this.messages.map(copyOf);
    return [messages, { window: size, countTokens: (what) => this.countTokens(what), summarize }];
  }

  /** Each message as what it is, or what is wrong with one. It goes from the newest back, to tell equal ones by their neighbours. */
  recognize(raws: readonly unknown[]): Recognized[] | string {
    const { messages, entries } = this;
    const found = new Array<Recognized>(raws.length);
    let next = entries.length;
    if (this.ownIds.size > 0) this.ownIds.clear();
    for (let place = raws.length - 1; place >= 0; place--) {
      if (next > 0 && raws[place] === messages[next - 1]) found[place] = entries[--next];
      else {
        const one = this.recognizeOne(raws[place] as Marked, place, next);
        if (typeof one === "string") return `message ${place} ${one}`;
        found[place] = one;
        next = one.of ?? next;
      }
    }
    return found;
  }

  private recognizeOne(raw: Marked | null | undefined, place: number, next: number): Recognized | string {
    const marked = raw?.[INDEX];
    const known = raw && marked !== undefined && this.ownIds.size === 0 && this.knownAs(raw, marked);
    if (known && !known.renamed) return known;
    const given = readChatMessage(raw);
    if (typeof given === "string") return given;
    const summaries = given.role === "tool" ? [] : this.summariesIn(given.content);
    const message = this.withOwnIds(given, marked, next);
    const of = summaries.length > 0 && given.role !== "system" ? null : this.originalOf(message, marked, place, next);
    if (of === null) return countNew(message, summaries);
    const renamed =
      message === given ? undefined : (given.tool_call_id ?? given.tool_calls?.map(({ id }) => id).join());
    const [entry, change] = [this.entries[of], this.changes[of]];
    if (!renamed && isSameMessage(message, entry.message)) return entry;
    if (change && change.renamed === renamed && isSameMessage(message, change.message)) return change;
    this.changes[of] = { ...countChanged(copyOf(message, of), entry), renamed, isSummary: summaries.length > 0 };
    return this.changes[of];
  }

  private summariesIn(text: string): { text: string; tokens: number }[] {
    if (this.summaries.length === 0 || !holdsSummary(text)) return [];
    let rest = text;
    const found = this.summaries.filter((summary) => {
      const isThere = rest.includes(summary.text);
      if (isThere) rest = rest.replace(summary.text, "");
      return isThere;
    });
    // One that was cut or rewritten is a summary still, counted by estimate.
    return found.length > 0 ? found : [{ text: "", tokens: 0 }];
  }

  /** A result that has another id is known by its content. Its call, which is met after it, is then known by that id. */
  private withOwnIds(message: ChatMessage, marked: number | undefined, next: number): ChatMessage {
    const { messages, ownIds } = this;
    const { tool_call_id: answers, tool_calls: calls, content } = message;
    if (answers !== undefined) {
      const isResult = (index = -1): boolean => messages[index]?.role === "tool";
      if (messages[this.byResult.get(answers) ?? -1]?.content === content) return message;
      const same = this.byContent.get(content)?.findLast((index) => index < next && isResult(index));
      const isLikeLast =
        !this.byResult.has(answers) && isResult(next - 1) && areAlike(content, messages[next - 1].content);
      const own = messages[(isResult(marked) ? marked : (same ?? (isLikeLast ? next - 1 : -1))) ?? -1]?.tool_call_id;
      if (
        own === undefined ||
        own === answers ||
        (!isResult(marked) && this.byResult.has(answers) && content.length < ALIKE_CHARS)
      )
        return message;
      ownIds.set(answers, own);
      return { ...message, tool_call_id: own };
    }
    if (!calls || ownIds.size === 0) return message;
    const taken = new Set(ownIds.values());
    // A call that kept its id while its result did not has lost that result.
    const idOf = (id: string): string => ownIds.get(id) ?? (taken.has(id) ? `${id} alone` : id);
    const isRenamed = calls.some(({ id }) => idOf(id) !== id);
    const own = isRenamed ? { ...message, tool_calls: calls.map((call) => ({ ...call, id: idOf(call.id) })) } : message;
    ownIds.clear();
    return own;
  }

  private knownAs(message: ChatMessage, index: number): Recognized | null {
    const entry = this.entries[index];
    if (entry && (message === entry.message || isSameMessage(message, entry.message))) return entry;
    const change = this.changes[index];
    return change && isSameMessage(message, change.message) ? change : null;
  }

  private originalOf(message: ChatMessage, marked: number | undefined, place: number, next: number): number | null {
    const { messages } = this;
    const { role, content, tool_calls: calls, tool_call_id: answers } = message;
    if (role === "tool") return this.byResult.get(answers) ?? null;
    if (role === "system") return place === 0 || content === messages[0].content ? 0 : null;
    const hasRole = (index: number | undefined): boolean => messages[index ?? -1]?.role === role;
    const sure = calls?.map(({ id }) => this.byCall.get(id)).find(hasRole) ?? (hasRole(marked) ? marked : undefined);
    if (sure !== undefined) return sure;

    const isEqual = (index: number): boolean => hasRole(index) && messages[index].content === content;
    if (isEqual(next - 1)) return next - 1;
    if (place < next && isEqual(place)) return place;
    const equal = this.byContent.get(content) ?? [];
    const found = equal.findLast((index) => index < next && hasRole(index)) ?? equal.findLast(hasRole);
    if (found !== undefined || !hasRole(next - 1)) return found ?? null;
    return place === next - 1 || areAlike(content, messages[next - 1].content) ? next - 1 : null;
  }

  private countTokens(what: unknown): number {
    if (typeof what === "string") {
      const entry = what === "" ? undefined : this.entries[this.byContent.get(what)?.[0] ?? -1];
      if (!entry) return this.summaries.find(({ text }) => text === what)?.tokens ?? estimateTokens(what);
      return shortenedTokens(entry.chars, Math.max(0, entry.tokens - entry.framing), what.length, 0);
    }
    const lent = this.entries[(what as Marked | null)?.[INDEX] ?? -1];
    if (lent && lent.message === what) return lent.tokens;
    const found = this.recognize(Array.isArray(what) ? what : [what]);
    if (typeof found === "string") throw new TypeError(`countTokens takes text or chat messages, but ${found}.`);
    return sumOf(found, ({ tokens }) => tokens);
  }
}

function countNew(message: ChatMessage, summaries: readonly { text: string; tokens: number }[]): Recognized {
  const words = wordsOf(message);
  const calls = message.tool_calls?.length ?? 0;
  const framing =
    message.role === "tool" ? FRAMING_TOKENS.result : FRAMING_TOKENS.message + calls * FRAMING_TOKENS.call;
  const own = summaries.reduce((rest, { text }) => rest.replace(text, ""), words);
  const tokens = summaries.reduce((sum, summary) => sum + summary.tokens, estimateTokens(own) + framing);
  return { of: null, isChanged: true, isSummary: summaries.length > 0, message, chars: words.length, tokens };
}

/** What is cut is counted in proportion, and what is added by estimate. */
function countChanged(message: ChatMessage, original: Entry & Recognized): Recognized {
  // What a message does not show stays with it, as thinking does, unless it was in a result, as a picture is.
  const unseen = message.role === "tool" ? 0 : original.chars - wordsOf(original.message).length;
  const chars = Math.max(0, unseen + wordsOf(message).length);
  const [calls, hadCalls] = [message, original.message].map(({ tool_calls: list }) => list?.length ?? 0);
  const wholeFraming = Math.min(original.framing, original.tokens);
  const framing = calls < hadCalls ? Math.round((wholeFraming * calls) / hadCalls) : wholeFraming;
  const kept = original.chars === 0 ? 0 : shortenedTokens(original.chars, original.tokens - wholeFraming, chars, 0);
  const added = estimateTokensOfChars(Math.max(0, chars - original.chars));
  return { of: original.of, isChanged: true, message, chars, tokens: framing + kept + added };
}
