import type { Step } from "../../sim/engine/steps.ts";
import type { Run } from "../../sim/policy/run.ts";
import { lastWhere } from "../../sim/search.ts";

export const clampStep = (run: Run, step: number): number => Math.max(0, Math.min(run.steps.length - 1, step));

/** A run's last step at or before a conversation message, which is what lines policies up. */
export function stepAtMessage({ steps }: Run, message: number): number {
  return lastWhere(0, steps.length - 1, (index) => steps[index].at <= message);
}

/** Where a run opens: on its first compaction, so that the strips show a cut at once. */
export function openingStep(run: Run): number {
  const first = run.compactions[0] ?? run.requests.find((request) => !request.accepted);
  return clampStep(run, first ? run.steps.indexOf(first) : run.steps.length);
}

/** Where the playhead goes when an edit changes the run. It stays with its compaction, so one sees that cut move. */
export function matchingStep(before: Run, step: Step, after: Run): number {
  if (step.type !== "compaction") return stepAtMessage(after, step.at);
  const same = after.compactions[before.compactions.indexOf(step)] ?? after.compactions.at(-1);
  return same ? after.steps.indexOf(same) : stepAtMessage(after, step.at);
}

/** A field of the address that counts from 1, as an index. */
export const indexFrom = (field = ""): number | null => (/^[1-9]\d*$/.test(field) ? Number(field) - 1 : null);
