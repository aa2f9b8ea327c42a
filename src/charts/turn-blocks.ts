import { bisector, bisectRight } from "d3";
import type { Step } from "../../sim/engine/steps.ts";
import { turnsOf } from "../../sim/figures/turns.ts";
import { onceEach } from "../../sim/memo.ts";
import { pixelText } from "./screen.ts";
import type { Frame, Scale } from "./spec.ts";
import type { Timeline } from "./timeline.ts";

/** Turns narrower than this, in pixels, share a block with their neighbours. */
const NARROWEST = 2;

/** From `left` to `right` in pixels, and as high as a turn of `size` tokens. */
export type Block = [left: number, right: number, size: number];

const stepStoring = bisector((step: Step) => step.stored).left;

/** Where on the axis the session had reached a stored position. */
export const placeOf = ({ run, xs }: Timeline, position: number): number =>
  xs[Math.min(xs.length - 1, stepStoring(run.steps, position))];

/** Where on the axis each turn starts, and then where the last ends. */
export const edgesOf = onceEach((timeline: Timeline): number[] => [
  ...turnsOf(timeline.run).starts.map((start) => placeOf(timeline, start)),
  timeline.xs[timeline.xs.length - 1] + 1,
]);

/** The turns in view. Of those that share a block, the longest shows. */
export function blocksOf(timeline: Timeline, { x, left, right }: Frame): Block[] {
  const edges = edgesOf(timeline);
  const { sizes } = turnsOf(timeline.run);
  const [first, last] = x.domain();
  const span = x.invert(NARROWEST) - x.invert(0);
  const blocks: Block[] = [];
  for (let turn = Math.max(0, bisectRight(edges, first) - 1); turn < sizes.length && edges[turn] <= last; ) {
    const from = edges[turn];
    let size = sizes[turn++];
    while (turn < sizes.length && edges[turn + 1] < from + span) size = Math.max(size, sizes[turn++]);
    blocks.push([Math.max(left, x(from)), Math.min(right, x(edges[turn])), size]);
  }
  return blocks;
}

/** One path for them all, with a gap after each that has room for one. */
export function pathOf(blocks: readonly Block[], y: Scale, gap = 1.5): string {
  const outline = ([left, right, size]: Block): string => {
    const end = right - left > 3 ? right - gap : Math.max(right, left + 0.5);
    return `M${pixelText(left)} ${y(0)}V${pixelText(Math.min(y(size), y(0) - 2))}H${pixelText(end)}V${y(0)}z`;
  };
  return blocks.map(outline).join("");
}
