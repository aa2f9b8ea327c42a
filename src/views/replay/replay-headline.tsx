import { useMemo } from "preact/hooks";
import { billBasis, billSentence, whatIfSentence } from "../../../sim/compare/bill-words.ts";
import type { Replay } from "../../../sim/logs/replay.ts";
import type { Run } from "../../../sim/policy/run.ts";
import { UNLISTED } from "../../../sim/scenario/replay/logged-model.ts";
import { useStore } from "../../store/store.ts";
import { Figures } from "../figures.tsx";

/** The bill and the what-if, and under them what the bill rests on. */
export function ReplayHeadline({ recorded, replay }: { recorded: Run; replay: Replay }) {
  const scenario = useStore((state) => state.scenario);
  const runs = useStore((state) => state.runs);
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
      <h1 class="headline">
        <Figures>{`${bill} ${whatIf}`}</Figures>
      </h1>
      <p class="why">
        {basis} {scenario.model.name === UNLISTED && "Enter its prices and its window under Model."}
      </p>
    </>
  );
}
