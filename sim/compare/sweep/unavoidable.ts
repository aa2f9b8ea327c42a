import { isTyped } from "../../conversation/conversation.ts";
import type { Setup } from "../../policy/run.ts";
import { simulate } from "../../policy/run.ts";
import { findPolicy } from "../../scenario/policies.ts";

const PI = findPolicy("pi");
/** Beyond this share of the turns, the model is too small for the work, and nothing is excused. */
const RARE = 0.1;

/**
 * The few turns that fail even when Pi compacts early and keeps nothing, as when one paste is larger than the window.
 * Among enough conversations there is always one, and it says nothing about the settings being tried.
 */
export function unavoidableFailures(setup: Setup): number {
  const { model, conversation } = setup;
  const policy = { ...PI, trigger: { ...PI.trigger, reserve: model.window >> 1 }, cut: { ...PI.cut, keep: 0 } };
  const { failedSpans } = simulate({ ...setup, policy }, { record: false }).totals;
  const turns = conversation.kind.subarray(0, conversation.length).filter((kind) => isTyped(kind)).length;
  return failedSpans <= RARE * turns ? failedSpans : 0;
}
