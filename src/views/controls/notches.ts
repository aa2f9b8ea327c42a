import { tickStep } from "d3";
import { isWhole, type NumberParam, tidy } from "../../../sim/settings/param.ts";

export const NOTCHES = 200;

/** A slider's track: round values, finer at its low end, where a change matters most. */
export function trackOf(param: NumberParam) {
  const [from, to] = param.slider ?? [param.min, param.max];
  const power = param.unit === "share" ? 1 : 2;
  const scale = (notch: number) => from + (to - from) * (Math.max(0, notch) / NOTCHES) ** power;
  return {
    valueAt(notch: number): number {
      const grain = Math.max(isWhole(param) ? 1 : 0.01, tickStep(0, scale(notch + 1) - scale(notch - 1), 2));
      return Math.max(from, Math.min(to, tidy(Math.round(scale(notch) / grain) * grain)));
    },
    notchOf: (value: number): number =>
      Math.round(NOTCHES * Math.max(0, Math.min(1, (value - from) / (to - from))) ** (1 / power)),
  };
}
