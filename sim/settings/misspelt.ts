import { distance } from "fastest-levenshtein";

const MOST_EDITS = 3;
const SHORTEST_START = 6;
const LONGEST_NAME = 100;

const plain = (name: string): string => name.slice(0, LONGEST_NAME).toLowerCase().replace(/[_-]/g, "");

/** The known name that this one is a slip for, or the start of. Where other names are allowed, most are near none. */
export function meantName(name: string, known: readonly string[]): string | undefined {
  const typed = plain(name);
  const edits = (candidate: string): number => distance(typed, plain(candidate));
  const isNear = (candidate: string): boolean =>
    edits(candidate) <= Math.min(MOST_EDITS, Math.round(plain(candidate).length / 3)) ||
    (typed.length >= SHORTEST_START && plain(candidate).startsWith(typed));
  return known.filter(isNear).sort((a, b) => edits(a) - edits(b))[0];
}

/** To follow a sentence about a name that is ignored. */
export const didYouMean = (meant: string | undefined): string => (meant ? ` Did you mean "${meant}"?` : "");
