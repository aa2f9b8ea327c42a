import type { Run } from "../../sim/engine/run.ts";
import type { Label } from "./spec.ts";

const POLICY_DASHES = ["", "7 3", "2 2", "10 3 2 3", "4 4", "13 3", "1 3"];

/** A compared policy's colour and dashes, the same everywhere. */
export const policyStyle = (index: number) => ({ color: `var(--policy-${index})`, dash: POLICY_DASHES[index] });

export const policyLabel = (run: Run, index: number, y: number): Label => ({
  text: run.setup.policy.title,
  y,
  ...policyStyle(index),
});
