import fc from "fast-check";
import { InputError } from "../../sim/index.ts";

/** The seed is fixed. `PROPERTY_RUNS` asks for a longer round. */
export const round = (numRuns) => ({ seed: 16, numRuns: Number(process.env.PROPERTY_RUNS ?? numRuns) });

// biome-ignore format: a list
export const odd = fc.constantFrom(
  null, undefined, true, false, -1, 0, 1, 0.5, 90, 50_000, 1e8, 2e9, 1e300,
  "", "0", "a1", "user", "__proto__", "constructor", "gpt-5.5", "a/b", [], [null], [[]], {}, { toString: null },
);

/** A document with a few of its values, at any depth, replaced by odd ones. */
export function damaged(document) {
  let values = 0;
  JSON.stringify(document, (_, value) => (++values ? value : null));
  const changes = fc.array(fc.tuple(fc.integer({ min: 2, max: values }), odd), { minLength: 1, maxLength: 4 });
  return changes.map((list) => {
    const changed = new Map(list);
    let position = 0;
    const change = (_, value) => (changed.has(++position) ? structuredClone(changed.get(position)) : value);
    return JSON.parse(JSON.stringify(document, change));
  });
}

/** What comes of some input, or `null` if it is refused with a message meant for people. */
export async function unlessRefused(use) {
  try {
    return await use();
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}
