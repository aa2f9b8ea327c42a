import { useMemo } from "preact/hooks";
import type { Conversation } from "../../../sim/conversation/conversation.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import { withSetting } from "../../../sim/scenario/settings.ts";
import { withOnlyPolicy } from "../../../sim/sweep/plan.ts";
import { edit } from "../../store/scenario.ts";
import { openingStep } from "../../store/steps.ts";
import { focusedPolicy, getState, useStore } from "../../store/store.ts";

/** What the Tune view works on. */
export interface Workload {
  /** With the policy in focus alone, and re-reading as this view's own switch says. */
  scenario: Scenario;
  /** The open log's conversation, or else the first seed's. */
  conversation: Conversation;
  logs: Conversation[];
  /** Equal for equal workloads. */
  key: string;
}

const logIds = new WeakMap<Conversation, number>();
let lastLogId = 0;

function idOf(log: Conversation): number {
  if (!logIds.has(log)) logIds.set(log, ++lastLogId);
  return logIds.get(log) ?? 0;
}

export const useField = (name: string): string | undefined => useStore((state) => state.fields[name]);

export function useWorkload(): Workload {
  const shown = useStore((state) => state.scenario);
  const focus = useStore(focusedPolicy);
  const conversation = useStore((state) => state.runs[0].setup.conversation);
  const isLog = useStore((state) => state.log !== null);
  const rereads = useField("rereads") !== "off";
  return useMemo(() => {
    const scenario = withSetting(withOnlyPolicy(shown, focus), "rereads", rereads);
    const logs = isLog ? [conversation] : [];
    return { scenario, conversation, logs, key: JSON.stringify([scenario, logs.map(idOf)]) };
  }, [shown, focus, conversation, isLog, rereads]);
}

export function openInExplore(scenario: Scenario): void {
  const { view: _, ...fields } = getState().fields;
  edit(() => scenario, { fields, focus: 0, stepIn: openingStep });
}
