import type { Step } from "../../engine/steps.ts";
import { InputError } from "../../input-error.ts";
import type { Run } from "../../policy/run.ts";
import { quote } from "../../settings/names.ts";

const KINDS: Record<string, (step: Step) => boolean> = {
  request: (step) => step.type === "request",
  rejection: (step) => step.type === "request" && !step.accepted,
  compaction: (step) => step.type === "compaction",
  event: (step) => step.type === "event",
};
const PLACE = /^(?:(before|after) )?(request|rejection|compaction|event) ([1-9]\d*|last)$/;

export function checkPlace(raw: unknown, path: string): void {
  if (raw === "end" || (typeof raw === "string" && PLACE.test(raw))) return;
  throw new InputError(
    `${path} cannot be ${quote(raw)}. Write "end", or a request, rejection, compaction or event with its number, as in "after compaction 1".`,
  );
}

/** The step that words such as "after compaction 1" name; `null` if this run has none. */
export function stepAtPlace({ steps }: Run, place: string): number | null {
  const [, side, kind, which] = PLACE.exec(place) ?? [];
  const found = kind ? steps.filter(KINDS[kind]).at(which === "last" ? -1 : Number(which) - 1) : steps.at(-1);
  const index = found ? steps.indexOf(found) + (side === "after" ? 1 : side === "before" ? -1 : 0) : null;
  return index !== null && steps[index] ? index : null;
}
