import { InputError } from "../input-error.ts";
import { readText } from "../settings/read-values.ts";
import { damagedLink, pack, unpack } from "./packing.ts";
import { readScenario, type Scenario, withOtherModels } from "./scenario.ts";

export interface Link {
  scenario: Scenario;
  /** What else the address holds, such as the playhead. These never change the run. */
  view: Record<string, string>;
}

/**
 * Links lose their ends, so a link's first field promises its last. Unlike a hash, this leaves the fields free to be
 * edited and added to. A link that makes no promise is hand-written or of version 1, and is taken as it is.
 */
const FIRST = "until=end";
const LAST = "end";

/** These are shown, and stored with the answers. */
const SEED_FIELDS = ["practice", "capstone"];
const MAX_SEED_CHARS = 100;

/** The part of a link after the `#`. Every link is made here. */
export const fragmentOf = (fields: Link["view"]): string => `${FIRST}&${new URLSearchParams(fields)}&${LAST}`;

export function linkFragment(scenario: Scenario, view: Link["view"] = {}): string {
  return fragmentOf({ s: pack(withOtherModels(scenario)), ...view });
}

/** The fields after the `#` of a whole address or a bare fragment, forgiving what mail and chat do to a link. */
export function linkFields(address: string): Record<string, string> {
  const parts = address
    .slice(address.indexOf("#") + 1)
    .replace(/\s+/g, "")
    .replace(/[>)\]"'.,;:!?]+$/, "")
    .split(/&(?:amp;)?/)
    .map((part) => part.replace(/^(\w+)%3D/i, "$1="));
  // A program that rewrites the fields leaves an "=" after the last.
  const isLast = (part: string) => part === LAST || part === `${LAST}=`;
  if (FIRST.startsWith(parts[0]) && !parts.some(isLast)) throw damagedLink();
  const fields = new URLSearchParams(parts.filter((part) => part !== FIRST && !isLast(part)).join("&"));
  for (const name of SEED_FIELDS)
    for (const seed of fields.getAll(name)) readText(seed, `This link's ${name} seed`, MAX_SEED_CHARS);
  return Object.fromEntries(fields);
}

export function readLink(address: string): Link {
  const { s: packed, ...view } = linkFields(address);
  if (packed === undefined)
    throw new InputError('This link holds no scenario: that is the part that starts with "s=".');
  return { scenario: readScenario(unpack(packed)), view };
}
