import { useEffect, useMemo, useState } from "preact/hooks";
import { tradeOffOf, whyOf } from "../../../sim/analysis/comparison.ts";
import type { Run } from "../../../sim/engine/run.ts";
import { report, useStore } from "../../store/store.ts";
import { Figures } from "../figures.tsx";

const PAUSE_MS = 250;

/** The cause of what the headline says. Trying other assumptions takes many runs, so that waits for a pause. */
export function Why() {
  const runs = useStore((state) => state.runs);
  const scenario = useStore((state) => state.scenario);
  const why = useMemo(() => whyOf(runs), [runs]);
  const [tried, setTried] = useState({ runs: [] as Run[], text: "" });
  useEffect(() => {
    if (runs.length < 2) return setTried({ runs, text: "" });
    const stop = new AbortController();
    const find = async () => {
      const { findReversals } = await import("../../store/reversals.ts");
      const text = await findReversals(scenario, runs, stop.signal);
      if (!stop.signal.aborted) setTried({ runs, text });
    };
    const timer = setTimeout(() => find().catch((error) => stop.signal.aborted || report(error)), PAUSE_MS);
    return () => {
      clearTimeout(timer);
      stop.abort();
    };
  }, [runs]);
  if (why === "" && tried.text === "") return null;
  return (
    <p class="why">
      {why} <i class={tried.runs === runs ? undefined : "outdated"}>{tried.text}</i>
    </p>
  );
}

export const TradeOff = ({ runs }: { runs: Run[] }) => <Figures>{tradeOffOf(runs)}</Figures>;
