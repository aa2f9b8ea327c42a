import { headlineOf } from "../../../sim/figures/headline.ts";
import { isTextless, traceCaveat } from "../../../sim/scenario/tools.ts";
import { useStore } from "../../store/store.ts";
import { AwaitsLog } from "../awaits-log.tsx";
import { Figures } from "../figures.tsx";
import { lazy } from "../lazy.tsx";

const ReplayHeadline = lazy(async () => (await import("../replay/replay-headline.tsx")).ReplayHeadline);
const TradeOff = lazy(async () => (await import("./why.tsx")).TradeOff);
const Why = lazy(async () => (await import("./why.tsx")).Why);

/** What happened, in a sentence; with several policies, how they trade. */
export function Headline() {
  const runs = useStore((state) => state.runs);
  const replay = useStore((state) => state.log?.replay);
  const caveat = useStore(({ log, scenario }) => log && isTextless(log.replay) && traceCaveat(scenario));
  const recorded = runs.find((run) => run.recorded);

  return (
    <>
      <AwaitsLog />
      {caveat && <p class="caution">{caveat}</p>}
      {recorded && replay ? (
        <ReplayHeadline recorded={recorded} replay={replay} />
      ) : (
        <>
          <h1 class="headline">
            {runs.length > 1 ? <TradeOff runs={runs} /> : <Figures>{headlineOf(runs[0])}</Figures>}
          </h1>
          <Why />
        </>
      )}
    </>
  );
}
