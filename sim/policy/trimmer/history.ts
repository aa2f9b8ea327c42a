import { estimateTokens, estimateTokensOfChars, FRAMING_TOKENS, shortenedTokens } from "../../conversation/estimate.ts";
import { type ChatMessage, isSameMessage, readChatMessage, type TrimmerContext, wordsOf } from "./chat.ts";

/** A message with its sizes, which take in thinking that the message does not show. */
export interface Counted {
  message: ChatMessage;
  chars: number;
  tokens: number;
}

/** `framing` is the part of `tokens` that stays however short the message is cut. */
export type Entry = Counted & { framing: number };

/** A message that came back. `of` is its original's index in the history, or `null` if it has none. */
export type Recognized = Counted & { of: number | null; isChanged: boolean };

/** Survives `{ ...message }`, and is seen by nothing else. */
const INDEX = Symbol("index");
type Marked = ChatMessage & { [INDEX]?: number };
const ALIKE_CHARS = 24;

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

  /** `lendsFrozen` spares copying every message at every request, and makes a trimmer that changes one in place throw. */
  constructor(private readonly lendsFrozen: boolean) {}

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

  argumentsFor(size: number): [ChatMessage[], TrimmerContext] {
    const messages = this.lendsFrozen ? this.messages.slice() : this.messages.map(copyOf);
    return [messages, { window: size, countTokens: (what) => this.countTokens(what) }];
  }

  /** Each message as what it is, or what is wrong with one. It goes from the newest back, to tell equal ones by their neighbours. */
  recognize(raws: readonly unknown[]): Recognized[] | string {
    const { messages, entries } = this;
    const found = new Array<Recognized>(raws.length);
    let next = entries.length;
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
    const known = raw && marked !== undefined && this.knownAs(raw, marked);
    if (known) return known;
    const message = readChatMessage(raw);
    if (typeof message === "string") return message;
    const of = this.originalOf(message, marked, place, next);
    if (of === null) return countNew(message);
    const found = this.knownAs(message, of) ?? countChanged(copyOf(message, of), this.entries[of]);
    if (found.isChanged) this.changes[of] = found;
    return found;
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
      if (!entry) return estimateTokens(what);
      return shortenedTokens(entry.chars, Math.max(0, entry.tokens - entry.framing), what.length, 0);
    }
    const lent = this.entries[(what as Marked | null)?.[INDEX] ?? -1];
    if (lent && lent.message === what) return lent.tokens;
    const found = this.recognize(Array.isArray(what) ? what : [what]);
    if (typeof found === "string") throw new TypeError(`countTokens takes text or chat messages, but ${found}.`);
    return found.reduce((total, { tokens }) => total + tokens, 0);
  }
}

function countNew(message: ChatMessage): Recognized {
  const words = wordsOf(message);
  const calls = message.tool_calls?.length ?? 0;
  const framing =
    message.role === "tool" ? FRAMING_TOKENS.result : FRAMING_TOKENS.message + calls * FRAMING_TOKENS.call;
  return { of: null, isChanged: true, message, chars: words.length, tokens: estimateTokens(words) + framing };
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
