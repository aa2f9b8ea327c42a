// The keys of a settings file that are not read, so that none is dropped in silence.
import { didYouMean, meantName, quote } from "../settings/names.ts";

const MOST_NAMED = 6;
/** A shorter name, such as "enabled", could belong anywhere. */
const SHORTEST_TELLING = 10;

export interface Unread {
  key: string;
  /** The key that is read, if this looks like a slip for it. */
  meant?: string;
}

type Steps = readonly string[];

const isSection = (value: unknown): value is object => typeof value === "object" && value !== null;
const under = (known: Steps[], name: string): Steps[] =>
  known.filter(([first]) => first === name || first === "*").map((steps) => steps.slice(1));

/** A section's name is a slip only if it holds what that section would: "hooks" is none for "tools". */
function fits(value: unknown, known: Steps[]): boolean {
  if (!isSection(value)) return known.some((steps) => steps.length === 0);
  const names = known.flatMap((steps) => steps.slice(0, 1));
  return Object.keys(value).some((name) => names.includes("*") || meantName(name, names));
}

function meantBy(name: string, value: unknown, known: Steps[]): string | undefined {
  const beside = known.map(([first]) => first).filter((first) => fits(value, under(known, first)));
  const below = known.filter((steps) => !steps.includes("*") && steps[steps.length - 1].length >= SHORTEST_TELLING);
  const lasts = below.map((steps) => steps[steps.length - 1]);
  return meantName(name, beside) ?? below[lasts.indexOf(meantName(name, lasts) ?? "")]?.join(".");
}

function unreadUnder(section: object, known: Steps[], path: string): Unread[] {
  return Object.entries(section).flatMap(([name, value]): Unread[] => {
    const rest = under(known, name);
    if (value === undefined || rest.some((steps) => steps.length === 0)) return [];
    if (rest.length > 0 && isSection(value)) return unreadUnder(value, rest, `${path}${name}.`);
    const meant = meantBy(name, value, known);
    return [{ key: path + name, meant: meant && path + meant }];
  });
}

/** `read` are keys with dots, in which "*" stands for any name. */
export function unreadIn(file: object, read: readonly string[]): Unread[] {
  const known = [...read, "$schema"].map((key) => key.split("."));
  return unreadUnder(file, known, "");
}

export const slipsIn = (unread: readonly Unread[]): string[] =>
  unread
    .filter(({ meant }) => meant)
    .slice(0, MOST_NAMED)
    .map(({ key, meant }) => `${quote(key)} is ignored.${didYouMean(meant)}`);

/** Names the keys that `slipsIn` does not, those within a section that is read first. */
export function passedOver(unread: readonly Unread[]): string[] {
  const named = unread.filter(({ meant }) => meant).slice(0, MOST_NAMED);
  const keys = unread.filter((each) => !named.includes(each)).map(({ key }) => key);
  const shown = keys.toSorted((a, b) => Number(b.includes(".")) - Number(a.includes("."))).slice(0, MOST_NAMED);
  const more = keys.length > shown.length ? ` and ${keys.length - shown.length} more` : "";
  return keys.length === 0 ? [] : [`Passed over: ${shown.map(quote).join(", ")}${more}.`];
}
