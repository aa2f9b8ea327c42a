import { useEffect, useMemo, useState } from "preact/hooks";
import { traceField } from "../../../sim/scenario/replay/trace-link.ts";
import { useStage } from "../../stage/stage.ts";
import { type Draft, draftOf } from "./draft.ts";

// A teacher types it once, and shows many codes.
let lastBase = "";

/** `fitting` is the open log's trace, if a link has room for it. */
export function useDraft() {
  const stage = useStage();
  const { log } = stage.getState();
  const fitting = useMemo(() => log?.trace ?? (log && traceField(log.replay)) ?? undefined, [log]);
  const [draft, setDraft] = useState<Draft>(() => ({ ...draftOf(stage.getState()), trace: fitting, base: lastBase }));
  // The link holds the playhead, so it would change while it is copied or scanned.
  useEffect(() => stage.setState({ playing: false }), []);
  const change = (changes: Partial<Draft>): void => {
    lastBase = changes.base ?? lastBase;
    setDraft((old) => ({ ...old, ...changes }));
  };
  return { draft, change, fitting };
}

export type Drafting = ReturnType<typeof useDraft>;
