import { bisectCenter, bisectLeft, bisectRight } from "d3";
import { Kind } from "../../sim/conversation/conversation.ts";
import type { Step } from "../../sim/engine/steps.ts";
import { onceEach } from "../../sim/memo.ts";
import type { Run } from "../../sim/policy/run.ts";
import type { Frame, Scale } from "./spec.ts";

export type Axis = "request" | "time";

/** A run laid along the charts' shared axis. */
export interface Timeline {
  run: Run;
  /** Where each step falls; never decreasing. */
  xs: Float64Array;
  /** Where the run ends, which is after its last step. */
  end: number;
  /** The steps that are more than a request that went well. */
  notable: number[];
}

/** Steps `from` up to but not including `to`. */
export interface Column {
  from: number;
  to: number;
}

/** Requests are numbered by the answer that they ask for, so that policies line up whatever they retry or skip. */
function requestNumbers({ steps, setup }: Run): Float64Array {
  const xs = new Float64Array(steps.length);
  let message = 0;
  let answers = 0;
  steps.forEach((step, index) => {
    for (; message <= step.at; message++) if (setup.conversation.kind[message] === Kind.Answer) answers++;
    xs[index] = Math.max(1, step.type === "request" ? answers : answers + 0.5);
  });
  for (let index = steps.length - 2; index >= 0; index--) xs[index] = Math.min(xs[index], xs[index + 1]);
  return xs;
}

const weightOf = (step: Step): number => (step.type !== "request" ? 2 : step.miss || !step.accepted ? 1 : 0);

function notableSteps({ steps }: Run): number[] {
  const notable: number[] = [];
  for (let index = 0; index < steps.length; index++) if (weightOf(steps[index]) > 0) notable.push(index);
  return notable;
}

function layOut(run: Run, axis: Axis): Timeline {
  const xs = axis === "time" ? Float64Array.from(run.steps, (step) => step.time) : requestNumbers(run);
  const last = Math.max(1, xs.at(-1) ?? 0);
  return { run, xs, end: axis === "time" ? Math.max(last, run.totals.seconds) : last + 1, notable: notableSteps(run) };
}

const ALONG = {
  request: onceEach((run: Run) => layOut(run, "request")),
  time: onceEach((run: Run) => layOut(run, "time")),
};

export const timelineOf = (run: Run, axis: Axis): Timeline => ALONG[axis](run);

export function extentOf(runs: readonly Run[], axis: Axis): [number, number] {
  return [axis === "time" ? 0 : 1, Math.max(...runs.map((run) => timelineOf(run, axis).end))];
}

/** Holds the last of some rows until the run ends, or the plot does. */
export function heldToEnd<Row extends { x: number }>(rows: Row[], { end }: Timeline, { x, right }: Frame): Row[] {
  const last = rows.at(-1);
  const edge = Math.min(right, x(end));
  return last && last.x < edge ? [...rows, { ...last, x: edge }] : rows;
}

/** The step at a place on the axis. Within `reach` of it, a compaction or a miss wins over a plain request. */
export function stepNear({ run, xs }: Timeline, x: number, reach = 0): number {
  let best = bisectCenter(xs, x);
  for (let index = bisectLeft(xs, x - reach); xs[index] <= x + reach; index++) {
    if (weightOf(run.steps[index]) > weightOf(run.steps[best])) best = index;
  }
  return best;
}

/** The visible steps, and one more on each side, in columns so many pixels wide. */
export function columnsOf({ xs }: Timeline, x: Scale, pixels: number): Column[] {
  const [first, last] = x.domain();
  const span = x.invert(pixels) - x.invert(0);
  const end = Math.min(xs.length, bisectRight(xs, last) + 1);
  const columns: Column[] = [];
  for (let from = Math.max(0, bisectLeft(xs, first) - 1), to = from; from < end; from = to) {
    while (to < end && xs[to] < xs[from] + span) to++;
    columns.push({ from, to });
  }
  return columns;
}

/** The visible notable steps that pass a test, at most one every so many pixels. */
export function stepsWhere(
  { run, xs, notable }: Timeline,
  x: Scale,
  pixels: number,
  test: (step: Step) => boolean,
): number[] {
  const [first, last] = x.domain();
  const span = x.invert(pixels) - x.invert(0);
  const found: number[] = [];
  let free = first;
  for (const index of notable) {
    if (xs[index] < free || xs[index] > last || !test(run.steps[index])) continue;
    found.push(index);
    free = xs[index] + span;
  }
  return found;
}
