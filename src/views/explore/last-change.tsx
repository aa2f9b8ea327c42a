import "./findings.css";
import { useMemo } from "preact/hooks";
import { effectOfChange } from "../../../sim/compare/words.ts";
import { describeEdit } from "../../../sim/scenario/difference.ts";
import { useWork } from "../../app/app.ts";
import { forgetPrevious } from "../../app/changes.ts";
import { focusedRun, ghostOf } from "../../stage/stage.ts";
import { Figures } from "../figures.tsx";
import { IconButton } from "../icon.tsx";

/** What was last changed, and what that did to the policy in focus. */
export function LastChange() {
  const earlier = useWork((state) => state.previous?.scenario);
  const scenario = useWork((state) => state.scenario);
  const [ghost, run] = [useWork(ghostOf), useWork(focusedRun)];
  const edit = useMemo(() => earlier && describeEdit(earlier, scenario), [earlier, scenario]);
  if (!edit) return null;
  const effect = ghost ? effectOfChange(ghost, run) : "runs as before";
  return (
    <div class="last-change">
      <p role="status">
        {edit}: {run.setup.policy.title} <Figures>{effect}</Figures>.
      </p>
      <IconButton icon="close" label="Hide the run before" onClick={forgetPrevious} />
    </div>
  );
}
