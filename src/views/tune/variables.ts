import type { SlotName } from "../../../sim/policy/spec.ts";
import { SLOTS } from "../../../sim/scenario/policies.ts";
import type { Scenario } from "../../../sim/scenario/scenario.ts";
import { settingsOf } from "../../../sim/scenario/settings.ts";
import type { Param } from "../../../sim/settings/param.ts";

export interface Variable {
  name: string;
  param: Param;
  group: string;
}

const GROUPS: Record<string, string> = {
  policies: "Policy",
  model: "Model",
  window: "Model",
  conversation: "Conversation",
  cache: "Cache",
  assume: "Assumptions",
};

const short = (value: number): string => (value >= 1000 && value % 100 === 0 ? `${value / 1000}k` : String(value));

/** The part of a range that matters on this window, in ten round steps. */
function rangeFor(name: string, window: number): [from: number, to: number] | null {
  const step = (share: number, most = Number.POSITIVE_INFINITY) =>
    Math.min(most, Math.max(1, Math.round((share * window) / 1000)) * 1000);
  if (name === "cut.keep") return [step(1 / 16, 5000), 10 * step(1 / 16, 5000)];
  if (!name.endsWith(".reserve")) return null;
  const size = step(window > 400_000 ? 0.095 : window > 50_000 ? 0.08 : 0.06);
  return [size, 10 * size];
}

/** The values to begin with, which follow the window. */
export function valuesFor(name: string, param: Param, window: number): string {
  if (param.kind === "choice") return Object.keys(param.options).join(", ");
  if (param.kind !== "number") return "off, on";
  const [from, end] = rangeFor(name, window) ?? param.slider ?? [param.min, param.max];
  if (param.unit === "share" && Number.isInteger(10 * end) && end - from >= 0.5)
    return `${10 * Math.ceil(10 * from) || (param.optional ? 10 : 0)}%..${100 * end}%:10%`;
  // A policy's sizes beyond the window all come to the same.
  const most = 1000 * Math.floor(window / 1000);
  const to = param.unit === "tokens" && name.split(".")[0] in SLOTS && from < most ? Math.min(end, most) : end;
  // 0 would stand for the agent's default, which is not the least.
  if (param.optional) return `${short(Math.ceil(to / 10))}..${short(to)}:10`;
  return `${short(from)}..${short(to)}:${from === 0 ? 11 : 10}`;
}

/** The settings that can be varied, the policy's first. */
export function variablesOf(scenario: Scenario, isLog: boolean): Variable[] {
  const order = Object.values(GROUPS);
  return settingsOf(scenario)
    .filter(({ path, param }) => param.kind !== "text" && path !== "assume.loggedResets")
    .filter(({ path }) => !(isLog && path.startsWith("conversation.")))
    .map((setting) => {
      const [top, , slot] = setting.path.split(".");
      const name = setting.path.replace(/^policies\.0\./, "").replace("policies.0", "policy");
      const group = slot ? `Policy: ${SLOTS[slot as SlotName].label.toLowerCase()}` : GROUPS[top];
      return { name, param: setting.param, group, rank: order.indexOf(GROUPS[top]) };
    })
    .sort((a, b) => a.rank - b.rank);
}
