import { distance } from "fastest-levenshtein";
import { InputError } from "../input-error.ts";

const MAX_QUOTED = 60;
const MAX_LISTED = 16;

/** A user's value, short enough to put in a message. */
export function quote(value: unknown): string {
  if (typeof value === "object" && value !== null) return Array.isArray(value) ? "a list" : "an object";
  const written = typeof value === "string" ? JSON.stringify(value.slice(0, MAX_QUOTED + 1)) : String(value);
  return written.length > MAX_QUOTED ? `${written.slice(0, MAX_QUOTED)}…` : written;
}

function nearest(name: string, known: readonly string[]): string {
  const typed = name.slice(0, MAX_QUOTED).toLowerCase();
  // A path may be right but for a missing start, as "keep" is for "policy.cut.keep".
  const farness = (candidate: string): number => {
    const parts = candidate.toLowerCase().split(".");
    return Math.min(...parts.map((_, skipped) => distance(typed, parts.slice(skipped).join(".")) + skipped / 10));
  };
  return known.reduce((best, candidate) => (farness(candidate) < farness(best) ? candidate : best));
}

/** `There is no policy "pie". Did you mean "pi"?`, with the choices when they are few. */
export function unknownName(what: string, name: string, known: readonly string[], where = ""): InputError {
  const missing = `${where && `${where}: `}There is no ${what} ${quote(name)}.`;
  if (known.length === 0) return new InputError(missing);
  const choices = known.length > 1 && known.length <= MAX_LISTED ? ` The choices are ${known.join(", ")}.` : "";
  return new InputError(`${missing} Did you mean "${nearest(name, known)}"?${choices}`);
}

export function findNamed<Entry extends { name: string }>(
  what: string,
  name: string,
  entries: readonly Entry[],
  where = "",
): Entry {
  const entry = entries.find((each) => each.name === name);
  if (entry) return entry;
  const known = entries.map((each) => each.name);
  throw unknownName(what, name, known, where);
}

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
