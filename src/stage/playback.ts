import type { Step } from "../../sim/engine/steps.ts";
import { currentStep, focusedRun, type Stage } from "./stage.ts";
import { clampStep, stepAtMessage } from "./steps.ts";

export const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];
/** At speed 1 a run plays in about this long, whatever its length, plus the pauses below. */
const RUN_SECONDS = 40;
const SLOWEST_STEP_SECONDS = 1.2;
const COMPACTION_SECONDS = 3;
const AFTERMATH_SECONDS = 1.5;

function moveTo(stage: Stage, step: number, playing: boolean): void {
  const state = stage.getState();
  stage.setState({ step: clampStep(focusedRun(state), step), moves: state.moves + 1, playing });
}

export const seek = (stage: Stage, step: number): void => moveTo(stage, step, false);
export const stepBy = (stage: Stage, steps: number): void => seek(stage, stage.getState().step + steps);

/** Goes to the next or previous compaction, or to the end if there is none. */
export function seekCompaction(stage: Stage, direction: 1 | -1): void {
  const { steps } = focusedRun(stage.getState());
  let step = stage.getState().step + direction;
  while (steps[step] && steps[step].type !== "compaction") step += direction;
  seek(stage, step);
}

/** Follows another policy, from the same place in the conversation. */
export function focusPolicy(stage: Stage, focus: number): void {
  const state = stage.getState();
  if (focus === state.focus) return;
  stage.setState({ focus, step: stepAtMessage(state.runs[focus], currentStep(state)?.at ?? 0), inspected: null });
}

export function changeSpeed(stage: Stage, direction: 1 | -1): void {
  const { speed } = stage.getState();
  stage.setState({ speed: SPEEDS[SPEEDS.indexOf(speed) + direction] ?? speed });
}

function secondsAt(steps: readonly Step[], index: number): number {
  if (steps[index].type === "compaction") return COMPACTION_SECONDS;
  if (steps[index - 1]?.type === "compaction") return AFTERMATH_SECONDS;
  return Math.min(SLOWEST_STEP_SECONDS, RUN_SECONDS / steps.length);
}

/** The frame that each stage has asked for while it plays. */
const frames = new WeakMap<Stage, number>();

export function togglePlaying(stage: Stage): void {
  const { playing, step } = stage.getState();
  cancelAnimationFrame(frames.get(stage) ?? 0);
  if (playing) {
    stage.setState({ playing: false });
    return;
  }
  const last = focusedRun(stage.getState()).steps.length - 1;
  moveTo(stage, step >= last ? 0 : step + 1, last > 0);
  let before = performance.now();
  let owed = 0;
  const tick = (now: number) => {
    const state = stage.getState();
    if (!state.playing) return;
    const { steps } = focusedRun(state);
    // A hidden tab gets no frames, and should not jump ahead when it returns.
    owed += Math.min(0.1, (now - before) / 1000) * state.speed;
    before = now;
    let next = state.step;
    while (next < steps.length - 1 && owed >= secondsAt(steps, next)) owed -= secondsAt(steps, next++);
    const goesOn = next < steps.length - 1;
    if (next !== state.step || !goesOn) moveTo(stage, next, goesOn);
    frames.set(stage, requestAnimationFrame(tick));
  };
  frames.set(stage, requestAnimationFrame(tick));
}

/** Opens the first message that a cut keeps, or else the newest. */
export function readAtPlayhead(stage: Stage): void {
  const step = currentStep(stage.getState());
  const newest = step?.type === "compaction" ? Math.min(step.firstKeptAt, step.stored - 1) : (step?.stored ?? 0) - 1;
  stage.setState({ inspected: newest < 0 ? "system" : newest, playing: false });
}
