import { FACT_CATEGORIES, type FactCategory } from "./conversation.ts";
import { FACTS, FIRST_SERIAL } from "./corpus/phrases.ts";
import { rings, runSize } from "./corpus/rings.ts";
import type { Writer } from "./writer.ts";

const TEMPLATES = Object.values(FACTS).flat();

/** Returns a function that writes a new fact on a line of its own. A category's sentences take turns. */
export function factPlanter(writer: Writer): (category: FactCategory) => void {
  const planted = FACT_CATEGORIES.map(() => 0);
  let serial = FIRST_SERIAL;
  return (category) => {
    const sentences = FACTS[category];
    const template = sentences[planted[FACT_CATEGORIES.indexOf(category)]++ % sentences.length];
    const text = template.replace("#", String(++serial));
    writer.fact(category, text);
    writer.literal(`${text}\n`, runSize(rings.fact.tokens, TEMPLATES.indexOf(template), 1));
  };
}
