// One scenario on show. Explore, an activity in Learn and each figure make their own, so a page can hold many.
import { createContext } from "preact";
import { useContext } from "preact/hooks";
import { createStore, type StoreApi, useStore } from "zustand";
import type { Fact } from "../../sim/conversation/conversation.ts";
import type { BeatName } from "../../sim/figures/story.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import type { Run } from "../../sim/policy/run.ts";
import { firstPreset } from "../../sim/scenario/first-preset.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import type { Item } from "../strips/layout.ts";
import { createNotices, type Notices } from "./notices.ts";
import type { Waiting } from "./scenario.ts";

export interface OpenLog {
  name: string;
  replay: Replay;
  /** Tells it from other logs, and is the same for its trace. */
  mark: string;
  /** Packed, if it came in a link. Only then does the address hold it. */
  trace?: string;
  /** If it was opened for advice: more sessions of the same agent and model, and a note on any that are left out. */
  tuned?: { others: Replay[]; note: string | null };
}

export type Fields = Record<string, string>;
export type Version = Pick<State, "scenario" | "focus" | "fields">;

export interface State {
  scenario: Scenario;
  /** The scenario that is on its way to the screen, while what it needs loads or its runs are made. */
  waiting: Waiting | null;
  /** Takes the place of the generated conversation. Its text never enters the address. */
  log: OpenLog | null;
  /** The mark of the log that a link was made with, if it does not hold it. */
  awaitsLog: string | null;
  /** One for each policy, then a log's own run if it is shown; empty only until the first scenario has run. */
  runs: Run[];
  /** What was shown before the last change, if it can be compared with what is shown now. */
  previous: { scenario: Scenario; runs: Run[] } | null;
  /** What undo and redo lead to, the nearest last. */
  past: Version[];
  future: Version[];
  /** Goes up with each change that Back should undo. */
  revision: number;
  /** The run that the controls, the playhead and the strips follow. */
  focus: number;
  /** The playhead: an index into that run's steps. */
  step: number;
  /** Goes up when the playhead is moved, but not when an edit shifts it, so that only a move starts an animation. */
  moves: number;
  playing: boolean;
  speed: number;
  /** How far the story of a compaction has been told, while one is. */
  beat: BeatName | null;
  /** The rest of its link: `view`, `axis`, `chart`, `hide`, `lock` and whatever a view keeps there. */
  fields: Fields;
  /** In the units of the charts' shared axis. */
  zoom: [from: number, to: number] | null;
  /** The step under the pointer. */
  hover: number | null;
  inspected: Item | null;
  /** The fact that was last clicked, which the open message marks. */
  marked: Fact | null;
}

export interface Stage extends StoreApi<State> {
  notices: Notices;
}

export function createStage(notices = createNotices()): Stage {
  const store = createStore<State>(() => ({
    scenario: firstPreset(),
    waiting: null,
    log: null,
    awaitsLog: null,
    runs: [],
    previous: null,
    past: [],
    future: [],
    revision: 0,
    focus: 0,
    step: 0,
    moves: 0,
    playing: false,
    speed: 1,
    beat: null,
    fields: {},
    zoom: null,
    hover: null,
    inspected: null,
    marked: null,
  }));
  return { ...store, notices };
}

/** Every root that is rendered provides one. */
export const StageContext = createContext<Stage | null>(null);
export const useStage = (): Stage => useContext(StageContext) as Stage;
export const useShown = <Value>(select: (state: State) => Value): Value => useStore(useStage(), select);

export const focusedRun = (state: State): Run => state.runs[state.focus];
/** The index of the policy in focus. A log's own run has none, so the last stands in. */
export const focusedPolicy = (state: State): number => Math.min(state.focus, state.scenario.policies.length - 1);
export const policyRun = (state: State): Run => state.runs[focusedPolicy(state)];
/** The run in focus as it was before the last change, if that change touched it. */
export function ghostOf({ previous, runs, focus }: State): Run | null {
  const before = previous?.runs.at(focus);
  return before && before !== runs[focus] ? before : null;
}
/** `undefined` in a run with no steps. */
export const currentStep = (state: State) => state.runs.at(state.focus)?.steps.at(state.step);
/** What the next edit builds on, and what a control shows, so that it does not spring back while its change is run. */
export const newestScenario = ({ waiting, scenario }: State): Scenario => waiting?.scenario ?? scenario;
/** The index in that scenario of the policy that the controls edit. A change that is waiting may have moved it. */
export const editedPolicy = (state: State): number =>
  Math.min(state.waiting?.options.focus ?? state.focus, newestScenario(state).policies.length - 1);

/** `null` removes a field. */
export const withFields = (fields: Fields, changes: Record<string, string | null | undefined>): Fields =>
  Object.fromEntries(
    Object.entries({ ...fields, ...changes }).filter((entry): entry is [string, string] => entry[1] != null),
  );
