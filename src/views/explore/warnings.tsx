import { useMemo } from "preact/hooks";
import { warningsOf, withFix } from "../../../sim/analysis/warnings.ts";
import { edit } from "../../store/scenario.ts";
import { focusedRun, getState, useStore } from "../../store/store.ts";

/** What is wrong with the policy in focus, the cause in full and its effects a line each, with the fix one click away. */
export function Warnings() {
  const run = useStore(focusedRun);
  const isCompared = useStore((state) => state.runs.length > 1);
  const warnings = useMemo(() => warningsOf(run), [run]);
  if (warnings.length === 0) return null;
  return (
    <ul class="warnings" aria-label="Warnings">
      {warnings.map(({ code, message, advice, fix }, index) => (
        <li key={code} data-code={code}>
          {index === 0 ? (
            <p>
              {isCompared && <b>{run.setup.policy.title}: </b>}
              {message} <b>{advice}</b>
            </p>
          ) : (
            <details>
              <summary>{message}</summary>
              <b>{advice}</b>
            </details>
          )}
          {fix && (
            <button
              type="button"
              title={advice}
              onClick={() => edit((scenario) => withFix(scenario, getState().focus, fix))}
            >
              Fix it
            </button>
          )}
        </li>
      ))}
    </ul>
  );
}
