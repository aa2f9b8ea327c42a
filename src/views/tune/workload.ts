import { useEffect, useMemo } from "preact/hooks";
import type { Conversation } from "../../../sim/conversation/conversation.ts";
import type { Replay } from "../../../sim/logs/replay.ts";
import { onceEach } from "../../../sim/once-each.ts";
import { agentPolicy } from "../../../sim/replay/schedule.ts";
import { replayedConversation } from "../../../sim/replay/what-if.ts";
import { findPreset } from "../../../sim/scenario/presets.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import { withSetting } from "../../../sim/scenario/settings.ts";
import { withOnlyPolicy } from "../../../sim/sweep/plan.ts";
import { isSame } from "../../store/is-same.ts";
import { focusPolicy } from "../../store/playback.ts";
import { setSetting } from "../../store/scenario.ts";
import { focusedPolicy, getState, useStore } from "../../store/store.ts";

/** What the Tune view works on. */
export interface Workload {
  /** With the policy in focus alone, and re-reading as this view's own switch says. */
  scenario: Scenario;
  /** The open log's conversation, or else the first seed's. */
  conversation: Conversation;
  replays: Replay[];
  logs: Conversation[];
  /** Equal for equal workloads. */
  key: string;
}

const adopted = new WeakSet<Replay>();
let lastLogId = 0;
const idOf = onceEach((_: Conversation) => ++lastLogId);

export const useField = (name: string): string | undefined => useStore((state) => state.fields[name]);

/** Pi is only the page's default, so advice on another agent's log is for that agent. Choosing Pi again is respected. */
function useLogsAgent(): void {
  const log = useStore((state) => state.log);
  useEffect(() => {
    if (!log || adopted.has(log.replay)) return;
    adopted.add(log.replay);
    const agent = agentPolicy(log.replay);
    const { policies } = getState().scenario;
    const place = policies.findIndex(({ name }) => name === agent.name);
    if (place >= 0) focusPolicy(place);
    else if (isSame(policies, findPreset().policies))
      setSetting("policy", agent.name, { undoable: false, notice: getState().notice });
  }, [log]);
}

export function useWorkload(): Workload {
  useLogsAgent();
  const shown = useStore((state) => state.scenario);
  const focus = useStore(focusedPolicy);
  const first = useStore((state) => state.runs[0].setup.conversation);
  const log = useStore((state) => state.log);
  const rereads = useField("rereads") !== "off";
  return useMemo(() => {
    const scenario = withSetting(withOnlyPolicy(shown, focus), "rereads", rereads);
    const replays = log ? [log.replay, ...(log.others ?? [])] : [];
    const logs = log ? [first, ...replays.slice(1).map((replay) => replayedConversation(replay, shown))] : [];
    return { scenario, conversation: first, replays, logs, key: JSON.stringify([scenario, logs.map(idOf)]) };
  }, [shown, focus, first, log, rereads]);
}
