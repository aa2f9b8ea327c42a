import { defineBlock } from "../block.ts";
import type { Cut } from "../interfaces.ts";

export const noCut = defineBlock({
  type: "no-cut",
  title: "Keep everything",
  about: "Never cuts, even for /compact.",
  params: {},
  guarantees: () => ["pairs-intact", "whole-turns"],
  create: (): Cut => ({ rule: () => "keep everything", find: () => ({ keepFrom: 0 }) }),
});
