import type { Assumptions } from "../engine/assumptions.ts";
import type { Policy, Surroundings } from "../engine/policy.ts";
import { missingWords } from "../engine/session.ts";
import { InputError } from "../input-error.ts";
import { onceEach } from "../memo.ts";
import { quote } from "../settings/names.ts";
import type { Block, BlockSpec } from "./block.ts";
import { blockOfType } from "./block.ts";
import type { Blocks } from "./compaction.ts";
import { ComposedPolicy, combineTriggers } from "./composed.ts";
import { countShareCut } from "./cuts/count-share.ts";
import { fitTokensCut } from "./cuts/fit-tokens.ts";
import { lastMessagesCut } from "./cuts/last-messages.ts";
import { lastStepCut } from "./cuts/last-step.ts";
import { noTailCut } from "./cuts/no-tail.ts";
import { oldestStepsCut } from "./cuts/oldest-steps.ts";
import { recentTokensCut } from "./cuts/recent-tokens.ts";
import { retainBlock } from "./cuts/retain.ts";
import { sizeShareCut } from "./cuts/size-share.ts";
import { wholeTurnsCut } from "./cuts/whole-turns.ts";
import { guardBlock } from "./guard.ts";
import { layoutBlock } from "./layout.ts";
import { estimateMeter, exactMeter, usageMeter } from "./meters.ts";
import { neverTrigger, noCap, noCut, noMask, noStrategy, noSummary } from "./none.ts";
import type { BeforeCompact, Cut, Summarizer, Trigger } from "./parts.ts";
import { oldResultsMask } from "./pruners/old-results.ts";
import { sizeCap } from "./pruners/size-cap.ts";
import { background } from "./strategies/background.ts";
import { dropThinking } from "./strategies/drop-thinking.ts";
import { hierarchical } from "./strategies/hierarchical.ts";
import { offload } from "./strategies/offload.ts";
import { subAgents } from "./strategies/sub-agents.ts";
import { outputParams } from "./summarizers/length.ts";
import { livePrefixSummarizer } from "./summarizers/live-prefix.ts";
import { otherSystemSummarizer } from "./summarizers/other-system.ts";
import { serializedSummarizer } from "./summarizers/serialized.ts";
import { timingBlock } from "./timing.ts";
import { breakEvenTrigger } from "./triggers/break-even.ts";
import { countTrigger } from "./triggers/count.ts";
import { idleTrigger } from "./triggers/idle.ts";
import { reserveTrigger } from "./triggers/reserve.ts";
import { shareTrigger } from "./triggers/share.ts";
import type { Trimmer } from "./trimmer/chat.ts";
import type { Words } from "./trimmer/words.ts";

const triggers = [reserveTrigger, shareTrigger, countTrigger, breakEvenTrigger, idleTrigger, neverTrigger];
const cuts = [
  recentTokensCut,
  wholeTurnsCut,
  lastMessagesCut,
  fitTokensCut,
  sizeShareCut,
  countShareCut,
  oldestStepsCut,
  lastStepCut,
  noTailCut,
  noCut,
];
const summarizers = [serializedSummarizer, livePrefixSummarizer, otherSystemSummarizer, noSummary];
const strategies = [noStrategy, offload, hierarchical, background, subAgents, dropThinking];

/** A policy fills each slot with one block. `standard` is the block of a slot that a policy leaves out. */
export const BLOCK_SLOTS = {
  trigger: { label: "Trigger", blocks: triggers, standard: reserveTrigger },
  secondTrigger: { label: "Second trigger", blocks: triggers, standard: neverTrigger },
  timing: { label: "Check points", blocks: [timingBlock], standard: timingBlock },
  meter: { label: "Meter", blocks: [usageMeter, estimateMeter, exactMeter], standard: usageMeter },
  cut: { label: "Cut", blocks: cuts, standard: recentTokensCut },
  retain: { label: "Old messages that stay", blocks: [retainBlock], standard: retainBlock },
  summarizer: { label: "Summary", blocks: summarizers, standard: serializedSummarizer },
  cap: { label: "Long results", blocks: [noCap, sizeCap], standard: noCap },
  mask: { label: "Old results", blocks: [noMask, oldResultsMask], standard: noMask },
  layout: { label: "Layout", blocks: [layoutBlock], standard: layoutBlock },
  guard: { label: "Guards", blocks: [guardBlock], standard: guardBlock },
  strategy: { label: "Strategy", blocks: strategies, standard: noStrategy },
};

type BlockSlot = keyof typeof BLOCK_SLOTS;

/** The "agent" slot holds an agent's own settings, which change the other blocks before a run. */
export type SlotName = BlockSlot | "agent";

export const SLOT_NAMES = [...Object.keys(BLOCK_SLOTS), "agent"] as SlotName[];

/** A policy as data, with every setting filled in. */
export type PolicySpec = {
  name: string;
  title: string;
  /** A Pi extension, trigger, cut or trimmer of the user's own, which runs in the sandbox; "" if none. */
  code: string;
} & Record<SlotName, BlockSpec>;

type Made<Slot extends BlockSlot> = ReturnType<(typeof BLOCK_SLOTS)[Slot]["standard"]["create"]>;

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

/** Code that takes the place of a policy's blocks. Any of it may be async. It may keep state, so make it afresh for each run. */
export interface Plugins {
  trigger?: Trigger;
  cut?: Cut;
  summarizer?: Summarizer;
  beforeCompact?: BeforeCompact;
  /** A function from messages to messages. It takes the place of every block but the cap. */
  trimmer?: Trimmer;
  /** A whole policy. */
  policy?: Policy;
}

/** Makes a policy for one run. Plug-ins take the place of its blocks, or of all of it but its cap. */
export function createPolicy(
  spec: PolicySpec,
  plugins: Plugins | undefined,
  surroundings: Surroundings & { assume: Assumptions },
  words?: Words,
): Policy {
  if (hasCode(spec)) {
    throw new InputError(
      `The policy ${quote(spec.name)} has code, which runs only in the sandbox. Use runScenario for it.`,
    );
  }
  if (plugins?.policy) return plugins.policy;
  const blocks = createBlocks(spec, plugins);
  if (plugins?.trimmer) return (words ?? missingWords()).policyOf(plugins.trimmer, blocks.cap, surroundings.assume);
  const { findModel, summaryTokens, explains } = surroundings;
  const compactor = { blocks, findModel, summaryTokens, explains };
  return new ComposedPolicy(compactor, make(spec, "strategy")(compactor));
}

function make<Slot extends BlockSlot>(spec: PolicySpec, slot: Slot): Made<Slot> {
  return blockOfType(BLOCK_SLOTS[slot].blocks as Block<Made<Slot>>[], spec[slot].type).create(spec[slot]);
}

/** Only triggers and strategies keep state, so the runs of a policy share its other blocks. */
const sharedBlocks = onceEach((spec: PolicySpec) => ({
  timing: make(spec, "timing"),
  meter: make(spec, "meter"),
  cut: make(spec, "cut"),
  retain: make(spec, "retain"),
  summarizer: make(spec, "summarizer"),
  cap: make(spec, "cap"),
  mask: make(spec, "mask"),
  layout: make(spec, "layout"),
  guard: make(spec, "guard"),
}));

export function createBlocks(spec: PolicySpec, plugins: Plugins = {}): Blocks {
  const { timing, meter, cut, retain, summarizer, cap, mask, layout, guard } = sharedBlocks(spec);
  const first = plugins.trigger ?? make(spec, "trigger");
  const hasSecond = spec.secondTrigger.type !== BLOCK_SLOTS.secondTrigger.standard.type;
  return {
    trigger: hasSecond ? combineTriggers(first, make(spec, "secondTrigger"), timing.combine === "and") : first,
    timing,
    meter,
    cut: plugins.cut ?? cut,
    retain,
    summarizer: plugins.summarizer ?? summarizer,
    cap,
    mask,
    layout,
    guard,
    beforeCompact: plugins.beforeCompact,
    answerTokens: Number(spec.summarizer.size ?? outputParams.size.default),
  };
}
