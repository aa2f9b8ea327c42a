import { type Axis, extentOf, timelineOf } from "../charts/timeline.ts";
import { focusedRun, ghostOf, type Stage, type State } from "./stage.ts";

const NARROWEST = 4;
/** How far into the zoom the playhead is put when it has left it. In play, most of the room is for what comes next. */
const LEAD = { playing: 0.1, paused: 0.5 };

export const axisOf = (state: State): Axis => (state.fields.axis === "time" ? "time" : "request");

/** Where the playhead is on the charts' shared axis. */
export const playheadX = (state: State): number => timelineOf(focusedRun(state), axisOf(state)).xs[state.step] ?? 0;

/** All of the shared axis, which covers the ghost too. */
const wholeAxis = (state: State): [number, number] => extentOf(state.runs.concat(ghostOf(state) ?? []), axisOf(state));

export function zoomTo(stage: Stage, from: number, to: number): void {
  const [first, last] = wholeAxis(stage.getState());
  const span = Math.max(NARROWEST, to - from);
  const start = Math.max(first, Math.min(from, last - span));
  stage.setState({ zoom: span >= last - first ? null : [start, start + span] });
}

/** Zooms in on the playhead, or out with a factor below 1. */
export function zoomBy(stage: Stage, factor: number): void {
  const state = stage.getState();
  const [from, to] = state.zoom ?? wholeAxis(state);
  const half = (to - from) / factor / 2;
  zoomTo(stage, playheadX(state) - half, playheadX(state) + half);
}

/** The zoom follows the playhead, whatever moves it. One that was chosen away from the playhead stays until a move. */
export function followPlayhead(stage: Stage): void {
  stage.subscribe((state, old) => {
    if (!state.zoom) return;
    // A zoom that comes with new runs is a link's, which may reach past the axis.
    if (state.zoom !== old.zoom) return state.runs === old.runs ? undefined : zoomTo(stage, ...state.zoom);
    if (axisOf(state) !== axisOf(old)) return stage.setState({ zoom: null });
    const [from, to] = state.zoom;
    const isInSight = (when: State) => playheadX(when) >= from && playheadX(when) <= to;
    if (isInSight(state) || (state.moves === old.moves && !isInSight(old))) return;
    const start = playheadX(state) - (to - from) * LEAD[state.playing ? "playing" : "paused"];
    zoomTo(stage, start, start + to - from);
  });
}
