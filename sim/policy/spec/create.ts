import { InputError } from "../../input-error.ts";
import { quote } from "../../settings/nearest.ts";
import { missingWords } from "../../view/session.ts";
import type { Blocks } from "../composed/compactor.ts";
import { Compactor } from "../composed/compactor.ts";
import { ComposedPolicy } from "../composed/composed.ts";
import type { Policy, Surroundings } from "../policy.ts";
import { outputParams } from "../summarizers/output.ts";
import { combineTriggers } from "../triggers/combine.ts";
import type { Plugins } from "./plugins.ts";
import { blocksFrom } from "./plugins.ts";
import type { SlotName } from "./registry.ts";
import { SLOTS } from "./registry.ts";
import type { Made, PolicySpec } from "./spec.ts";
import { blockIn, findBlock, hasCode } from "./spec.ts";
import type { Words } from "./words.ts";

/** Makes a policy for one run. Plug-ins take the place of its blocks, or of all of it but its cap. */
export function createPolicy(
  spec: PolicySpec,
  plugins: Plugins | undefined,
  surroundings: Surroundings,
  words?: Words,
): Policy {
  if (hasCode(spec)) {
    throw new InputError(
      `The policy ${quote(spec.name)} has code, which runs only in the sandbox. Use runScenario for it.`,
    );
  }
  if (plugins?.policy) return plugins.policy;
  const blocks = createBlocks(spec, plugins);
  if (plugins?.trimmer) return (words ?? missingWords()).policyOf(plugins.trimmer, blocks.cap);
  const compactor = new Compactor(blocks, surroundings);
  return new ComposedPolicy(compactor, make(spec, "strategy")(compactor), surroundings.explains);
}

function make<Slot extends SlotName>(spec: PolicySpec, slot: Slot): Made<Slot> {
  const values = blockIn(spec, slot);
  return findBlock(slot, values.type).create(values);
}

export function createBlocks(spec: PolicySpec, plugins: Plugins = {}): Blocks {
  const own = blocksFrom(plugins);
  const timing = make(spec, "timing");
  const first = plugins.trigger ?? make(spec, "trigger");
  const hasSecond = spec.secondTrigger.type !== SLOTS.secondTrigger.standard.type;
  return {
    trigger: hasSecond ? combineTriggers(first, make(spec, "secondTrigger"), timing.combine === "and") : first,
    timing,
    meter: make(spec, "meter"),
    cut: own.cut ?? make(spec, "cut"),
    retain: make(spec, "retain"),
    summarizer: own.summarizer ?? make(spec, "summarizer"),
    cap: make(spec, "cap"),
    mask: make(spec, "mask"),
    layout: make(spec, "layout"),
    guard: make(spec, "guard"),
    beforeCompact: own.beforeCompact,
    answerTokens: Number(spec.summarizer.size ?? outputParams.size.default),
  };
}
