import { easeCubicIn, easeCubicInOut, easeCubicOut, select, transition } from "d3";
import type { BeatName } from "../../sim/figures/story.ts";

export { Shrinking } from "./shrinking.tsx";

/** A style, and its value as a move goes from 0 to 1. */
type Change = [style: string, at: (t: number) => string];
type Move = [selector: string, delay: number, milliseconds: number, change: Change, ease?: (t: number) => number];

const APPEAR: Change = ["opacity", String];
const WALK_BACK: Change = ["clip-path", (t) => `inset(-2px -2px -2px ${100 * (1 - t)}%)`];
const SETTLE: Change = ["transform", (t) => `translateX(calc(var(--from) * ${1 - t}))`];
const POUR: Change = ["clip-path", (t) => `inset(0 0 ${100 * (1 - t)}%)`];
const VANISH: Change = ["opacity", (t) => String(1 - t)];
const SHRINK: Change = ["transform", (t) => `scaleX(calc(1 + (var(--shrink) - 1) * ${t}))`];

/** A compaction is the walk back, the cut settling and the fold. On a miss, what was cached collapses. */
const MOVES: Partial<Record<BeatName, Move[]>> = {
  walk: [
    [".compacting .walk", 0, 700, WALK_BACK, easeCubicOut],
    [".compacting .walk-text", 0, 300, APPEAR],
  ],
  cut: [
    [".compacting .cut", 650, 150, APPEAR],
    [".compacting .refusal", 700, 150, APPEAR],
    [".compacting .cut", 1000, 350, SETTLE],
  ],
  summary: [
    [".compacting .veil", 1350, 600, ["fill-opacity", String]],
    [".compacting .ribbons", 1350, 600, POUR, easeCubicIn],
    [".to-summary", 1350, 700, APPEAR],
    [".shrinking", 1550, 1000, SHRINK],
    [".compacting .slides", 1550, 1000, SETTLE],
    [".shrinking", 2550, 150, VANISH],
    [".compacting :is(.settled, .freed)", 2450, 300, APPEAR],
  ],
  cache: [
    [".collapse", 100, 700, ["transform", (t) => `scaleX(${1 - t})`]],
    [".after-collapse", 600, 300, APPEAR],
  ],
};

/**
 * Plays a step that has just been drawn, or one beat of its story. Each move ends where the style sheet has it, and so
 * do all when the function returned is called.
 */
export function play(scene: SVGSVGElement, beat: BeatName | null): () => void {
  const moves = beat ? (MOVES[beat] ?? []) : Object.values(MOVES).flat();
  const start = Math.min(...moves.map(([, delay]) => delay));
  const ends: (() => void)[] = [];
  for (const [selector, delay, milliseconds, [style, at], ease = easeCubicInOut] of moves) {
    const marks = select(scene).selectAll<SVGElement, unknown>(selector);
    if (marks.empty()) continue;
    ends.push(() => marks.interrupt(style).style(style, null));
    // Only naming `transition` brings its module into the bundle: a selection's method alone does not.
    marks
      .style(style, at(0))
      .transition(
        transition(style)
          .delay(delay - start)
          .duration(milliseconds)
          .ease(ease),
      )
      .styleTween(style, () => at)
      .on("end", function () {
        this.style.removeProperty(style);
      });
  }
  return () => {
    for (const end of ends) end();
  };
}
