import { formatCount, formatList, plural } from "../format.ts";
import type { Fix } from "../settings/param.ts";
import { isWhole, tidy } from "../settings/param.ts";
import { SLOTS } from "./policies.ts";
import type { Scenario } from "./scenario.ts";
import { type Setting, settingsOf, withSetting } from "./settings.ts";

const MOST_NAMED = 2;

function textOf({ param, value }: Setting): string {
  if (param.kind === "choice") return param.options[String(value)] ?? String(value);
  if (param.kind === "flag") return value ? "on" : "off";
  if (param.kind !== "number") return `"${value}"`;
  if (param.optional && value === 0) return "default";
  if (param.unit === "share") return `${tidy(Number(value) * 100)}%`;
  return isWhole(param) ? formatCount(Number(value)) : String(value);
}

/** The settings that a choice brings with it, which are not named beside it. */
function isBroughtBy(choice: string, path: string): boolean {
  if (choice === path) return false;
  if (choice === "model") return path === "window" || path.startsWith("model.");
  return path.startsWith(choice === "window" ? "model." : `${choice.replace(/\.type$/, "")}.`);
}

/** How a scenario differs from an earlier one, as "Keep recent 20,000 → 40,000"; "" if in nothing that runs. */
export function describeEdit(before: Scenario, after: Scenario): string {
  const earlier = new Map(settingsOf(before).map((setting) => [setting.path, setting]));
  const moved = settingsOf(after).flatMap((now) => {
    const was = earlier.get(now.path);
    return was && was.value !== now.value ? { was, now } : [];
  });
  const clauses = moved
    .filter(({ now }) => !moved.some((other) => isBroughtBy(other.now.path, now.path)))
    .map(({ was, now }) => `${now.param.label} ${textOf(was)} → ${textOf(now)}`);
  if (JSON.stringify(before.events) !== JSON.stringify(after.events)) {
    clauses.push(
      ["Event removed", "Event changed", "Event added"][Math.sign(after.events.length - before.events.length) + 1],
    );
  }
  if (after.policies.some(({ code }, index) => code !== before.policies[index]?.code)) clauses.push("Code changed");
  const rest = clauses.length - MOST_NAMED;
  return formatList(rest > 1 ? [...clauses.slice(0, MOST_NAMED), plural(rest, "more change")] : clauses);
}

/** The scenario with the settings that a warning suggests for one of its policies. */
export function withFix(scenario: Scenario, policyIndex: number, fix: Fix): Scenario {
  return Object.entries(fix).reduce((changed, [name, value]) => {
    const path = name.split(".")[0] in SLOTS ? `policies.${policyIndex}.${name}` : name;
    return withSetting(changed, path, value);
  }, scenario);
}
