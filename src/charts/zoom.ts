import { focusedRun, getState, ghostOf, type State, setFields, setState, useStore } from "../store/store.ts";
import { type Axis, extentOf, timelineOf } from "./timeline.ts";

const NARROWEST = 4;
/** How far into the zoom the playhead is put when it has left it. In play, most of the room is for what comes next. */
const LEAD = { playing: 0.1, paused: 0.5 };

export const axisOf = (state: State): Axis => (state.fields.axis === "time" ? "time" : "request");

/** Where the playhead is on the charts' shared axis. */
export const playheadX = (state: State): number => timelineOf(focusedRun(state), axisOf(state)).xs[state.step] ?? 0;

/** All of the shared axis, which covers the ghost too. */
export const wholeAxis = (state: State): [number, number] =>
  extentOf(state.runs.concat(ghostOf(state) ?? []), axisOf(state));

export const setAxis = (axis: Axis): void => setFields({ axis: axis === "time" ? axis : null });

export function zoomTo(from: number, to: number): void {
  const [first, last] = wholeAxis(getState());
  const span = Math.max(NARROWEST, to - from);
  const start = Math.max(first, Math.min(from, last - span));
  setState({ zoom: span >= last - first ? null : [start, start + span] });
}

/** Zooms in on the playhead, or out with a factor below 1. */
export function zoomBy(factor: number): void {
  const state = getState();
  const [from, to] = state.zoom ?? wholeAxis(state);
  const half = (to - from) / factor / 2;
  zoomTo(playheadX(state) - half, playheadX(state) + half);
}

// The zoom follows the playhead, whatever moves it. One that was chosen away from the playhead stays until a move.
useStore.subscribe((state, old) => {
  if (!state.zoom) return;
  // A zoom that comes with new runs is a link's, which may reach past the axis.
  if (state.zoom !== old.zoom) return state.runs === old.runs ? undefined : zoomTo(...state.zoom);
  if (axisOf(state) !== axisOf(old)) return setState({ zoom: null });
  const [from, to] = state.zoom;
  const isInSight = (when: State) => playheadX(when) >= from && playheadX(when) <= to;
  if (isInSight(state) || (state.moves === old.moves && !isInSight(old))) return;
  const start = playheadX(state) - (to - from) * LEAD[state.playing ? "playing" : "paused"];
  zoomTo(start, start + to - from);
});
