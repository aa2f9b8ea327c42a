// Writes what the next link version adds to the dictionary, for sim/scenario/packing.ts to list.
// Links need the exact bytes of the earlier ones, so it never writes over a file.
// Usage: npx tsx scripts/write-link-dictionary.ts
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { POLICIES } from "../sim/scenario/policies.ts";
import { findPreset, PRESETS } from "../sim/scenario/presets.ts";
import { withOtherModels } from "../sim/scenario/scenario.ts";

const fileOf = (version: number) =>
  new URL(`../sim/scenario/link-dictionary-${version}.generated.json`, import.meta.url);

let released = "";
let next = 1;
while (existsSync(fileOf(next))) released += JSON.parse(readFileSync(fileOf(next++), "utf8"));

const textOf = (name?: string): string => JSON.stringify(withOtherModels(findPreset(name)));
// Deflate reaches 32 KB back, so the text that every link needs goes last.
const usual = textOf();
// Agents' presets change all through, so pieces of them would be too short to help.
let added = POLICIES.map(({ policy }) => (policy.agent.type === "none" ? "" : JSON.stringify(policy))).join("");
for (const { name } of PRESETS) {
  for (const piece of textOf(name).split(/(?<=[,{])(?=")/)) {
    if (![released, usual, added].some((text) => text.includes(piece))) added += piece;
  }
}
writeFileSync(fileOf(next), `${JSON.stringify(added + usual)}\n`);
console.log(`Wrote the dictionary of link version ${next}.`);
