import type { Context } from "../engine/context.ts";
import { holds } from "../engine/context.ts";
import type { Compaction, Request, Step } from "../engine/steps.ts";
import { formatCount, formatPercent, plural } from "../format.ts";
import type { Run } from "../policy/run.ts";
import { liveAt } from "../policy/run.ts";
import { usesTrimmer } from "../sandbox/report.ts";
import { wayOffResult } from "./explain.ts";
import { cachedShare } from "./headline.ts";

export const BEAT_NAMES = ["fill", "trigger", "walk", "cut", "summary", "cache"] as const;
export type BeatName = (typeof BEAT_NAMES)[number];

/** One stage in the story of a compaction. */
export interface Beat {
  name: BeatName;
  title: string;
  text: string;
  /** The playhead travels between these steps, which are the same where time stands still. */
  from: number;
  to: number;
}

/** Whether a context sends every stored message from this position on, unchanged. */
const isWholeFrom = ({ ranges }: Context, position: number): boolean =>
  ranges.every(
    ({ from, to, form }, index) =>
      to <= position || (form === null && from <= Math.max(position, ranges[index - 1]?.to ?? 0)),
  );

function fillText({ setup }: Run, first: Request, last: Request, count: number): string {
  const carried = isWholeFrom(last.context, 0)
    ? "the whole conversation so far, which"
    : `what ${setup.policy.title} has left of the conversation so far, which`;
  const moves = last.promptTokens > first.promptTokens ? "grows" : "goes";
  const sizes =
    count === 1
      ? `In the one request here it holds`
      : `Over ${plural(count, "request")} it ${moves} from ${formatCount(first.promptTokens)} to`;
  return `Each request carries ${carried} is called the context. ${sizes} ${plural(last.promptTokens, "token")}.`;
}

/** A summary that is written in the background was asked for at an earlier step, for a reason of its own. */
function startedEarlier({ steps }: Run, compaction: Compaction): string {
  const before = steps
    .slice(0, steps.indexOf(compaction))
    .findLast((step) => step.type === "compaction" || (step.type === "skip" && step.cause === "deferred"));
  return before?.type === "skip" ? ` The summary was started earlier, at ${before.why}.` : "";
}

/** The reason is the one that the decision gave. A threshold is named only if the count that it gave had passed it. */
function triggerText(run: Run, compaction: Compaction): string {
  const { reason, why, tokensBefore, promptBefore, threshold, model } = compaction;
  const { setup, recorded } = run;
  const { title } = setup.policy;
  const size = plural(promptBefore, "token");
  if (recorded) return `The context holds ${size}, and the log has a compaction here.`;
  if (usesTrimmer(run))
    return `The context holds ${size}, and ${title} is called, as it is before every request. ${why}.`;
  if (reason === "manual") return `The context holds ${size}, and the user types /compact.`;
  if (reason === "overflow") return `The provider rejects ${size} as too long, so ${title} must compact and try again.`;
  const counted = formatCount(tokensBefore);
  const earlier = startedEarlier(run, compaction);
  if (threshold === null || tokensBefore < threshold || !why.startsWith(counted))
    return `The context holds ${size}, and ${title} decides to compact.${why && ` Its reason: ${why[0].toLowerCase()}${why.slice(1)}.`}${earlier}`;
  const really = tokensBefore === promptBefore ? "" : ` The context really holds ${formatCount(promptBefore)}.`;
  return `The model's window takes ${plural(model.window, "token")}. ${title} acts once its count passes ${formatCount(threshold)}, and it now counts ${counted}: ${why}.${really}${earlier}`;
}

function cutText(run: Run, compaction: Compaction): string {
  const { firstKeptAt, stored, midTurn } = compaction;
  if (firstKeptAt >= stored) return "The cut falls after the newest message, so no recent work is kept as it was.";
  const isMoved = wayOffResult(run, compaction) !== null;
  const moved = isMoved ? "The walk ends on a tool result, which must stay with its call, so the cut moves. " : "";
  const where = midTurn
    ? "It falls in the middle of the work on one user request: a split turn."
    : "It falls between two turns, so no piece of work is split.";
  const isOne = stored - firstKeptAt === 1;
  const kept = plural(stored - firstKeptAt, "message");
  const fate = isWholeFrom(compaction.context, firstKeptAt)
    ? `The ${kept} after the cut ${isOne ? "stays" : "stay"} word for word`
    : `Of the ${kept} after the cut, some are changed or left out`;
  return `${moved}${fate}. ${where}`;
}

function summaryText({ summarized, turnPrefix, summary, promptBefore, promptAfter }: Compaction): string {
  const old = plural(summarized + turnPrefix, "older message");
  const fate = summary ? `A summary of ${plural(summary.tokens, "token")} replaces ${old}` : `The agent drops ${old}`;
  return `${fate}. They stay in the session file, but the model no longer sees them. The context goes from ${formatCount(promptBefore)} to ${plural(promptAfter, "token")}.`;
}

function cacheText(next: Request, last: Request | undefined): string {
  if (next.miss === "no-cache") return "This provider has no cache, so there is none to lose.";
  const earlier = last ? `, against ${formatPercent(cachedShare(last))} of the one before` : "";
  return `The provider charges less for a start that it has seen before, and the start has just changed. Only ${formatPercent(cachedShare(next))} of the next request comes from the cache${earlier}. Then the context fills again.`;
}

/** A compaction told in stages, with its own numbers. A stage that it does not have is left out. */
export function storyOf(run: Run, compaction: Compaction): Beat[] {
  const { steps, compactions } = run;
  const at = steps.indexOf(compaction);
  const start = steps.indexOf(compactions[compactions.indexOf(compaction) - 1]) + 1;
  const isSent = (step: Run["steps"][number]): step is Request => step.type === "request" && step.accepted;
  const cycle = steps.slice(start, at).filter(isSent);
  const next = steps.find((step, index): step is Request => index > at && isSent(step));
  const beat = (name: BeatName, title: string, text: string, to = at, from = to): Beat[] => [
    { name, title, text, from, to },
  ];
  const [first, last] = [cycle.at(0), cycle.at(-1)];
  return [
    ...(first && last
      ? beat("fill", "The context fills", fillText(run, first, last, cycle.length), steps.indexOf(last), start)
      : []),
    ...beat("trigger", usesTrimmer(run) ? "The function trims" : "The trigger fires", triggerText(run, compaction)),
    ...(compaction.rule !== "" && compaction.firstKeptAt < compaction.stored
      ? beat(
          "walk",
          "The walk back",
          `Recent work matters most, so ${run.setup.policy.title} starts from the newest message. Its rule: ${compaction.rule}.`,
        )
      : []),
    ...beat("cut", "The cut", cutText(run, compaction)),
    ...beat("summary", compaction.summary ? "The summary" : "The old part goes", summaryText(compaction)),
    ...(next ? beat("cache", "The cache collapses", cacheText(next, last), steps.indexOf(next)) : []),
  ];
}

/** What has become of a stored message by a step, and what will, in plain words. */
export function messageFate(run: Run, step: Step, position: number): string {
  const removes = ({ before, context, stored }: Run["compactions"][number]): boolean =>
    position < stored && holds(before, position) && !holds(context, position);
  const byWhich = (index: number): string =>
    `${run.compactions[index].summary ? "folded into the summary" : "dropped"} by compaction ${formatCount(index + 1)}`;

  if (position >= step.stored) return "Not stored yet at this step.";
  if (!holds(step.context, position)) {
    const index = run.compactions.findLastIndex(
      (compaction) => compaction.stored <= step.stored && removes(compaction),
    );
    return `No longer sent: ${index < 0 ? "left behind on another branch" : byWhich(index)}. The session file still holds it.`;
  }
  const live = liveAt(run, step);
  const index = live.indexAt(position);
  const change = live.changeOf(index);
  const now = change ? `Sent ${change}, as ${plural(live.tokens(index), "token")}.` : "Sent word for word.";
  const later = run.compactions.findIndex((compaction) => compaction.stored >= step.stored && removes(compaction));
  return later < 0 ? now : `${now} Later it is ${byWhich(later)}.`;
}
