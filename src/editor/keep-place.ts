import { clampStep, matchingStep } from "../store/steps.ts";
import { currentStep, focusedRun, type State, setState, useStore } from "../store/store.ts";

/**
 * Half-typed code ends its run early, which pushes the playhead back. Until the function returned is called,
 * each new run gets the place that the playhead had before the fault, unless it has been moved since.
 */
export function keepPlaceThroughFaults(): () => void {
  let kept: State | null = null;
  return useStore.subscribe((state, before) => {
    if (state.moves !== before.moves || state.focus !== before.focus) kept = null;
    else if (state.runs !== before.runs) {
      const run = focusedRun(state);
      const [was, step] = [kept, kept && currentStep(kept)];
      kept = run.error ? (kept ?? before) : null;
      if (was && step) setState({ step: clampStep(run, matchingStep(focusedRun(was), step, run)) });
    }
  });
}
