import { Console } from "node:console";
import { basename, resolve } from "node:path";
import { isPromise } from "../../sim/engine/policy.ts";
import { InputError } from "../../sim/input-error.ts";
import { MAX_POLICY_TITLE_CHARS, type PolicySpec } from "../../sim/policy/spec.ts";
import type { Trimmer } from "../../sim/policy/trimmer/chat.ts";
import { usesTrimmer } from "../../sim/sandbox/report.ts";
import { findPolicy } from "../../sim/scenario/policies.ts";
import { findPreset } from "../../sim/scenario/presets.ts";
import { runScenario, type Tools } from "../../sim/scenario/run-scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { readTextFile } from "./files.ts";

/** Imports the user's own modules, which may import any of their packages. Only files named on the command line come here. */
export async function importTrimmers(paths: readonly string[] = []): Promise<Tools> {
  if (paths.length === 0) return {};
  // What they log must stay out of the results.
  globalThis.console = new Console(process.stderr);
  const { createJiti } = await import("jiti");
  const jiti = createJiti(import.meta.url, { fsCache: false, moduleCache: false });
  const trimmers = new Map<string, () => Promise<Trimmer>>();
  const policies = await trimmerPolicies(paths);
  for (const [index, path] of paths.entries()) {
    const load = async (): Promise<Trimmer> => {
      const how = { filename: resolve(path), async: true, forceTranspile: true, cache: {} };
      const module = await (async () => jiti.evalModule(policies[index].code, how))().catch((error) => {
        throw new InputError(`${path} cannot be imported: ${String(error?.message ?? error).split("\n")[0]}`);
      });
      const exported = Object(module).default ?? module;
      if (typeof exported !== "function") {
        throw new InputError(
          `${path} must have a function as its default export: (messages, { window, countTokens }) => messages.`,
        );
      }
      return (...given) => unlessAbandoned(exported(...given));
    };
    // The one that shows that it loads serves the first run.
    const unused = [await load()];
    trimmers.set(policies[index].code, async () => unused.pop() ?? load());
  }
  return { trimmers };
}

/** Only running code tells what it is. Code that fails as it loads is no trimmer. */
export async function tryInSandbox(code: string): Promise<{ isTrimmer: boolean; error: string | null }> {
  const policies = [{ ...findPolicy("none"), code }];
  const [run] = await runScenario({ ...withSetting(findPreset(), "turns", 1), policies });
  return { isTrimmer: usesTrimmer(run), error: run.error };
}

/** Node would end in silence on a promise that nothing is left to settle. */
function unlessAbandoned(answer: ReturnType<Trimmer>): ReturnType<Trimmer> {
  if (!isPromise(answer)) return answer;
  return new Promise((settle, reject) => {
    // No line of the user's is to blame, so there is no stack.
    const giveUp = (): void => reject(Object.assign(new Error("its promise never settles."), { stack: "" }));
    process.once("beforeExit", giveUp);
    Promise.resolve(answer)
      .then(settle, reject)
      .finally(() => process.off("beforeExit", giveUp));
  });
}

/** They keep the cap of `none`, since an agent's tools cut their output before any trimmer sees it. */
export async function trimmerPolicies(paths: readonly string[]): Promise<PolicySpec[]> {
  const policies: PolicySpec[] = [];
  for (const path of paths) {
    const isAmbiguous = paths.some((other) => other !== path && basename(other) === basename(path));
    const name = (isAmbiguous ? path : basename(path)).slice(-MAX_POLICY_TITLE_CHARS);
    let code = await readTextFile(path);
    // A module is found by its source, and two that read alike may import different things.
    while (policies.some((other) => other.code === code)) code += "\n";
    policies.push({ ...findPolicy("none"), name, title: name, code });
  }
  return policies;
}
