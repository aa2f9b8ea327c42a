import { useMemo } from "preact/hooks";
import { withOnlyPolicy } from "../../../sim/compare/sweep/plan.ts";
import type { Conversation } from "../../../sim/conversation/conversation.ts";
import type { Replay } from "../../../sim/logs/replay.ts";
import { onceEach } from "../../../sim/memo.ts";
import { replayedConversation } from "../../../sim/scenario/replay/what-if.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import { useWork } from "../../app/app.ts";
import { presentIn } from "./preview.ts";

/** What the Tune view works on. */
export interface Workload {
  /** With the policy in focus alone. */
  scenario: Scenario;
  /** The open log's conversation, or else the first seed's. */
  conversation: Conversation;
  replays: Replay[];
  logs: Conversation[];
  /** Equal for equal workloads. */
  key: string;
}

let lastLogId = 0;
const idOf = onceEach((_: Conversation) => ++lastLogId);

export const useField = (name: string): string | undefined => useWork((state) => state.fields[name]);

export function useWorkload(): Workload {
  const shown = useWork((state) => presentIn(state).scenario);
  const focus = useWork((state) => presentIn(state).focus);
  const first = useWork((state) => state.runs[0].setup.conversation);
  const log = useWork((state) => state.log);

  return useMemo(() => {
    const scenario = withOnlyPolicy(shown, focus);
    const replays = log ? [log.replay, ...(log.tuned?.others ?? [])] : [];
    const logs = log ? [first, ...replays.slice(1).map((replay) => replayedConversation(replay, shown))] : [];
    return { scenario, conversation: first, replays, logs, key: JSON.stringify([scenario, logs.map(idOf)]) };
  }, [shown, focus, first, log]);
}
