// Where in Learn the user is, and the stage of the activity there.
import type { Run } from "../../sim/policy/run.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { openScenario } from "../stage/scenario.ts";
import { createStage, type Fields, type State, withFields } from "../stage/stage.ts";
import { clampStep, indexFrom } from "../stage/steps.ts";
import { followPlayhead } from "../stage/zoom.ts";
import { type AppState, notices, setLearn, useApp, work } from "./app.ts";

/** Each of these fields opens an activity. With none, Learn shows its essay and its list. */
const ACTIVITIES = ["lesson", "practice", "capstone"] as const;
export type Activity = (typeof ACTIVITIES)[number];

const NONE: Fields = {};
export const learnFields = ({ learn }: AppState): Fields => learn ?? NONE;
export const activityOf = (fields: Fields | null): Activity | undefined =>
  ACTIVITIES.find((name) => fields && name in fields);

/** `null` removes a field. With `undoable`, Back returns to the old ones. */
export function setLearnFields(changes: Record<string, string | null>, undoable = false): void {
  const { learn } = useApp.getState();
  if (learn) setLearn(withFields(learn, changes), undoable);
}

/** Opens an activity with these fields and no others, or with none the list. Back undoes it. */
export function openActivity(fields: Fields = { section: "lessons" }, index = 0): void {
  setLearn({ ...fields, ...(index > 0 && { page: String(index + 1) }) });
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

/** Where the activity put the playhead. The address holds only a move from there. */
let stagedStep = 0;

function createActivityStage() {
  const stage = createStage(notices);
  followPlayhead(stage);
  stage.subscribe(({ step, focus }) => {
    const moved = step !== stagedStep || focus > 0 ? { step: String(step + 1) } : NONE;
    const playhead = focus > 0 ? { ...moved, policy: String(focus + 1) } : moved;
    const { playhead: old, learn } = useApp.getState();
    if (learn && (playhead.step !== old.step || playhead.policy !== old.policy)) useApp.setState({ playhead });
  });
  return stage;
}

/**
 * Shows an activity's runs, with the playhead at `step` unless the address says otherwise. `animates` starts that
 * step's animation, which should not begin again at each move of a slider.
 */
export function showOnStage({ scenario, runs, step: own, previous = null }: Staged, animates = true): void {
  const { learn, activity } = useApp.getState();
  if (!learn || !activityOf(learn)) return;
  const stage = activity ?? createActivityStage();
  const { step, policy, ...fields } = learn;
  const focus = Math.min(indexFrom(policy) ?? 0, runs.length - 1);
  stagedStep = clampStep(runs[0], own);
  stage.setState(({ moves }) => ({
    scenario,
    runs,
    previous,
    focus,
    step: clampStep(runs[focus], indexFrom(step) ?? stagedStep),
    moves: moves + Number(animates),
    playing: false,
    hover: null,
    inspected: null,
    zoom: null,
  }));
  useApp.setState({ activity: stage, learn: fields });
  notices.setState({ notice: null });
}

/** Takes what is on stage to Explore, in place of the user's own work. */
export async function openInExplore(): Promise<void> {
  const shown = useApp.getState().activity?.getState();
  const options = { fields: {}, focus: shown?.focus, stepIn: () => shown?.step ?? 0, undoable: false };
  if (shown && (await openScenario(work, shown.scenario, options))) setLearn(null);
}
