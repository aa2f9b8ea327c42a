import type { Conversation } from "../conversation/conversation.ts";
import { isTyped } from "../conversation/conversation.ts";
import type { Compaction } from "../engine/steps.ts";
import { plural } from "../format.ts";
import type { Run, Setup } from "../policy/run.ts";
import { simulate } from "../policy/run.ts";
import { findPolicy } from "../scenario/policies.ts";

const LEAST_LOST_RESULTS = 3;
const STARVED_SHARE = 0.05;

/** Whether the model lacks its instructions, its task or so many of its results that it could not have done the work. */
export function isStarved({ totals, setup }: Run): boolean {
  if (totals.lostSystem + totals.lostUser > 0) return true;
  const ownRequests = totals.requests - (setup.assume.rereads ? totals.rereads : 0);
  return totals.lostResults >= Math.max(LEAST_LOST_RESULTS, STARVED_SHARE * ownRequests);
}

/** Beyond this share of the turns, the model is too small for the work, and nothing is excused. */
const RARE_FAILURES = 0.1;

const lastExcused = new WeakMap<Conversation, { setup: Setup; failures: number }>();

/**
 * The few turns that fail even when Pi compacts early and keeps nothing, as when one paste is larger than the window.
 * Among enough conversations there is always one, and it says nothing about the policy.
 */
function unavoidableFailures(setup: Setup): number {
  const { model, conversation } = setup;
  const known = lastExcused.get(conversation);
  if (known && (["model", "assume", "events"] as const).every((part) => known.setup[part] === setup[part]))
    return known.failures;
  const pi = findPolicy("pi");
  const policy = { ...pi, trigger: { ...pi.trigger, reserve: model.window >> 1 }, cut: { ...pi.cut, keep: 0 } };
  const { failedSpans } = simulate({ ...setup, policy, plugins: undefined }, { record: false }).totals;
  const turns = conversation.kind.subarray(0, conversation.length).filter((kind) => isTyped(kind)).length;
  const failures = failedSpans <= RARE_FAILURES * turns ? failedSpans : 0;
  lastExcused.set(conversation, { setup, failures });
  return failures;
}

export const failsAvoidably = ({ totals, setup }: Run): boolean =>
  totals.failedSpans > 0 && totals.failedSpans > unavoidableFailures(setup);

/** Why a run's price is not that of the whole job, as "fails 3 turns"; `null` if it is. Such a run is never called cheaper. */
export function whyUnfinished(run: Run): string | null {
  const { failedSpans, lostResults, lostSystem, lostUser } = run.totals;
  if (run.error !== null) return "stops with an error";
  if (failsAvoidably(run)) return `fails ${plural(failedSpans, "turn")}`;
  if (lostSystem + lostUser > 0) return `drops ${lostSystem > 0 ? "the system prompt" : "the user's words"}`;
  return isStarved(run) ? `never sees ${plural(lostResults, "result")}` : null;
}

export const finishes = (run: Run): boolean => whyUnfinished(run) === null;

/** A compaction this few requests after the one before has bought no room. */
const REFILL_REQUESTS = 3;
const LEAST_REFILLS = 3;
const FUTILE_SHARE = 0.25;

/** The compactions that left so little room that the next came at once, or the trigger was still due. */
export function futileCompactions({ compactions }: Run): Compaction[] {
  return compactions.filter((compaction, index) => {
    // Dropping messages at every step is a sliding window's design, and bills no summary.
    if (compaction.summary === null || compaction.reason === "manual") return false;
    const next = compactions[index + 1];
    // Paging through one huge result compacts after each page, whatever the settings, so that counts once.
    if (next?.at === compaction.at && next.stored > compaction.stored) return false;
    const refills = next?.reason === "threshold" && next.afterRequests - compaction.afterRequests <= REFILL_REQUESTS;
    return refills || (compaction.threshold !== null && compaction.promptAfter > compaction.threshold);
  });
}

/** A few futile compactions happen to sound settings, after a huge result. Thrashing is when they are the rule. */
export function isThrashing(run: Run): boolean {
  const futile = futileCompactions(run).length;
  return futile >= LEAST_REFILLS && futile >= FUTILE_SHARE * run.compactions.length;
}
