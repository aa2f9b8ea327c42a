import type { Step } from "../../sim/engine/steps.ts";
import { clampStep, stepAtMessage } from "./steps.ts";
import { currentStep, focusedRun, getState, setState } from "./store.ts";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
/** At speed 1 a run plays in about this long, whatever its length, plus the pauses below. */
const RUN_SECONDS = 40;
const SLOWEST_STEP_SECONDS = 1.2;
const COMPACTION_SECONDS = 3;
const AFTERMATH_SECONDS = 1.5;

function moveTo(step: number, playing: boolean): void {
  const state = getState();
  setState({ step: clampStep(focusedRun(state), step), moves: state.moves + 1, playing });
}

export const seek = (step: number): void => moveTo(step, false);
export const stepBy = (steps: number): void => seek(getState().step + steps);

/** Goes to the next or previous compaction, or to the end if there is none. */
export function seekCompaction(direction: 1 | -1): void {
  const { steps } = focusedRun(getState());
  let step = getState().step + direction;
  while (steps[step] && steps[step].type !== "compaction") step += direction;
  seek(step);
}

/** Follows another policy, from the same place in the conversation. */
export function focusPolicy(focus: number): void {
  const state = getState();
  if (focus === state.focus) return;
  setState({ focus, step: stepAtMessage(state.runs[focus], currentStep(state)?.at ?? 0), inspected: null });
}

export function changeSpeed(direction: 1 | -1): void {
  const { speed } = getState();
  setState({ speed: SPEEDS[SPEEDS.indexOf(speed) + direction] ?? speed });
}

function secondsAt(steps: readonly Step[], index: number): number {
  if (steps[index].type === "compaction") return COMPACTION_SECONDS;
  if (steps[index - 1]?.type === "compaction") return AFTERMATH_SECONDS;
  return Math.min(SLOWEST_STEP_SECONDS, RUN_SECONDS / steps.length);
}

let frame = 0;

export function togglePlaying(): void {
  const { playing, step } = getState();
  cancelAnimationFrame(frame);
  if (playing) {
    setState({ playing: false });
    return;
  }
  const last = focusedRun(getState()).steps.length - 1;
  moveTo(step >= last ? 0 : step + 1, last > 0);
  let before = performance.now();
  let owed = 0;
  const tick = (now: number) => {
    const state = getState();
    if (!state.playing) return;
    const { steps } = focusedRun(state);
    // A hidden tab gets no frames, and should not jump ahead when it returns.
    owed += Math.min(0.1, (now - before) / 1000) * state.speed;
    before = now;
    let next = state.step;
    while (next < steps.length - 1 && owed >= secondsAt(steps, next)) owed -= secondsAt(steps, next++);
    const goesOn = next < steps.length - 1;
    if (next !== state.step || !goesOn) moveTo(next, goesOn);
    frame = requestAnimationFrame(tick);
  };
  frame = requestAnimationFrame(tick);
}

/** Opens the first message that a cut keeps, or else the newest. */
export function readAtPlayhead(): void {
  const step = currentStep(getState());
  const newest = step?.type === "compaction" ? Math.min(step.firstKeptAt, step.stored - 1) : (step?.stored ?? 0) - 1;
  setState({ inspected: newest < 0 ? "system" : newest, playing: false });
}
