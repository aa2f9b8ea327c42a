import type { ConversationEvent } from "../../sim/conversation/conversation.ts";
import { InputError } from "../../sim/input-error.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { settingsOf } from "../../sim/scenario/settings.ts";
import { isSame } from "./is-same.ts";
import type { Fields } from "./stage.ts";

/** Whether a comma-separated list names a path, or a group that holds it. "policy" stands for every policy. */
export function names(list: string | undefined, path: string): boolean {
  return (list?.split(",") ?? []).some((name) => {
    const own = name.startsWith("policy") ? path.replace(/^policies\.\d+/, "policy") : path;
    return own.startsWith(name) && (own.length === name.length || own[name.length] === ".");
  });
}

export const hasLocks = ({ hide, lock }: Fields): boolean => Boolean(hide || lock);
export const isFixed = ({ hide, lock }: Fields, path: string): boolean => names(lock, path) || names(hide, path);

/** Events are part of the conversation, and a switch of model would also get round a fixed model or window. */
export const fixesEvent = (fields: Fields, type: ConversationEvent["type"]): boolean =>
  ["conversation", ...(type === "model" ? ["model", "window"] : [])].some((path) => isFixed(fields, path));

function withoutLocks(fields: Fields): Fields {
  const { hide: _hide, lock: _lock, ...rest } = fields;
  return hasLocks(fields) ? rest : fields;
}

const GROUPS = ["conversation", "policy", "model", "window", "cache", "assume"];
const fixesAll = (fields: Fields): boolean => GROUPS.every((group) => isFixed(fields, group));

/** The fields under which another scenario or a log opens. A link that fixes everything gives way to neither. */
export function liftLocks(fields: Fields): Fields {
  if (fixesAll(fields))
    throw new InputError(
      "This link fixes every setting, so nothing takes its place. Open Cutpoint in a new tab for that.",
    );
  return withoutLocks(fields);
}

/** One control can move another's setting, as a model does the window, so a disabled control is not enough. */
export function checkLocks(before: Scenario, after: Scenario, fields: Fields): void {
  if (!hasLocks(fields)) return;
  const values = new Map(settingsOf(after).map(({ path, value }) => [path, value]));
  const moved = settingsOf(before).find(({ path, value }) => isFixed(fields, path) && values.get(path) !== value);
  if (moved) throw new InputError(`That would change "${moved.param.label}", which this link fixes.`);
  // Settings are not all: there are also messages, own code, added policies and other models' prices.
  const fixedParts: Record<string, (scenario: Scenario) => unknown> = {
    "the conversation's events": ({ events }) => events.filter(({ type }) => fixesEvent(fields, type)),
    "the conversation": ({ conversation }) => isFixed(fields, "conversation") && conversation,
    "the policies": ({ policies }) => isFixed(fields, "policy") && policies,
    "the scenario": (scenario) => fixesAll(fields) && scenario,
  };
  for (const [name, partOf] of Object.entries(fixedParts)) {
    if (!isSame(partOf(before), partOf(after)))
      throw new InputError(`That would change ${name}, which this link fixes.`);
  }
}
