import anthropicClearTools from "../../presets/policies/anthropic-clear-tools.json" with { type: "json" };
import anthropicCompact from "../../presets/policies/anthropic-compact.json" with { type: "json" };
import background from "../../presets/policies/background.json" with { type: "json" };
import breakEven from "../../presets/policies/break-even.json" with { type: "json" };
import claudeCode from "../../presets/policies/claude-code.json" with { type: "json" };
import codex from "../../presets/policies/codex.json" with { type: "json" };
import dropThinking from "../../presets/policies/drop-thinking.json" with { type: "json" };
import geminiCli from "../../presets/policies/gemini-cli.json" with { type: "json" };
import hierarchical from "../../presets/policies/hierarchical.json" with { type: "json" };
import langchain from "../../presets/policies/langchain.json" with { type: "json" };
import none from "../../presets/policies/none.json" with { type: "json" };
import observationMasking from "../../presets/policies/observation-masking.json" with { type: "json" };
import offload from "../../presets/policies/offload.json" with { type: "json" };
import openaiCompact from "../../presets/policies/openai-compact.json" with { type: "json" };
import opencode from "../../presets/policies/opencode.json" with { type: "json" };
import openhands from "../../presets/policies/openhands.json" with { type: "json" };
import pi from "../../presets/policies/pi.json" with { type: "json" };
import piTurnEnd from "../../presets/policies/pi-turn-end.json" with { type: "json" };
import restart from "../../presets/policies/restart.json" with { type: "json" };
import rollingSummary from "../../presets/policies/rolling-summary.json" with { type: "json" };
import slidingWindow from "../../presets/policies/sliding-window.json" with { type: "json" };
import subAgents from "../../presets/policies/sub-agents.json" with { type: "json" };
import whenCacheCold from "../../presets/policies/when-cache-cold.json" with { type: "json" };
import { claudeCodeAgent } from "../agents/claude-code/fit.ts";
import { codexAgent } from "../agents/codex/fit.ts";
import { noAgent } from "../agents/fitting.ts";
import { geminiCliAgent } from "../agents/gemini-cli/fit.ts";
import { opencodeAgent } from "../agents/opencode/fit.ts";
import type { BlockSpec } from "../policy/block.ts";
import { type Block, blockOfType } from "../policy/block.ts";
import { BLOCK_SLOTS, MAX_POLICY_TITLE_CHARS, type PolicySpec, SLOT_NAMES, type SlotName } from "../policy/spec.ts";
import { findNamed } from "../settings/names.ts";
import { readObject, readText, readValues } from "../settings/read-values.ts";

/** In the order listed; the first is the default. */
const POLICY_FILES = [
  pi,
  piTurnEnd,
  none,
  restart,
  slidingWindow,
  observationMasking,
  codex,
  geminiCli,
  opencode,
  claudeCode,
  langchain,
  openhands,
  anthropicClearTools,
  breakEven,
  whenCacheCold,
  offload,
  rollingSummary,
  hierarchical,
  background,
  subAgents,
  dropThinking,
  anthropicCompact,
  openaiCompact,
];

const agents = [noAgent, claudeCodeAgent, codexAgent, opencodeAgent, geminiCliAgent];

export const SLOTS = { ...BLOCK_SLOTS, agent: { label: "Agent's own settings", blocks: agents, standard: noAgent } };

export const findBlock = (slot: SlotName, type: string, where = ""): Block<unknown> =>
  blockOfType<unknown>(SLOTS[slot].blocks, type, where);

export const MAX_CODE_CHARS = 200_000;

export const BADGES = {
  checked: "checked against the real code",
  source: "from its source",
  approximate: "approximate",
  ours: "defined here",
};

export interface PolicyAbout {
  badge: keyof typeof BADGES;
  /** "" for a policy that is no one's product. */
  version: string;
}

export interface PolicyEntry {
  name: string;
  title: string;
  about: PolicyAbout;
  policy: PolicySpec;
}

export const POLICIES: readonly PolicyEntry[] = POLICY_FILES.map((file) => ({
  name: file.name,
  title: file.title,
  about: file.about as PolicyAbout,
  policy: readPolicy(file, file.name),
}));

export function findPolicy(name: string, where = ""): PolicySpec {
  return findNamed("policy", name, POLICIES, where).policy;
}

/** A policy's name, or an object of blocks, which may start from a named policy with `extends`. */
export function readPolicy(raw: unknown, path: string): PolicySpec {
  if (typeof raw === "string") return findPolicy(raw, path);
  const given = readObject(raw, path, ["name", "title", "extends", "about", "code", ...SLOT_NAMES]);
  const base =
    given.extends === undefined ? null : findPolicy(readText(given.extends, `${path}.extends`, 100), `${path}.extends`);
  const name = readText(given.name ?? base?.name ?? "custom", `${path}.name`, 100);
  const title = readText(
    given.title ?? (name === base?.name ? base.title : name),
    `${path}.title`,
    MAX_POLICY_TITLE_CHARS,
  );
  const code = readText(given.code ?? "", `${path}.code`, MAX_CODE_CHARS);
  const blocks = SLOT_NAMES.map((slot) => [slot, readBlock(slot, given[slot], `${path}.${slot}`, base?.[slot])]);
  return { name, title, code, ...Object.fromEntries(blocks) };
}

/** Settings left out come from `base` if it is the same block, or else from the block's own defaults. */
export function readBlock(slot: SlotName, raw: unknown, path: string, base?: BlockSpec): BlockSpec {
  const given = typeof raw === "string" ? { type: raw } : readObject(raw ?? {}, path);
  const type = readText(given.type ?? base?.type ?? SLOTS[slot].standard.type, `${path}.type`, 100);
  const { params } = findBlock(slot, type, `${path}.type`);
  return { ...readValues(params, given, path, base?.type === type ? base : {}, ["type"]), type };
}
