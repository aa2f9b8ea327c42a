import { getState, type State, setState, useStore } from "./store.ts";

export type Fields = State["fields"];

/** With `view=learn`, each of these fields opens an activity. With none, Learn shows its list. */
const ACTIVITIES = ["lesson", "practice", "capstone"] as const;
export type Activity = (typeof ACTIVITIES)[number];

export const isLearning = ({ view }: Fields): boolean => view === "learn";
export const activityOf = (fields: Fields): Activity | undefined =>
  ACTIVITIES.find((name) => isLearning(fields) && name in fields);

export const pictureOf = ({ scenario, runs, log, awaitsLog, focus, step, zoom }: State) =>
  ({ scenario, runs, log, awaitsLog, focus, step, zoom }) satisfies Partial<State>;
export const AT_REST = { playing: false, hover: null, inspected: null };

interface Aside {
  /** The user's fields, locks among them, and undo history: set aside anywhere in Learn. */
  outside: Pick<State, "fields" | "past" | "future" | "previous"> | null;
  /** The user's runs: set aside while an activity shows its own. */
  picture: ReturnType<typeof pictureOf> | null;
}

export const aside: Aside = { outside: null, picture: null };

/** Presenting goes on from one view to the next. */
export function goingTo(view: string | undefined, { view: _view, present: _present, ...fields }: Fields): Fields {
  const { present } = getState().fields;
  return { ...(view && { view }), ...fields, ...(present && { present }) };
}

function enter(state: State, before: State): void {
  // A version 1 link to the list holds a scenario, and the link's other fields go with that.
  const { fields, past, future, previous } = state.runs === before.runs || activityOf(state.fields) ? before : state;
  aside.outside = { fields: goingTo(undefined, fields), past, future, previous };
  const added = Object.entries(state.fields).filter(([name, value]) => fields[name] !== value);
  setState({ ...AT_REST, fields: goingTo("learn", Object.fromEntries(added)) });
}

function giveBack(view: string | undefined): void {
  const [own, shown] = [view === "learn" ? null : aside.outside, aside.picture];
  aside.picture = null;
  if (own) aside.outside = null;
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
    else if (isLink && !isLearning(state.fields)) aside.picture = aside.outside = null;
    else if (isLink && !activityOf(state.fields)) aside.picture = null;
    else if (isLearning(before.fields) && !isLearning(state.fields)) giveBack(state.fields.view);
    else if (activityOf(before.fields) && !activityOf(state.fields)) giveBack("learn");
  });
}
