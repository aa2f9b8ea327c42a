import type { CheckPoint } from "../../engine/policy.ts";
import { formatCount } from "../../format.ts";
import type { Trigger } from "../../policy/parts.ts";
import type { Setup } from "../../policy/run.ts";
import { hasCode } from "../../policy/spec.ts";
import { findPolicy, readBlock } from "../../scenario/policies.ts";

const PI = findPolicy("pi");

/** The setup in which schedules are compared: re-reads off, a log's messages alone, and summaries of one size. */
export function heldFixed(setup: Setup): Setup {
  const summaryTokens = setup.assume.summaryTokens || Math.max(1, Number(setup.policy.summarizer.size ?? 0));
  const events = setup.conversation.events.filter(({ type }) => type !== "cache-reset");
  return {
    ...setup,
    conversation: { ...setup.conversation, events, recording: undefined },
    cache: setup.cache.warming === "agent" ? { ...setup.cache, warming: "off" } : setup.cache,
    assume: { ...setup.assume, rereads: false, bearings: 0, summaryTokens },
  };
}

export function describeHeldFixed({ policy, assume }: Setup): string {
  return `Held fixed: this one conversation, the model and its cache, the check points, a cut that keeps ${formatCount(Number(policy.cut.keep))} tokens, and summaries of ${formatCount(assume.summaryTokens)} tokens. Re-reads, warming and a log's cache resets are off, no request may be rejected, and lost context is not counted.`;
}

/**
 * The search is exact only if all that follows a compaction depends on where it happened, and on nothing earlier.
 * Gives what breaks that, as a clause, or `null`.
 */
export function obstacleIn({ policy, conversation, events, cache, model, plugins }: Setup): string | null {
  const { cut, summarizer, mask, cap, retain, layout, guard } = policy;
  const obstacles: [boolean, string][] = [
    [hasCode(policy) || plugins !== undefined, "the policy has code of its own"],
    [policy.strategy.type !== "none", "the policy has a strategy besides its trigger and cut"],
    [cut.type !== PI.cut.type, "the policy does not use Pi's cut"],
    [summarizer.type !== PI.summarizer.type, "the policy does not write its summary in a fresh call, as Pi does"],
    [mask.type !== PI.mask.type || Number(cap.trimAfter) > 0, "the policy masks or trims old results"],
    [Number(retain.head) > 0 || Number(retain.userTokens) > 0, "the policy keeps some old messages"],
    [guard.rewritesSummary === true, "the policy summarizes its own summary"],
    [layout.continues === true, "the policy adds a request after a compaction"],
    [
      Number(guard.minimumProgress) > 0 || guard.rejectGrowth === true || Number(guard.giveUpAfter) > 0,
      "the policy's guards can refuse a compaction",
    ],
    [
      [...events, ...conversation.events].some(({ type }) => type !== "pause"),
      "the conversation has events, such as a manual compaction or a change of model",
    ],
    [cache.warming !== "off" && cache.warming !== "agent", "the cache is kept warm"],
    [cache.resetShare > 0, "the cache is reset now and then"],
    [!cache.renewsSystem && model.cache === "entry", "a hit does not renew the system prompt's cache entry"],
  ];
  return obstacles.find(([applies]) => applies)?.[1] ?? null;
}

/** A check point, known by the conversation message being handled. */
export interface ScheduledCheck {
  at: number;
  point: CheckPoint;
}

/** The setup with one trigger in place of the policy's two. */
export function withTrigger(setup: Setup, trigger: Trigger): Setup {
  const policy = { ...setup.policy, secondTrigger: readBlock("secondTrigger", "never", "secondTrigger") };
  return { ...setup, policy, plugins: { trigger } };
}
