import { readBlock } from "../catalog/policies.ts";
import type { Setup } from "../engine/run.ts";
import type { CheckPoint, Trigger } from "../policy/interfaces.ts";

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

/** The setup that compacts at these check points and at no others. */
export function withSchedule(setup: Setup, schedule: readonly ScheduledCheck[]): Setup {
  const due = new Set(schedule.map(({ at, point }) => `${point} ${at}`));
  return withTrigger(setup, { fires: ({ at, point }) => due.has(`${point} ${at}`) });
}
