import type { Moment } from "../engine/steps.ts";
import { formatTimes } from "../format.ts";
import type { Run } from "../policy/run.ts";
import { type Fate, factFates, LOSS_LABELS } from "./facts.ts";

/** Fates in five groups. "faded" is every loss that is assumed, and "lost" is every exact loss. */
export const STANDING_LABELS = {
  pinned: "In project rules",
  verbatim: "Word for word",
  summarized: "In the summary",
  faded: "Faded (assumed)",
  lost: "Lost (exact)",
};
export type Standing = keyof typeof STANDING_LABELS;
export const STANDINGS = Object.keys(STANDING_LABELS) as Standing[];

/** `null` for a fact that has not been said. */
export function standingOf(fate: Fate): Standing | null {
  if (fate.state === "gone") return fate.cause === "faded" || fate.cause === "no-room" ? "faded" : "lost";
  return fate.state === "unsaid" ? null : fate.state;
}

export function describeFate(fate: Fate): string {
  if (fate.state === "gone") return LOSS_LABELS[fate.cause];
  if (fate.state === "summarized") return `summarized ${formatTimes(fate.times)}`;
  return { unsaid: "not said yet", pinned: "pinned in the project rules", verbatim: "word for word" }[fate.state];
}

export interface Survival extends Record<Standing, number> {
  said: number;
  /** Those that the model can still see. */
  known: number;
}

export function countFates(fates: readonly Fate[]): Survival {
  const counts = { pinned: 0, verbatim: 0, summarized: 0, faded: 0, lost: 0 };
  for (const fate of fates) {
    const standing = standingOf(fate);
    if (standing) counts[standing]++;
  }
  const known = counts.pinned + counts.verbatim + counts.summarized;
  return { ...counts, known, said: known + counts.faded + counts.lost };
}

const counted = new WeakMap<Moment | Run, Survival>();

/** How the facts stand at a step; at the end of the run if none is given. */
export function survivalAt(run: Run, step?: Moment): Survival {
  const survival = counted.get(step ?? run) ?? countFates(factFates(run, step));
  counted.set(step ?? run, survival);
  return survival;
}
