import type { Conversation } from "../conversation/conversation.ts";
import { onceEach } from "../once-each.ts";
import { randomStream } from "../random.ts";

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
