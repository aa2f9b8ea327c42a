// Undo, redo, and the runs from before the last change.
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { show } from "./scenario.ts";
import { getState, type State, setState, useStore, type Version } from "./store.ts";

const MOST_UNDONE = 100;

const versionOf = ({ scenario, focus, fields }: State): Version => ({ scenario, focus, fields });
const isSame = (a: Scenario, b: Scenario): boolean => JSON.stringify(a) === JSON.stringify(b);

/** Another log, other locks or a lesson is another piece of work, which undo does not reach across. */
const workOf = ({ log, fields }: State): string =>
  [log?.mark, fields.hide, fields.lock, fields.view === "learn"].join();

/** The undo or redo that is being shown, and the stacks once it is. */
let travel: (Pick<State, "past" | "future"> & { scenario: Scenario }) | null = null;

function afterChange(state: State, old: State): Partial<State> {
  if (old.runs.length === 0 || workOf(state) !== workOf(old)) return { past: [], future: [], previous: null };
  const continuesDrag = state.revision === old.revision && state.moves === old.moves;
  if (continuesDrag || isSame(state.scenario, old.scenario)) return {};
  const isComparable = state.scenario.title === old.scenario.title && state.runs.length === old.runs.length;
  const { past, future } =
    travel?.scenario === state.scenario ? travel : { past: [...old.past, versionOf(old)], future: [] };
  travel = null;
  return {
    past: past.slice(-MOST_UNDONE),
    future,
    previous: isComparable ? { scenario: old.scenario, runs: old.runs } : null,
  };
}

export function followChanges(): void {
  useStore.subscribe((state, old) => {
    if (state.scenario !== old.scenario || workOf(state) !== workOf(old)) setState(afterChange(state, old));
  });
}

function travelTo({ scenario, focus, fields }: Version, past: Version[], future: Version[]): void {
  travel = { scenario, past, future };
  const { colors: _colors, ...own } = getState().fields;
  show(scenario, { focus, fields: { ...own, ...(fields.colors && { colors: fields.colors }) } });
}

export function undo(): void {
  const state = getState();
  const version = state.past.at(-1);
  if (version) travelTo(version, state.past.slice(0, -1), [...state.future, versionOf(state)]);
}

export function redo(): void {
  const state = getState();
  const version = state.future.at(-1);
  if (version) travelTo(version, [...state.past, versionOf(state)], state.future.slice(0, -1));
}

export const forgetPrevious = (): void => setState({ previous: null });
