import { useMemo } from "preact/hooks";
import { billBasis, billSentence, whatIfSentence } from "../../../sim/compare/bill-words.ts";
import type { Replay } from "../../../sim/logs/replay.ts";
import type { Run } from "../../../sim/policy/run.ts";
import { UNLISTED } from "../../../sim/scenario/replay/logged-model.ts";
import { useShown } from "../../stage/stage.ts";
import { Figures } from "../figures.tsx";

/** The bill and the what-if, and under them what the bill rests on. */
export function ReplayHeadline({
  recorded,
  replay,
  Sentence,
}: {
  recorded: Run;
  replay: Replay;
  Sentence: "h1" | "p";
}) {
  const scenario = useShown((state) => state.scenario);
  const runs = useShown((state) => state.runs);
  const [bill, basis] = useMemo(
    () => [billSentence(scenario, replay), billBasis(scenario, replay)],
    [scenario.model, replay],
  );
  const whatIf = useMemo(
    () =>
      whatIfSentence(
        recorded,
        runs.filter((run) => !run.recorded),
      ),
    [runs],
  );
  return (
    <>
      <Sentence class="headline">
        <Figures>{`${bill} ${whatIf}`}</Figures>
      </Sentence>
      <p class="why">
        {basis} {scenario.model.name === UNLISTED && "Enter its prices and its window under Model."}
      </p>
    </>
  );
}
