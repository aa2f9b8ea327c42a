import { type Context, holds, rangeAt } from "../engine/context.ts";
import { type Need, needOfFact, needsOfFacts } from "../engine/loss/needs.ts";
import type { Sight } from "../engine/loss/recall.ts";
import { fades } from "../engine/loss/summarizing.ts";
import { placeAfterCap } from "../engine/loss/verbatim.ts";
import type { Compaction, Moment } from "../engine/steps.ts";
import { onceEach } from "../memo.ts";
import type { Run } from "../policy/run.ts";
import { lastWhere } from "../search.ts";

/** Every cause but "faded" and "no-room" is exact. */
export const LOSS_LABELS = {
  capped: "cut from its result on arrival",
  masked: "masked",
  offloaded: "moved to a store, from which it can be fetched",
  "beyond-result-cut": "past the part of its result that the summarizer is shown",
  "not-shown": "older than what the summarizer is shown",
  dropped: "dropped with no summary",
  "ignored-turn-prefix": "in a turn prefix that the extension ignored",
  "left-out-by-hook": "left out of the extension's summary",
  abandoned: "on a branch that was left",
  "outside-sub-agent": "not in the sub-agent's brief",
  "no-room": "left out of a summary that was too short for it (assumed)",
  faded: "faded from a summary (assumed)",
};
export type Loss = keyof typeof LOSS_LABELS;

export type Fate =
  /** Not said yet, or in a part of a failed turn that never happened. */
  | { state: "unsaid" | "pinned" | "verbatim" }
  | { state: "summarized"; times: number }
  | { state: "gone"; cause: Loss; compaction: Compaction | null };

/** What has become of each of the conversation's facts at a step; at the end of the run if none is given. */
export function factFates(run: Run, moment?: Pick<Moment, "context" | "stored">): Fate[] {
  const { conversation } = run.setup;
  const { context = run.context, stored = run.ledger.session.length } = moment ?? {};
  const { recall } = run;
  const lineage: Compaction[] = [];
  for (let made = context.madeBy; made !== null; made = run.compactions[made].before.madeBy)
    lineage.push(run.compactions[made]);
  lineage.reverse();

  return conversation.facts.map(({ message }, fact): Fate => {
    const need = needOfFact(conversation, fact);
    if (message === null) return recall.sightOf(context, need, null) ? { state: "pinned" } : gone("dropped");
    const position = run.ledger.session.positionOf(message);
    if (position === null || position >= stored) return { state: "unsaid" };
    const sight = recall.sightOf(context, need, position);
    if (sight?.state !== "summarized") return sight ?? whyGone(run, context, lineage, need, position);
    return context.notes.some(({ source }) => source) ? sight : { ...sight, times: timesQuoted(lineage, position) };
  });
}

/** The share of the facts that the model can still see at the end; `null` if there are none, or nothing was sent. */
export function shareOfFactsKept(run: Run): number | null {
  const { conversation } = run.setup;
  const needs = needsOfFacts(conversation);
  let kept = 0;
  for (const need of needs) {
    const position = need.message === null ? null : run.ledger.session.positionOf(need.message);
    if ((need.message === null || position !== null) && run.recall.sightOf(run.context, need, position)) kept++;
  }
  return needs.length === 0 || run.totals.requests === 0 ? null : kept / needs.length;
}

/** The same, remembered. A sweep does without that, because its thousands of runs would burden the garbage collector. */
export const factsKept = onceEach(shareOfFactsKept);

/** A summary that comes as text does not say what it was made from, so each one since the message left counts. */
function timesQuoted(lineage: readonly Compaction[], position: number): number {
  const kept = lastWhere(0, lineage.length, (count) => {
    const last = lineage[count - 1];
    return count === 0 || last.stored <= position || holds(last.context, position);
  });
  return Math.max(1, lineage.length - kept);
}

const gone = (cause: Loss, compaction: Compaction | null = null): Fate => ({ state: "gone", cause, compaction });

/** Follows a fact to the first compaction that did not pass it on. */
function whyGone(run: Run, context: Context, lineage: readonly Compaction[], need: Need, position: number): Fate {
  const { recall } = run;
  if (!placeAfterCap(run.ledger.session, position, need)) return gone("capped");
  const range = rangeAt(context, position);
  if (range) return gone(range.form?.leaves === "stub" ? "offloaded" : "masked");

  const passesOn = ({ context: after }: Compaction): boolean =>
    holds(after, position) || !!recall.sightOf(after, need, position);
  let at = lastWhere(0, lineage.length, (count) => count === 0 || lineage[count - 1].stored <= position);
  while (at < lineage.length && passesOn(lineage[at])) at++;
  const compaction = lineage.at(at);
  if (!compaction) return gone(context.parent ? "outside-sub-agent" : "abandoned");
  const sight = recall.sightOf(compaction.before, need, position);
  if (!sight) return holds(compaction.before, position) ? gone("masked", compaction) : gone("abandoned");
  return gone(whyLeftOut(run, compaction, sight, need, position), compaction);
}

function whyLeftOut(run: Run, { summary, turnStartAt }: Compaction, sight: Sight, need: Need, position: number): Loss {
  const { recall } = run;
  const times = sight.state === "summarized" ? sight.times : 0;
  if (!summary) return "dropped";
  const { source } = summary;
  if (!source)
    return times === 0 && turnStartAt !== null && position >= turnStartAt ? "ignored-turn-prefix" : "left-out-by-hook";
  if (times > 0 ? source.reach.from > 0 : position < source.reach.from) return "not-shown";
  if (times === 0 && position >= source.from && !recall.wasShown(source, need, position)) return "beyond-result-cut";
  return fades(run.setup.conversation, { fact: need.subject, times }, recall.assume.fade, source.instructions)
    ? "faded"
    : "no-room";
}
