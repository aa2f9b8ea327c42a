import { useMemo } from "preact/hooks";
import { reasonsOf, tradeOffOf } from "../../../sim/compare/words.ts";
import { FIGURES } from "../../../sim/figures/figures.ts";
import type { Run } from "../../../sim/policy/run.ts";
import { useShown } from "../../stage/stage.ts";
import { Figures } from "../figures.tsx";
import { useAfterPause } from "../use-after-pause.ts";

/** The cause of what the headline says. Trying other assumptions takes many runs, so that waits for a pause. */
export function Why() {
  const runs = useShown((state) => state.runs);
  const scenario = useShown((state) => state.scenario);
  const reasons = useMemo(() => reasonsOf(runs), [runs]);
  const { result = "", isCurrent } = useAfterPause(runs, async (signal) =>
    runs.length < 2 ? "" : (await import("../../stage/reversals.ts")).findReversals(scenario, runs, signal),
  );
  const reversals = runs.length < 2 ? "" : result;
  if (reasons.length === 0 && reversals === "") return null;
  return (
    <p class="why">
      {reasons.map(({ figure, text }) => (
        <span key={figure} data-figure={figure && FIGURES[figure].label}>
          {text}{" "}
        </span>
      ))}
      <i class={isCurrent ? undefined : "outdated"}>{reversals}</i>
    </p>
  );
}

export const TradeOff = ({ runs }: { runs: Run[] }) => <Figures>{tradeOffOf(runs)}</Figures>;
