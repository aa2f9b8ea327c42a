import type { Conversation, Size } from "../../conversation/conversation.ts";
import type { LossAssumptions } from "../../engine/assumptions.ts";
import { luckOf, roomIn } from "../../engine/loss/summarizing.ts";
import { SUMMARY_LABEL } from "./chat.ts";

// The words of a summary, for code that reads them: an extension, a trimmer or a real program.

const PADDING = "[simulated] ";

/** A text of exactly `chars`, with as many of the facts as fit. */
export function simulatedSummary(chars: number, facts: readonly string[]): string {
  let text = `${SUMMARY_LABEL}\n`;
  for (const fact of facts) if (text.length + fact.length < chars) text += `${fact}\n`;
  return text.padEnd(chars, PADDING).slice(0, chars);
}

/** Writes down the facts that it is shown, and loses them as any summary does. */
export class SummaryWriter {
  /** By the first number in their text, which is unique to a planted fact, so that a prompt is read only once. */
  private readonly facts = new Map<string, number[]>();
  /** By fact: how many compactions have had it written down, and the last of them. */
  private readonly written = new Map<number, { times: number; by: unknown }>();

  constructor(
    private readonly conversation: Conversation,
    private readonly assume: LossAssumptions,
  ) {
    conversation.facts.forEach(({ text }, fact) => {
      const key = /\d+/.exec(text)?.[0] ?? "";
      this.facts.set(key, [...(this.facts.get(key) ?? []), fact]);
    });
  }

  /** Asking again on one `occasion` changes no fact's luck. */
  write(prompt: string, { tokens, chars }: Size, occasion: unknown, instructions: string | null = null): string {
    const { conversation, assume, written } = this;
    const candidates = this.#factsIn(prompt).map((fact) => {
      const last = written.get(fact);
      return { fact, times: last ? last.times - Number(last.by === occasion) : 0 };
    });
    const kept = luckOf(conversation).writtenDown(candidates, roomIn(tokens, assume), assume.fade, instructions);
    for (const { fact, times } of kept) written.set(fact, { times: times + 1, by: occasion });
    const texts = kept.sort((a, b) => a.fact - b.fact).map(({ fact }) => conversation.facts[fact].text);
    return simulatedSummary(chars, texts);
  }

  #factsIn(prompt: string): number[] {
    if (this.facts.size === 0) return [];
    const keys = new Set(["", ...(prompt.match(/\d+/g) ?? [])]);
    return [...keys]
      .flatMap((key) => this.facts.get(key) ?? [])
      .filter((fact) => prompt.includes(this.conversation.facts[fact].text));
  }
}
