import { useEffect, useMemo, useState } from "preact/hooks";
import { traceField } from "../../../sim/scenario/replay/trace-link.ts";
import { useShown, useStage } from "../../stage/stage.ts";
import { type Draft, draftOf } from "./draft.ts";

// A teacher types it once, and shows many codes.
let lastBase = "";

/** `fitting` is the open log's trace, if a link has room for it. */
export function useDraft() {
  const stage = useStage();
  const [scenario, log] = [useShown((state) => state.scenario), useShown((state) => state.log)];
  const fitting = useMemo(() => log?.trace ?? (log && traceField(log.replay)) ?? undefined, [log]);
  // Only the user's changes are kept, since another scenario or log may still arrive behind the dialog.
  const [changed, setChanged] = useState<Partial<Draft>>({});
  const draft = useMemo((): Draft => {
    const own = { ...draftOf(stage.getState()), trace: fitting, base: lastBase, ...changed };
    return { ...own, trace: own.trace && fitting };
  }, [scenario, fitting, changed]);
  // The link holds the playhead, so it would change while it is copied or scanned.
  useEffect(() => stage.setState({ playing: false }), []);
  const change = (changes: Partial<Draft>): void => {
    lastBase = changes.base ?? lastBase;
    setChanged((old) => ({ ...old, ...changes }));
  };
  return { draft, change, fitting };
}

export type Drafting = ReturnType<typeof useDraft>;
