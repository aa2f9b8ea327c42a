import type { Run } from "../../sim/policy/run.ts";
import { MAX_POLICIES } from "../../sim/scenario/scenario.ts";
import type { Frame, Label, Pen } from "./spec.ts";

const POLICY_DASHES = ["", "7 3", "2 2", "10 3 2 3", "4 4", "13 3", "1 3"];

/** One for each policy, and one for a log's own run. */
const STYLES = [...Array(MAX_POLICIES + 1).keys()];

/** Which colour and dashes each run has. A link's `colors` field lists them from 1, once a removal has left a gap. */
export function styleOrder(colors = ""): number[] {
  const given = Array.from(colors, (digit) => Number(digit) - 1).filter((style) => STYLES.includes(style));
  return [...new Set([...given, ...STYLES])];
}

/** The colour and dashes of each compared policy, the same everywhere. */
export const pensOf = (colors?: string): Pen[] =>
  styleOrder(colors).map((style) => ({ color: `var(--policy-${style})`, dash: POLICY_DASHES[style] }));

export const policyLabel = ({ pens }: Frame, run: Run, index: number, y: number): Label => ({
  text: run.setup.policy.title,
  y,
  ...pens[index],
});

/** In the order of `COST_PARTS`. */
export const COST_COLORS = [
  "var(--cacheRead)",
  "var(--cacheWrite)",
  "var(--input)",
  "var(--answers)",
  "var(--summary)",
];
