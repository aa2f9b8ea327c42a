import { unknownName } from "../settings/names.ts";
import type { Params, ParamValue, ValuesOf } from "../settings/param.ts";

/** A promise that a block makes. A property test holds every combination of blocks to them. */
export type Guarantee =
  /** A cut never parts a result from its call. */
  | "pairs-intact"
  /** A cut never falls inside a turn. */
  | "whole-turns"
  /** A trigger fires only at a reading of its threshold or more. */
  | "only-at-threshold"
  /** A cap or mask makes no result longer. */
  | "never-grows"
  /** A summarizer's calls never read the conversation's cache. */
  | "fresh-call";

/** One idea that a policy can use: its settings, where it comes from, and its logic. */
export interface Block<Made, Declared extends Params = Params, Values = BlockSpec> {
  type: string;
  title: string;
  /** The idea in a sentence, and who uses it. */
  about: string;
  params: Declared;
  guarantees?(values: Values): Guarantee[];
  /** A trigger or a strategy is made for each run, and may keep state. Other blocks serve many runs. */
  create(values: Values): Made;
}

/** A block as a policy names it. */
export type BlockSpec = { type: string } & Record<string, ParamValue>;

/** Types `create` by the declared settings, which validation has checked before any block sees them. */
export function defineBlock<Made, Declared extends Params>(
  block: Block<Made, Declared, NoInfer<ValuesOf<Declared>>>,
): Block<Made> {
  return block as unknown as Block<Made>;
}

/** Tests a name against a comma-separated setting, whatever its case. */
export function nameList(list: string): (name: string) => boolean {
  if (list === "") return () => false;
  const names = new Set(list.split(",").map((name) => name.trim().toLowerCase()));
  names.delete("");
  return (name) => names.has(name.toLowerCase());
}

export function blockOfType<Made>(blocks: readonly Block<Made>[], type: string, where = ""): Block<Made> {
  const block = blocks.find((candidate) => candidate.type === type);
  if (block) return block;
  const types = blocks.map((candidate) => candidate.type);
  throw unknownName("block", type, types, where);
}
