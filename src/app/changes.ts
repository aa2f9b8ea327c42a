// Undo, redo, and the runs from before the last change.
import { isSame } from "../stage/is-same.ts";
import { show } from "../stage/scenario.ts";
import { newestScenario, type State, type Version } from "../stage/stage.ts";
import { work } from "./app.ts";

const MOST_UNDONE = 100;

const versionOf = ({ scenario, focus, fields }: State): Version => ({ scenario, focus, fields });

/** Another log or other locks is another piece of work, which undo does not reach across. */
const workOf = ({ log, fields }: State): string => [log?.mark, fields.hide, fields.lock].join();

/** Every version that undo and redo can reach, oldest first. The one on screen is at `past.length`. */
const versionsOf = (state: State): Version[] => [...state.past, versionOf(state), ...state.future.toReversed()];

/** Undo and redo return to a version itself. Back and Forward read a copy of a neighbour from the address. */
function placeReturnedTo(state: State, old: State): number {
  const isFromAddress = state.revision === old.revision;
  return versionsOf(old).findIndex(
    ({ scenario }, place) =>
      scenario === state.scenario ||
      (isFromAddress && Math.abs(place - old.past.length) === 1 && isSame(scenario, state.scenario)),
  );
}

function afterChange(state: State, old: State): Partial<State> {
  if (old.runs.length === 0 || workOf(state) !== workOf(old)) return { past: [], future: [], previous: null };
  const continuesDrag = state.revision === old.revision && state.moves === old.moves;
  if (continuesDrag) return {};
  const [versions, place] = [versionsOf(old), placeReturnedTo(state, old)];
  if (place < 0 && isSame(state.scenario, old.scenario)) return {};
  const isComparable = state.scenario.title === old.scenario.title && state.runs.length === old.runs.length;
  const previous = isComparable ? { scenario: old.scenario, runs: old.runs } : null;
  if (place < 0) return { past: [...old.past, versionOf(old)].slice(-MOST_UNDONE), future: [], previous };
  return { past: versions.slice(0, place), future: versions.slice(place + 1).reverse(), previous };
}

export function followChanges(): void {
  work.subscribe((state, old) => {
    if (state.scenario !== old.scenario || workOf(state) !== workOf(old)) work.setState(afterChange(state, old));
  });
}

/** Counts from the version that is on its way to the screen. Undoing a new change that is still running cancels it. */
function travel(way: 1 | -1): void {
  const state = work.getState();
  const versions = versionsOf(state);
  const from = versions.findIndex(({ scenario }) => scenario === newestScenario(state));
  if (from < 0 ? way < 0 : from + way === state.past.length) state.waiting?.cancel();
  else if (from >= 0 && versions[from + way]) {
    const { scenario, focus, fields } = versions[from + way];
    const { colors: _, ...own } = state.fields;
    show(work, scenario, { focus, fields: { ...own, ...(fields.colors && { colors: fields.colors }) } });
  }
}

export const undo = (): void => travel(-1);
export const redo = (): void => travel(1);

export const forgetPrevious = (): void => work.setState({ previous: null });
