import { holds } from "../engine/context.ts";
import { Form } from "../engine/ledger.ts";
import { liveAt, type Run, type Step } from "../engine/run.ts";
import { formatCount, plural } from "../format.ts";

/** What has become of a stored message by a step, and what will, in plain words. */
export function messageFate(run: Run, step: Step, position: number): string {
  const removes = ({ before, context, stored }: Run["compactions"][number]): boolean =>
    position < stored && holds(before, position) && !holds(context, position);
  const byWhich = (index: number): string =>
    `${run.compactions[index].context.summary ? "folded into the summary" : "dropped"} by compaction ${formatCount(index + 1)}`;

  if (position >= step.stored) return "Not stored yet at this step.";
  if (!holds(step.context, position)) {
    const index = run.compactions.findLastIndex(
      (compaction) => compaction.stored <= step.stored && removes(compaction),
    );
    return `No longer sent: ${index < 0 ? "left behind on another branch" : byWhich(index)}. The session file still holds it.`;
  }
  const form = liveAt(run, step).formAt(position);
  const isWhole = run.ledger.chars(position, form) === run.ledger.chars(position, Form.Whole);
  const now = isWhole
    ? "Sent word for word."
    : `Sent ${form === Form.Masked ? "masked" : "trimmed"}, as ${plural(run.ledger.tokens(position, form), "token")}.`;
  const later = run.compactions.findIndex((compaction) => compaction.stored >= step.stored && removes(compaction));
  return later < 0 ? now : `${now} Later it is ${byWhich(later)}.`;
}
