import type { Command } from "commander";
import { MODELS } from "../../sim/engine/provider/catalog.ts";
import { toCsv } from "../../sim/figures/csv.ts";
import { findPolicy, POLICIES } from "../../sim/scenario/policies.ts";
import { findPreset, PRESETS } from "../../sim/scenario/presets.ts";
import { settingsOf } from "../../sim/scenario/settings.ts";
import { LESSONS } from "../../sim/teach/lessons/catalog.ts";
import { addOutputOptions, type OutputOptions, print, printCsv, printJson, table } from "./output.ts";

type Listing = Record<string, { name: string; title: string }[]>;

const named = (entries: readonly { name: string; title: string }[]): Listing[string] =>
  entries.map(({ name, title }) => ({ name, title }));

function settingsListing(policy: string): Listing {
  const settings = settingsOf({ ...findPreset(), policies: [findPolicy(policy)] });
  return {
    settings: settings.map(({ path, param, value }) => ({
      name: path.replace("policies.0", "policy"),
      title: `${param.label}: ${value}`,
    })),
  };
}

export function addList(program: Command): void {
  addOutputOptions(program.command("list").description("list the presets, policies, models and lessons"))
    .option("--settings [policy]", "list instead what --set can change, with a policy's values")
    .action((options: OutputOptions & { settings?: string | true }) => {
      const listing: Listing = options.settings
        ? settingsListing(options.settings === true ? POLICIES[0].name : options.settings)
        : { presets: named(PRESETS), policies: named(POLICIES), models: named(MODELS), lessons: named(LESSONS) };
      const groups = Object.entries(listing);
      const rows = groups.flatMap(([kind, entries]) => entries.map(({ name, title }) => [kind, name, title]));
      if (options.json) printJson(listing);
      else if (options.csv) printCsv(toCsv([["kind", "name", "title"], ...rows]));
      else print(groups.map(groupText).join("\n\n"));
    });
}

function groupText([kind, entries]: [string, Listing[string]]): string {
  const rows = entries.map(({ name, title }) => [`  ${name}`, title]);
  return `${kind}\n${table(rows, 2)}`;
}
