import { useEffect, useMemo, useState } from "preact/hooks";
import { tradeOffOf, whyOf } from "../../../sim/analysis/comparison.ts";
import { headlineOf } from "../../../sim/analysis/headline.ts";
import type { Run } from "../../../sim/engine/run.ts";
import { report, useStore } from "../../store/store.ts";
import { Figures } from "../figures.tsx";
import { lazy } from "../lazy.tsx";

const ReplayHeadline = lazy(async () => (await import("../replay/replay-headline.tsx")).ReplayHeadline);

const PAUSE_MS = 250;

/** The cause of what the headline says. Trying other assumptions takes many runs, so that waits for a pause. */
function Why() {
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

/** What happened, in a sentence; with several policies, how they trade. */
export function Headline() {
  const runs = useStore((state) => state.runs);
  const replay = useStore((state) => state.log?.replay);
  const awaitsLog = useStore((state) => state.awaitsLog);
  const recorded = runs.find((run) => run.recorded);

  return (
    <>
      {awaitsLog && (
        <p class="awaits-log">
          <b>This link was made with a session log, which it does not hold.</b> Below are its settings on a generated
          conversation. Drop the log or its trace on this page to see the real one.
        </p>
      )}
      {recorded && replay ? (
        <ReplayHeadline recorded={recorded} replay={replay} />
      ) : (
        <>
          <h1 class="headline">
            <Figures>{runs.length > 1 ? tradeOffOf(runs) : headlineOf(runs[0])}</Figures>
          </h1>
          <Why />
        </>
      )}
    </>
  );
}
