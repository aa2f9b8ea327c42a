import type { Command } from "commander";
import { InputError } from "../../sim/input-error.ts";
import { linkFragment } from "../../sim/scenario/link.ts";
import { print, tell } from "./output.ts";
import { addScenarioOptions, loadScenario, type ScenarioOptions } from "./scenario-options.ts";
import { DEFAULT_PORT } from "./serve.ts";

export function addLink(program: Command): void {
  addScenarioOptions(program.command("link").description("print a scenario's share link"))
    .option("--base <url>", "the address of a copy of Cutpoint", `http://localhost:${DEFAULT_PORT}/`)
    .action(async (name: string | undefined, options: ScenarioOptions & { base: string }) => {
      if (!URL.canParse(options.base))
        throw new InputError("--base must be a whole address, such as https://example.org/cutpoint/.");
      const { scenario, replay } = await loadScenario(name, options);
      if (replay) tell("The link holds the settings only: nothing from the log is in it.");
      print(`${options.base.replace(/#.*/, "")}#${linkFragment(scenario)}`);
    });
}
