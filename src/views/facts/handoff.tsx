import "./facts.css";
import { useMemo } from "preact/hooks";
import { HEADINGS, handoffAt } from "../../../sim/figures/handoff.ts";
import { plural } from "../../../sim/format.ts";
import { currentStep, focusedRun, useShown } from "../../stage/stage.ts";
import { FactRows, NoFacts } from "./fact-list.tsx";

/** The summary at the playhead: an extension's own text, or else the facts that it holds under Pi's headings. */
export function Handoff() {
  const run = useShown(focusedRun);
  const step = useShown(currentStep);
  const handoff = useMemo(() => step && handoffAt(run, step), [run, step]);
  if (!handoff) return <p class="hint">No summary is being sent at this step.</p>;
  const { summary, sections, missing } = handoff;
  return (
    <div class="handoff">
      {summary.text === "" && <p class="empty-summary">The extension's summary is empty.</p>}
      {summary.text && <textarea readOnly aria-label="The extension's summary" rows={6} value={summary.text} />}
      {summary.text === null &&
        (run.setup.conversation.facts.length === 0 ? (
          <NoFacts />
        ) : (
          <>
            <p class="hint">
              No model runs here: these are the facts that its {plural(summary.tokens, "token")} are assumed to hold.
            </p>
            <div class="sections">
              {sections.map(({ category, facts }) => (
                <div key={category}>
                  <h3>{HEADINGS[category]}</h3>
                  {facts.length > 0 ? <FactRows facts={facts} /> : <p class="hint">nothing</p>}
                </div>
              ))}
            </div>
          </>
        ))}
      {missing.length > 0 && (
        <div>
          <h3 class="missing">Left out by this compaction</h3>
          <FactRows facts={missing} />
        </div>
      )}
    </div>
  );
}
