import { leastReserve } from "../../agents/pi/room.ts";
import { FIGURES, type PriceName } from "../../figures/figures.ts";
import { formatCount, formatPercent, formatTimes } from "../../format.ts";
import type { Setup } from "../../policy/run.ts";
import { simulate } from "../../policy/run.ts";
import type { PolicySpec } from "../../policy/spec.ts";
import { findPolicy, readBlock, SLOTS } from "../../scenario/policies.ts";
import type { ScheduledCheck } from "./scope.ts";
import { describeHeldFixed, heldFixed, obstacleIn } from "./scope.ts";
import { cheapestSchedule } from "./search.ts";

/** The search's time grows with the messages times those that fit in the window. */
const MAX_MESSAGES = 50_000;

export interface Best {
  applies: true;
  measure: PriceName;
  price: number;
  /** The check points at which to compact. */
  schedule: ScheduledCheck[];
  heldFixed: string;
}

export type Optimum = Best | { applies: false; reason: string };

/** The cheapest compaction schedule in hindsight, for a setup's conversation, cut and summary size. */
export function findOptimum(given: Setup): Optimum {
  const refuse = (cause: string): Optimum => ({
    applies: false,
    reason: `There is no best schedule to show: ${cause}.`,
  });
  const setup = heldFixed(given);
  const obstacle = obstacleIn(setup);
  if (obstacle) return refuse(obstacle);
  if (given.conversation.length > MAX_MESSAGES) {
    return refuse(`the search takes conversations of up to ${formatCount(MAX_MESSAGES)} messages`);
  }
  const found = cheapestSchedule(setup);
  if ("overflowsAt" in found) {
    return refuse(
      `with this cut, the request for message ${formatCount(found.overflowsAt + 1)} overflows under every schedule`,
    );
  }
  const measure = setup.model.prefillRate > 0 ? "prefillSeconds" : "cost";
  return { applies: true, measure, ...found, heldFixed: describeHeldFixed(setup) };
}

export interface TriggerDistance {
  title: string;
  price: number;
  /** How much dearer than the best, as a share; `null` if it overflows, which the best may not. */
  distance: number | null;
  /** The message being handled at each compaction. */
  compactedAt: number[];
}

/** The policy's own trigger, then each built-in one at its defaults, with everything else held as for the best. */
function triggerDistances(given: Setup, best: Best, ownTitle: string): TriggerDistance[] {
  const setup = heldFixed(given);
  const pi = findPolicy("pi");
  const backstop = { ...pi.trigger, reserve: leastReserve(setup.model) };
  const builtIn = SLOTS.trigger.blocks
    .filter(({ type }) => type !== pi.secondTrigger.type)
    .map((block): [string, PolicySpec] => {
      const trigger = readBlock("trigger", block.type, "trigger");
      // One that does not watch the window needs a reserve behind it.
      const secondTrigger = block.create(trigger).threshold ? pi.secondTrigger : backstop;
      const title = block.type === pi.trigger.type ? "Pi's default reserve" : block.title;
      return [title, { ...setup.policy, trigger, secondTrigger, timing: { ...setup.policy.timing, combine: "or" } }];
    });
  return [[ownTitle, setup.policy] as const, ...builtIn].map(([title, policy]) => {
    const { totals, compactions } = simulate({ ...setup, policy }, { record: false });
    const price = totals[best.measure];
    const distance = totals.rejected > 0 ? null : Math.max(0, best.price > 0 ? price / best.price - 1 : 0);
    return { title, price, distance, compactedAt: compactions.map(({ at }) => at) };
  });
}

export type Standings = (Best & { triggers: TriggerDistance[] }) | Exclude<Optimum, Best>;

/** The best schedule, and how far each trigger is from it. */
export function standingsOf(setup: Setup, ownTitle: string): Standings {
  const optimum = findOptimum(setup);
  return optimum.applies ? { ...optimum, triggers: triggerDistances(setup, optimum, ownTitle) } : optimum;
}

export function describeBest({ measure, price, schedule }: Best): string {
  const acts = schedule.length === 0 ? "never compacts" : `compacts ${formatTimes(schedule.length)}`;
  const what = `${FIGURES[measure].format(price)}${measure === "cost" ? "" : " of prefill"}`;
  return `With hindsight, the cheapest schedule for the first conversation ${acts} and costs ${what}.`;
}

export const formatDistance = (distance: number | null): string =>
  distance === null ? "overflows" : `+${formatPercent(distance)}`;
