import type { Command } from "commander";
import { InputError } from "../../sim/input-error.ts";
import { linkFragment } from "../../sim/scenario/link.ts";
import { MAX_CODE_CHARS } from "../../sim/scenario/policies.ts";
import { markOf, traceField } from "../../sim/scenario/replay/trace-link.ts";
import { isTextless, traceCaveat } from "../../sim/scenario/tools.ts";
import { readText } from "../../sim/settings/read-values.ts";
import { print, tell } from "./output.ts";
import { addScenarioOptions, loadScenario, type ScenarioOptions } from "./scenario-options.ts";
import { DEFAULT_PORT } from "./serve.ts";
import { trimmerPolicies, tryInSandbox } from "./trimmers.ts";

export function addLink(program: Command): void {
  addScenarioOptions(program.command("link").description("print a scenario's share link"))
    .option("--base <url>", "the address of a copy of Cutpoint", `http://localhost:${DEFAULT_PORT}/`)
    .action(async (name: string | undefined, options: ScenarioOptions & { base: string }) => {
      if (!URL.canParse(options.base))
        throw new InputError("--base must be a whole address, such as https://example.org/cutpoint/.");
      const { scenario, replay } = await loadScenario(name, options);
      for (const { code, name: policy } of scenario.policies) readText(code, policy, MAX_CODE_CHARS);
      for (const { code, name: file } of await trimmerPolicies(options.trimmer ?? [])) {
        const { isTrimmer, error } = await tryInSandbox(code);
        if (!isTrimmer)
          throw new InputError(
            `${file} cannot run from a link, which holds that file alone. ${error ?? "Its default export must be a function from messages to messages."}`,
          );
      }
      if (options.trimmer)
        tell("The link holds the function's source. It will run in the sandbox, where it can import nothing.");
      const trace = replay && traceField(replay);
      if (trace) tell("The link holds the log's sizes and times, and none of its text.");
      else if (replay)
        tell(
          "The log is too long for a link, which holds only the settings. Send its trace too: cutpoint inspect FILE --trace",
        );
      const caveat = replay && !isTextless(replay) && traceCaveat(scenario);
      if (caveat) tell(caveat);
      print(
        `${options.base.replace(/#.*/, "")}#${linkFragment(scenario, trace ? { trace } : replay ? { log: markOf(replay) } : {})}`,
      );
    });
}
