import "./headline.css";
import { headlineOf } from "../../../sim/figures/headline.ts";
import { isTextless, traceCaveat } from "../../../sim/scenario/tools.ts";
import { useShown } from "../../stage/stage.ts";
import { AwaitsLog } from "../awaits-log.tsx";
import { Figures } from "../figures.tsx";
import { lazy } from "../lazy.tsx";

const ReplayHeadline = lazy(async () => (await import("../replay/replay-headline.tsx")).ReplayHeadline);
const TradeOff = lazy(async () => (await import("./why.tsx")).TradeOff);
const Why = lazy(async () => (await import("./why.tsx")).Why);

/** What happened, in a sentence; with several policies, how they trade. In someone else's page it is no heading. */
export function Headline({ isEmbedded = false }: { isEmbedded?: boolean }) {
  const Sentence = isEmbedded ? "p" : "h1";
  const runs = useShown((state) => state.runs);
  const replay = useShown((state) => state.log?.replay);
  const caveat = useShown(({ log, scenario }) => log && isTextless(log.replay) && traceCaveat(scenario));
  const recorded = runs.find((run) => run.recorded);

  return (
    <>
      <AwaitsLog takesFiles={!isEmbedded} />
      {caveat && <p class="caution">{caveat}</p>}
      {recorded && replay ? (
        <ReplayHeadline recorded={recorded} replay={replay} Sentence={Sentence} />
      ) : (
        <>
          <Sentence class="headline">
            {runs.length > 1 ? <TradeOff runs={runs} /> : <Figures>{headlineOf(runs[0])}</Figures>}
          </Sentence>
          <Why />
        </>
      )}
    </>
  );
}
