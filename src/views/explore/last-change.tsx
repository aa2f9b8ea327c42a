import "./findings.css";
import { useMemo } from "preact/hooks";
import { effectOfChange } from "../../../sim/compare/words.ts";
import { describeEdit } from "../../../sim/scenario/difference.ts";
import { useWork } from "../../app/app.ts";
import { forgetPrevious } from "../../app/changes.ts";
import type { State } from "../../stage/stage.ts";
import { Figures } from "../figures.tsx";
import { IconButton } from "../icon.tsx";

/** The run that the last change touched: the one in focus if it is among them. */
function touched({ previous, runs, focus }: State): number {
  const first = runs.findIndex((run, index) => run !== previous?.runs[index]);
  return first < 0 || runs[focus] !== previous?.runs[focus] ? focus : first;
}

/** What was last changed, and what that did. */
export function LastChange() {
  const earlier = useWork((state) => state.previous?.scenario);
  const scenario = useWork((state) => state.scenario);
  const index = useWork(touched);
  const run = useWork(({ runs }) => runs[index]);
  const before = useWork(({ previous }) => previous?.runs[index]);
  const edit = useMemo(() => earlier && describeEdit(earlier, scenario), [earlier, scenario]);
  if (!edit) return null;
  const effect = before && before !== run ? effectOfChange(before, run) : "runs as before";
  return (
    <div class="last-change">
      <p role="status">
        {edit}: {run.setup.policy.title} <Figures>{effect}</Figures>.
      </p>
      <IconButton icon="close" label="Hide the run before" onClick={forgetPrevious} />
    </div>
  );
}
