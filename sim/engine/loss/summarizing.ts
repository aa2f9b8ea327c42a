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
export function protects(instructions: string | null, category: FactCategory): boolean {
  return instructions !== null && CATEGORY_WORDS[category].test(instructions);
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
  return fadeDraw(conversation, fact, times) < fade && !protects(instructions, conversation.facts[fact].category);
}

/** The facts that a model writes down: those that do not fade, as far as there is room. It is the same for any caller. */
export function writtenDown<Each extends Candidate>(
  conversation: Conversation,
  candidates: readonly Each[],
  room: number,
  fade: number,
  instructions: string | null,
): Each[] {
  // In order of rank, and only those that fit so far, so that most candidates are turned away at once.
  const kept: Each[] = [];
  const ranks: number[] = [];
  for (const candidate of room > 0 ? candidates : []) {
    const { fact } = candidate;
    const rank =
      draw(conversation, fact, Purpose.Rank) - Number(protects(instructions, conversation.facts[fact].category));
    if (ranks[room - 1] <= rank || fades(conversation, candidate, fade, instructions)) continue;
    let place = Math.min(kept.length, room - 1);
    for (; place > 0 && ranks[place - 1] > rank; place--) {
      kept[place] = kept[place - 1];
      ranks[place] = ranks[place - 1];
    }
    kept[place] = candidate;
    ranks[place] = rank;
  }
  return kept;
}

/** Few facts last through more summaries than this. */
const DRAWS_AT_ONCE = 8;

/** By fact. The streams are not kept, because each is ten times the size of its draws. */
const drawsIn = onceEach(({ facts }: Conversation) => facts.map((): number[] => []));

/** A fact's luck when it is summarized for the `time`-th time, from 0. It belongs to the conversation, not the policy. */
export function fadeDraw(conversation: Conversation, fact: number, time: number): number {
  const draws = drawsIn(conversation);
  if (time >= draws[fact].length) {
    const { message, text } = conversation.facts[fact];
    draws[fact] = new Array(2 * time + DRAWS_AT_ONCE).fill(0).map(randomStream(`${message}:${text}`, "fade"));
  }
  return draws[fact][time];
}
