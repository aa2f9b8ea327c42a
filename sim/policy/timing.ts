import { Kind } from "../conversation/conversation.ts";
import type { CheckPoint, Readable } from "../engine/policy.ts";
import { choice, flag, type ValuesOf } from "../settings/param.ts";
import { defineBlock } from "./block.ts";

const params = {
  turnStart: flag("At a turn's start", false, "Before the new user message is added."),
  beforeRequest: flag("Before each request", false, "With everything that is about to be sent."),
  afterStep: flag("Between steps", true, "After each batch of tool results. Pi has checked here since 0.84.4."),
  turnEnd: flag("At a turn's end", true, "After the final answer."),
  combine: choice(
    "The two triggers",
    "or",
    { or: "Either is enough", and: "Both are needed" },
    "How a second trigger combines with the first.",
  ),
  maskFirst: flag("Mask before checking", true, "Otherwise the trigger sees the results that are about to be masked."),
  warms: flag("Keeps the cache warm", true, "As Pi does by default. The cache's own setting can overrule it."),
};

export type Timing = ValuesOf<typeof params>;

export const timingBlock = defineBlock({
  type: "standard",
  title: "Check points",
  about: "The moments at which the trigger is asked.",
  params,
  create: (values): Timing => values,
});

export function checksAt(timing: Timing, point: CheckPoint, { live }: Readable): boolean {
  if (point === "beforeRequest") return timing.beforeRequest;
  if (point === "afterStep") return timing.afterStep;
  if (point === "turnStart") return timing.turnStart;
  // No check follows an aborted answer.
  return point === "idle" || (timing.turnEnd && live.session.kindAt(live.position(live.count) - 1) !== Kind.Aborted);
}
