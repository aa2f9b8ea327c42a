// Learn borrows the store to draw its pictures. Meanwhile the user's own work waits here.
import type { Run } from "../../sim/policy/run.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { clampStep, indexFrom } from "./steps.ts";
import { getState, type State, setFields, setState, useStore } from "./store.ts";

type Fields = State["fields"];

/** With `view=learn`, each of these fields opens an activity. With none, Learn shows its list. */
const ACTIVITIES = ["lesson", "practice", "capstone"] as const;
export type Activity = (typeof ACTIVITIES)[number];

export const isLearning = ({ view }: Fields): boolean => view === "learn";
export const activityOf = (fields: Fields): Activity | undefined =>
  ACTIVITIES.find((name) => isLearning(fields) && name in fields);

const pictureOf = ({ scenario, runs, log, awaitsLog, focus, step, zoom }: State) =>
  ({ scenario, runs, log, awaitsLog, focus, step, zoom }) satisfies Partial<State>;
const AT_REST = { playing: false, hover: null, inspected: null };

/** The user's fields, locks among them, and undo history: set aside anywhere in Learn. */
let outside: Pick<State, "fields" | "past" | "future" | "previous"> | null = null;
/** The user's runs: set aside while an activity shows its own. */
let picture: ReturnType<typeof pictureOf> | null = null;
let stagedStep = 0;

/** The state as it will be once Learn is left. */
export const ownWork = (state: State): State => ({ ...state, ...picture, ...outside });

/** What Learn's address holds: its fields, and the playhead once it has been moved from where the activity put it. */
export function learnFields({ fields, step, focus }: State): Fields {
  const isMoved = picture !== null && activityOf(fields) && (step !== stagedStep || focus > 0);
  return isMoved ? { ...fields, step: String(step + 1), ...(focus > 0 && { policy: String(focus + 1) }) } : fields;
}

/** Presenting goes on from one view to the next. */
function goingTo(view: string | undefined, { view: _view, present: _present, ...fields }: Fields): Fields {
  const { present } = getState().fields;
  return { ...(view && { view }), ...fields, ...(present && { present }) };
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
  picture ??= pictureOf(state);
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
  picture = outside = null;
  setState({ fields: goingTo(undefined, {}), revision: getState().revision + 1 });
}

function enter(state: State, before: State): void {
  // A version 1 link to the list holds a scenario, and the link's other fields go with that.
  const { fields, past, future, previous } = state.runs === before.runs || activityOf(state.fields) ? before : state;
  outside = { fields: goingTo(undefined, fields), past, future, previous };
  const added = Object.entries(state.fields).filter(([name, value]) => fields[name] !== value);
  setState({ ...AT_REST, fields: goingTo("learn", Object.fromEntries(added)) });
}

function giveBack(view: string | undefined): void {
  const [own, shown] = [view === "learn" ? null : outside, picture];
  picture = null;
  if (own) outside = null;
  setState({ ...AT_REST, ...shown, ...(own && { fields: goingTo(view, own.fields) }) });
  // Apart, because another scenario on screen empties the undo history.
  if (own) setState({ past: own.past, future: own.future, previous: own.previous });
}

/** Sets the user's work aside and gives it back, by whatever route Learn is entered and left. */
export function followStage(): void {
  useStore.subscribe((state, before) => {
    const isLink = state.runs !== before.runs;
    if (isLearning(state.fields) && !isLearning(before.fields)) enter(state, before);
    // A link that is opened brings work of its own.
    else if (isLink && !isLearning(state.fields)) picture = outside = null;
    else if (isLink && !activityOf(state.fields)) picture = null;
    else if (isLearning(before.fields) && !isLearning(state.fields)) giveBack(state.fields.view);
    else if (activityOf(before.fields) && !activityOf(state.fields)) giveBack("learn");
  });
}
