import type { BlockSpec } from "../policy/block.ts";
import { SLOT_NAMES, SLOTS, type SlotName } from "../policy/spec/registry.ts";
import { findBlock, MAX_POLICY_TITLE_CHARS, type PolicySpec } from "../policy/spec/spec.ts";
import { findNamed } from "../settings/nearest.ts";
import { readObject, readText, readValues } from "../settings/read-values.ts";
import { POLICY_FILES } from "./policy-files.ts";

export const MAX_CODE_CHARS = 200_000;

export const BADGES = {
  checked: "checked against the real code",
  source: "from its source",
  approximate: "approximate",
  ours: "defined here",
};

export interface PolicyAbout {
  idea: string;
  badge: keyof typeof BADGES;
  /** An address and a version; both "" for a policy that is no one's product. */
  source: string;
  version: string;
  simplified: string[];
  /** What the check against the real agent leaves out. */
  unchecked?: string;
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
