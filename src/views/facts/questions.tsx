import "./facts.css";
import { useMemo } from "preact/hooks";
import { fourQuestions } from "../../../sim/figures/four-questions.ts";
import { formatCount } from "../../../sim/format.ts";
import { focusedRun, useShown } from "../../stage/stage.ts";
import { Figures } from "../figures.tsx";

/** The four questions, for the last compaction at or before the playhead. */
export function Questions() {
  const run = useShown(focusedRun);
  const step = useShown((state) => state.step);
  const compaction = run.steps.findLast((each, index) => index <= step && each.type === "compaction");
  const made = compaction?.type === "compaction" ? compaction : null;
  const answers = useMemo(() => made && fourQuestions(run, made), [run, made]);
  if (!made || !answers) return <p class="hint">Nothing has been compacted by this step.</p>;
  return (
    <div class="questions">
      <p class="hint">
        Compaction {formatCount(run.compactions.indexOf(made) + 1)} of {formatCount(run.compactions.length)}
      </p>
      {answers.map(({ question, answer }) => (
        <div key={question}>
          <h3>{question}</h3>
          <p>
            <Figures>{answer}</Figures>
          </p>
        </div>
      ))}
    </div>
  );
}
