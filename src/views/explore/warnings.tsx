import "./findings.css";
import { useMemo } from "preact/hooks";
import { warningsOf } from "../../../sim/figures/warnings/warnings.ts";
import { withFix } from "../../../sim/scenario/difference.ts";
import { setFields, useWork, work } from "../../app/app.ts";
import { names } from "../../stage/locks.ts";
import { edit } from "../../stage/scenario.ts";
import { focusedRun } from "../../stage/stage.ts";

/** What is wrong with the policy in focus, the cause in full and its effects a line each, with the fix one click away. */
export function Warnings() {
  const run = useWork(focusedRun);
  const isCompared = useWork((state) => state.runs.length > 1);
  const advises = useWork(({ fields }) => !names(fields.hide, "advice"));
  // A fix is for the run on screen, and not for the one that is on its way.
  const isOutdated = useWork(({ waiting }) => waiting !== null);
  const warnings = useMemo(() => warningsOf(run), [run]);
  if (warnings.length === 0) return null;
  return (
    <ul class="warnings" aria-label="Warnings">
      {warnings.map(({ code, message, advice, fix }, index) => (
        <li key={code} data-code={code}>
          {index === 0 ? (
            <p>
              {isCompared && <b>{run.setup.policy.title}: </b>}
              {message} <b>{advises && advice}</b>
            </p>
          ) : (
            <details>
              <summary>{message}</summary>
              <b>{advises && advice}</b>
            </details>
          )}
          {fix && advises && (
            <button
              type="button"
              title={advice}
              disabled={isOutdated}
              onClick={() => edit(work, (scenario) => withFix(scenario, work.getState().focus, fix))}
            >
              Fix it
            </button>
          )}
          {fix && advises && index === 0 && run.setup.policy.name === "pi" && (
            <button
              type="button"
              title="Tune checks this repair on many conversations, and gives lines to paste."
              onClick={() => setFields({ view: "tune" }, true)}
            >
              Get settings to paste
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
