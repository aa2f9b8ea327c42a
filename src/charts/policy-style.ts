import type { Run } from "../../sim/policy/run.ts";
import { styleOrder } from "../store/policies.ts";
import { getState } from "../store/store.ts";
import type { Label } from "./spec.ts";

const POLICY_DASHES = ["", "7 3", "2 2", "10 3 2 3", "4 4", "13 3", "1 3"];

/** A compared policy's colour and dashes, the same everywhere. */
export function policyStyle(index: number) {
  const style = styleOrder(getState().fields.colors)[index];
  return { color: `var(--policy-${style})`, dash: POLICY_DASHES[style] };
}

export const policyLabel = (run: Run, index: number, y: number): Label => ({
  text: run.setup.policy.title,
  y,
  ...policyStyle(index),
});

/** In the order of `COST_PARTS`. */
export const COST_COLORS = [
  "var(--cacheRead)",
  "var(--cacheWrite)",
  "var(--input)",
  "var(--answers)",
  "var(--summary)",
];
