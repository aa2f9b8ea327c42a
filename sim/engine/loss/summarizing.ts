import type { Conversation, FactCategory } from "../../conversation/conversation.ts";
import { onceEach } from "../../memo.ts";
import { randomStream } from "../../random.ts";
import type { LossAssumptions } from "../assumptions.ts";
import { draw, Purpose } from "./needs.ts";

const CATEGORY_WORDS: Record<FactCategory, RegExp> = {
  goal: /\bgoals?\b|\bobjectives?\b/i,
  constraint: /\bconstraints?\b|\bpreferences?\b|\brules?\b/i,
  progress: /\bprogress\b|\bdone\b/i,
  decision: /\bdecisions?\b|\bdecided\b/i,
  "next-step": /\bnext\b|\bto-?dos?\b/i,
  context: /\bcritical\b|\bpaths?\b|\berrors?\b|\bcontext\b/i,
};

/** Whether `/compact <instructions>` names a category, which keeps its facts from fading that once. */
export function protects(instructions: string, category: FactCategory): boolean {
  return CATEGORY_WORDS[category].test(instructions);
}

/** A fact that a model may write into a summary, and how many summaries it has been through. */
export interface Candidate {
  readonly fact: number;
  readonly times: number;
}

export const roomIn = (tokens: number, { tokensPerFact }: LossAssumptions): number =>
  Math.floor(tokens / tokensPerFact);

export function fades(
  conversation: Conversation,
  { fact, times }: Candidate,
  fade: number,
  instructions: string | null,
): boolean {
  return luckOf(conversation).fades(fact, times, fade, instructions);
}

/** Few facts last through more summaries than this. */
const DRAWS_AT_ONCE = 8;

/** How a conversation's facts fare in summaries. It belongs to the conversation, not the policy. */
class Luck {
  /** By fact. Where there is no room for all, the lowest are written down. */
  private readonly ranks: Float64Array;
  /** By fact. The streams are not kept, because each is ten times the size of its draws. */
  private readonly draws: number[][];

  constructor(private readonly conversation: Conversation) {
    this.ranks = Float64Array.from(conversation.facts, (_, fact) => draw(conversation, fact, Purpose.Rank));
    this.draws = conversation.facts.map(() => []);
  }

  /** A fact's luck when it is summarized for the `time`-th time, from 0. */
  fadeDraw(fact: number, time: number): number {
    if (time >= this.draws[fact].length) {
      const { message, text } = this.conversation.facts[fact];
      this.draws[fact] = Array.from({ length: 2 * time + DRAWS_AT_ONCE }, randomStream(`${message}:${text}`, "fade"));
    }
    return this.draws[fact][time];
  }

  fades(fact: number, times: number, fade: number, instructions: string | null): boolean {
    return this.fadeDraw(fact, times) < fade && !this.#isProtected(fact, instructions);
  }

  /** The facts that a model writes down: those that do not fade, as far as there is room. It is the same for any caller. */
  writtenDown<Each extends Candidate>(
    candidates: readonly Each[],
    room: number,
    fade: number,
    instructions: string | null,
  ): Each[] {
    // In order of rank, and only those that fit so far, so that most candidates are turned away at once.
    const kept: Each[] = [];
    for (let index = 0; room > 0 && index < candidates.length; index++) {
      const candidate = candidates[index];
      const rank = this.#rankOf(candidate, instructions);
      if (kept.length === room && this.#rankOf(kept[room - 1], instructions) <= rank) continue;
      if (this.fades(candidate.fact, candidate.times, fade, instructions)) continue;
      if (kept.length < room) kept.push(candidate);
      let place = kept.length - 1;
      for (; place > 0 && this.#rankOf(kept[place - 1], instructions) > rank; place--) kept[place] = kept[place - 1];
      kept[place] = candidate;
    }
    return kept;
  }

  #rankOf({ fact }: Candidate, instructions: string | null): number {
    return this.ranks[fact] - (this.#isProtected(fact, instructions) ? 1 : 0);
  }

  #isProtected(fact: number, instructions: string | null): boolean {
    return instructions !== null && protects(instructions, this.conversation.facts[fact].category);
  }
}

export const luckOf = onceEach((conversation: Conversation) => new Luck(conversation));
