import { unknownName } from "../settings/nearest.ts";
import type { Block, BlockSpec } from "./block.ts";
import type { Plugins, Trigger } from "./interfaces.ts";
import { SLOTS, type SlotName } from "./registry.ts";

/** A policy as data, with every setting filled in. */
export type PolicySpec = {
  name: string;
  title: string;
  /** A Pi extension, trigger or cut of the user's own, which runs in the sandbox; "" if none. */
  code: string;
} & Record<SlotName, BlockSpec>;

type Made<Slot extends SlotName> = ReturnType<(typeof SLOTS)[Slot]["standard"]["create"]>;

/** A policy's blocks, made for one run. */
export type Policy = { [Slot in Exclude<SlotName, "secondTrigger">]: Made<Slot> } & Pick<Plugins, "beforeCompact">;

export function findBlock<Slot extends SlotName>(slot: Slot, type: string, where = ""): Block<Made<Slot>> {
  const blocks = SLOTS[slot].blocks as Block<Made<Slot>>[];
  const block = blocks.find((candidate) => candidate.type === type);
  if (!block)
    throw unknownName(
      "block",
      type,
      blocks.map((candidate) => candidate.type),
      where,
    );
  return block;
}

export const hasCode = ({ code }: Pick<PolicySpec, "code">): boolean => code.trim() !== "";

export const MAX_POLICY_TITLE_CHARS = 100;
const OWN_CODE = " (own code)";

/** The policy with this code, and titled so that it is not taken for the agent that it started from. */
export function withCode(policy: PolicySpec, code: string): PolicySpec {
  const title = policy.title.replace(OWN_CODE, "");
  return {
    ...policy,
    code,
    title: hasCode({ code }) ? title.slice(0, MAX_POLICY_TITLE_CHARS - OWN_CODE.length) + OWN_CODE : title,
  };
}

export function createPolicy(spec: PolicySpec, plugins: Plugins = {}): Policy {
  const make = <Slot extends SlotName>(slot: Slot): Made<Slot> => findBlock(slot, spec[slot].type).create(spec[slot]);
  const timing = make("timing");
  const first = plugins.trigger ?? make("trigger");
  const hasSecond = spec.secondTrigger.type !== SLOTS.secondTrigger.standard.type;
  return {
    trigger: hasSecond ? combineTriggers(first, make("secondTrigger"), timing.combine === "and") : first,
    timing,
    meter: make("meter"),
    cut: plugins.cut ?? make("cut"),
    retain: make("retain"),
    summarizer: plugins.summarizer ?? make("summarizer"),
    cap: make("cap"),
    mask: make("mask"),
    layout: make("layout"),
    guard: make("guard"),
    beforeCompact: plugins.beforeCompact,
  };
}

function combineTriggers(first: Trigger, second: Trigger, needsBoth: boolean): Trigger {
  const thresholds = [first.threshold, second.threshold].filter((threshold) => threshold !== undefined);
  const pick = needsBoth ? Math.max : Math.min;
  let fired: Trigger[] = [];
  return {
    fires(check) {
      // Both are always asked, because a trigger may keep count of what it has seen.
      fired = [first, second].filter((trigger) => trigger.fires(check));
      return fired.length >= (needsBoth ? 2 : 1);
    },
    explain: (check) => fired.flatMap((trigger) => trigger.explain?.(check) ?? []).join(" and "),
    threshold:
      thresholds.length > 0 ? (window) => pick(...thresholds.map((threshold) => threshold(window))) : undefined,
    idleSeconds: first.idleSeconds ?? second.idleSeconds,
  };
}
