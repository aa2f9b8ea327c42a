// What an activity in Learn does with the store that it has borrowed.
import type { Run } from "../../sim/policy/run.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { AT_REST, activityOf, aside, type Fields, goingTo, isLearning, pictureOf } from "./stage.ts";
import { clampStep, indexFrom } from "./steps.ts";
import { getState, type State, setFields, setState } from "./store.ts";

let stagedStep = 0;

/** The state as it will be once Learn is left. */
export const ownWork = (state: State): State => ({ ...state, ...aside.picture, ...aside.outside });

/** What Learn's address holds: its fields, and the playhead once it has been moved from where the activity put it. */
export function learnFields({ fields, step, focus }: State): Fields {
  const isMoved = aside.picture !== null && activityOf(fields) && (step !== stagedStep || focus > 0);
  return isMoved ? { ...fields, step: String(step + 1), ...(focus > 0 && { policy: String(focus + 1) }) } : fields;
}

/** Opens an activity with these fields and no others, or with none the list. Back undoes it. */
export function openActivity(fields: Fields = {}, index = 0): void {
  const page = index > 0 && { page: String(index + 1) };
  setState({ fields: goingTo("learn", { ...fields, ...page }), revision: getState().revision + 1 });
}

/** Names a set of problems, in few enough digits to call out to a room. */
export const newSeed = (): string => String(10_000 + Math.floor(90_000 * Math.random()));

interface Staged {
  scenario: Scenario;
  runs: Run[];
  step: number;
  /** What the charts draw faintly, to compare with. */
  previous?: State["previous"];
}

/**
 * Shows an activity's runs, with the playhead at `step` unless the address says otherwise. `animates` starts that
 * step's animation, which should not begin again at each move of a slider.
 */
export function showOnStage(shown: Staged, animates = true): void {
  if (!activityOf(getState().fields)) return;
  getState().task?.cancel?.();
  const state = getState();
  const { scenario, runs, previous = null } = shown;
  const { step, policy, ...fields } = state.fields;
  const focus = Math.min(indexFrom(policy) ?? 0, runs.length - 1);
  aside.picture ??= pictureOf(state);
  stagedStep = clampStep(runs[0], shown.step);
  setState({
    ...AT_REST,
    scenario,
    runs,
    previous,
    fields,
    focus,
    step: clampStep(runs[focus], indexFrom(step) ?? stagedStep),
    moves: state.moves + Number(animates),
    log: null,
    awaitsLog: null,
    zoom: null,
    notice: null,
  });
}

/** Returns to the user's own work, which is where an opened file belongs. */
export function leaveLearn(): void {
  if (isLearning(getState().fields)) setFields({ view: null }, true);
}

/** Takes what is on stage to Explore, in place of the user's own work. */
export function openInExplore(): void {
  aside.picture = aside.outside = null;
  setState({ fields: goingTo(undefined, {}), revision: getState().revision + 1 });
}
