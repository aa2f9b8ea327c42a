import type { Model } from "../../engine/provider/model.ts";
import { inputLimit } from "../../engine/provider/provider.ts";

export const USUAL_RESERVE = 16_384;
export const USUAL_KEEP = 20_000;
/** Pi asks for the output that fits in its window, less this. */
export const PI_SAFETY_TOKENS = 4096;
const [SHORTEST_ANSWER, LONG_ANSWER] = [1024, 4096];

/** With less than this free, Pi asks for too little output to be of use. */
export const leastRoom = ({ window }: Model): number => Math.min(PI_SAFETY_TOKENS + SHORTEST_ANSWER, window >> 2);

/** Room for a long answer, and for whatever the provider holds back, with some to spare for what an estimate misses. */
export function leastReserve(model: Model): number {
  const { window } = model;
  const forAnswer = Math.max(
    Math.min(PI_SAFETY_TOKENS + LONG_ANSWER, window >> 2),
    Math.min(USUAL_RESERVE, window >> 3),
  );
  const heldBack = window - inputLimit(model);
  return Math.max(forAnswer, heldBack > 0 ? heldBack + Math.min(USUAL_RESERVE, window >> 4) : 0);
}

/** As much as Pi keeps, or on a small window an eighth of what its usual reserve leaves. */
export const usualKeep = ({ window }: Model): number =>
  Math.max(500, Math.min(USUAL_KEEP, Math.floor((window - USUAL_RESERVE) / 8 / 500) * 500));
