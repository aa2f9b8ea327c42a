import { create } from "zustand";
import type { SessionRow, SkippedFile } from "../../sim/compare/report/survey.ts";
import type { Note } from "../../sim/engine/context.ts";
import type { BeatName } from "../../sim/figures/story.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import type { Run } from "../../sim/policy/run.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";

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

export interface ShelvedSession extends SessionRow {
  /** Its own file, and then its sub-agents'. */
  files: Map<string, File>;
}

/** Something in a strip: a stored message by its position, the system prompt, or a note such as the summary. */
export type Item = number | "system" | Note;

interface Notice {
  tone: "error" | "info";
  text: string;
}

export type Version = Pick<State, "scenario" | "focus" | "fields">;

export interface State {
  scenario: Scenario;
  /** Takes the place of the generated conversation. Its text never enters the address. */
  log: OpenLog | null;
  /** The mark of the log that a link was made with, if it does not hold it. */
  awaitsLog: string | null;
  /** Every session opened so far. Each is read again when it is picked. */
  shelf: { sessions: ShelvedSession[]; skipped: SkippedFile[] };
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
  /** The stage that the story of a compaction has reached, while one is told. */
  beat: BeatName | null;
  /** The rest of the address: `view`, `axis`, `chart`, `hide`, `lock` and whatever a view keeps there. */
  fields: Record<string, string>;
  /** In the units of the charts' shared axis. */
  zoom: [from: number, to: number] | null;
  /** The step under the pointer. */
  hover: number | null;
  inspected: Item | null;
  dialog: "share" | "qr" | "keys" | "gallery" | "exercise" | null;
  notice: Notice | null;
  /** Work in the background. `share` is how much of it is done, where that is known. */
  task: { label: string; share?: number; cancel?(): void } | null;
}

export const useStore = create<State>(() => ({
  scenario: findPreset(),
  log: null,
  awaitsLog: null,
  shelf: { sessions: [], skipped: [] },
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
  dialog: null,
  notice: null,
  task: null,
}));

export const { getState, setState } = useStore;

export const focusedRun = (state: State): Run => state.runs[state.focus];
/** The index of the policy that the controls edit. A log's own run has none, so the last stands in. */
export const focusedPolicy = (state: State): number => Math.min(state.focus, state.scenario.policies.length - 1);
/** The run in focus as it was before the last change, if that change touched it. */
export function ghostOf({ previous, runs, focus }: State): Run | null {
  const before = previous?.runs.at(focus);
  return before && before !== runs[focus] ? before : null;
}
/** `undefined` in a run with no steps. */
export const currentStep = (state: State) => state.runs.at(state.focus)?.steps.at(state.step);

/** Sets fields of the address; `null` removes one. With `undoable`, Back returns to the old ones. */
export function setFields(changes: Record<string, string | null>, undoable = false): void {
  const { fields, revision } = getState();
  const kept = Object.entries({ ...fields, ...changes }).filter(
    (entry): entry is [string, string] => entry[1] !== null,
  );
  setState({ fields: Object.fromEntries(kept), revision: revision + Number(undoable) });
}

export const openDialog = (dialog: State["dialog"]): void => setState({ dialog });

export function inform(text: string): void {
  setState({ notice: { tone: "info", text } });
}

export function report(error: unknown): void {
  // By name, because an error from a worker has lost its class.
  const isInput = error instanceof Error && error.name === "InputError";
  const message = error instanceof Error ? error.message : String(error);
  setState({ notice: { tone: "error", text: isInput ? message : `Cutpoint could not do that: ${message}` } });
}
