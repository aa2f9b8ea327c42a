import { existsSync } from "node:fs";
import { type Command, Option } from "commander";
import { dialectOfFile, isNamedAsSettings, parseSettings, whoseSettings } from "../../sim/agents/settings-file.ts";
import { findModel } from "../../sim/engine/provider/catalog.ts";
import { listedModel } from "../../sim/engine/provider/listed-models.ts";
import { InputError } from "../../sim/input-error.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import { withCode } from "../../sim/policy/spec.ts";
import { type Source, withAgentSettings } from "../../sim/scenario/agent-settings.ts";
import { findPolicy, MAX_CODE_CHARS, POLICIES, readPolicy } from "../../sim/scenario/policies.ts";
import { withOwnTitles } from "../../sim/scenario/policy-names.ts";
import { findPreset, PRESETS } from "../../sim/scenario/presets.ts";
import { sourceOf, withLoggedModel } from "../../sim/scenario/replay/logged-model.ts";
import { MAX_POLICIES, readScenario, type Scenario, withOtherModels } from "../../sim/scenario/scenario.ts";
import { findSettings, withSetting } from "../../sim/scenario/settings.ts";
import { isTextless, traceCaveat } from "../../sim/scenario/tools.ts";
import { quote } from "../../sim/settings/names.ts";
import { parseNumber, readText } from "../../sim/settings/read-values.ts";
import { inFile, readJsonFile, readTextFile } from "./files.ts";
import { tell } from "./output.ts";
import { withShell } from "./places.ts";
import { readLogFile } from "./sessions.ts";
import { trimmerPolicies, tryInSandbox } from "./trimmers.ts";

export interface ScenarioOptions {
  input?: string;
  like?: string[];
  seed?: string;
  turns?: string;
  policy?: string[];
  model?: string;
  window?: string;
  reserve?: string;
  keep?: string;
  summaryTokens?: string;
  hook?: string;
  trimmer?: string[];
  set?: string[];
}

export const PRICE_FLAGS =
  "--set model.input=N, model.cacheRead, model.cacheWrite and model.output (USD a million tokens)";

const NOT_A_SCENARIO = "These are an agent's settings, not a scenario. Pass them with --policy.";

// Links bring their dictionaries and a decompressor, which most runs do without.
const loadLinks = () => import("../../sim/scenario/link.ts");
const loadTraceLinks = () => import("../../sim/scenario/replay/trace-link.ts");

export const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];

export function addScenarioOptions(command: Command): Command {
  return command
    .argument("[scenario]", "a preset's name, a scenario file or a share link")
    .option("--input <file>", "replay a trace or a log in place of a generated conversation; - is standard input")
    .addOption(
      new Option("--like <path>", "generate work like that in a log or a folder of logs; may be repeated")
        .argParser(collect)
        .conflicts("input"),
    )
    .option("--seed <seed>", "the generated conversation's seed")
    .option("--turns <n>", "the generated conversation's length")
    .option(
      "--policy <name>",
      "a policy's name, a policy file, an agent's own settings file or a file of code; repeat to compare",
      collect,
    )
    .option("--model <id>", "any listed model's id: sets the window, the prices and the cache rules")
    .option("--window <n>", "the agent's window and the provider's input limit, both")
    .option("--reserve <n>", "Pi's reserveTokens")
    .option("--keep <n>", "Pi's keepRecentTokens")
    .option("--summary-tokens <n>", "make every summary exactly this long; its call never fails")
    .option("--hook <file>", "a Pi extension that handles session_before_compact")
    .option(
      "--trimmer <file>",
      "a module whose default export is a function from messages to messages, as a policy; may be repeated",
      collect,
    )
    .option("--set <path=value>", "any other setting (cutpoint list --settings shows them); may be repeated", collect);
}

/** The scenario that the arguments ask for. Later options refine earlier ones: model, policies, sizes, then --set. */
export async function loadScenario(
  name: Scenario | string | undefined,
  options: ScenarioOptions,
  given?: Replay,
): Promise<{ scenario: Scenario; replay: Replay | null }> {
  const link = typeof name !== "object" && isLink(name) ? (await loadLinks()).readLink(name) : null;
  let scenario = link?.scenario ?? (typeof name === "object" ? name : await findScenario(name));
  // Fitted work takes the place of a link's log too.
  const view = options.like ? undefined : link?.view;
  const linked = view?.trace === undefined ? null : (await loadTraceLinks()).readTraceField(view.trace);
  const replay = given ?? (options.input === undefined ? linked : await readLogFile(options.input));
  if (view?.log !== undefined && !replay)
    tell("This link was made with a log, which it does not hold. Pass the log or its trace with --input.");
  for (const note of (!given && replay?.notes) || []) tell(note);

  if (replay && name === undefined) scenario = withLoggedModel(scenario, replay);
  if (options.like) {
    const fitted = await (await import("./like.ts")).fittedToLogs(scenario, options.like);
    tell(fitted.note);
    scenario =
      name === undefined ? fitted : withOtherModels({ ...fitted, model: scenario.model, cache: scenario.cache });
  }
  if (options.model !== undefined) scenario = withModel(scenario, options.model);
  if (options.policy) {
    // --model outranks a file's own model, and so does a log's.
    const source = sourceOf(scenario, replay);
    source.keepsModel ||= options.model !== undefined;
    scenario = await withPolicies(scenario, options.policy, source);
  }
  if (options.hook !== undefined) {
    const code = readText(await readTextFile(options.hook), options.hook, MAX_CODE_CHARS);
    if (options.policy && scenario.policies.some((policy) => policy.code !== "")) {
      throw new InputError("A policy here already has code. Put the hook in that same file, in place of --hook.");
    }
    if ((await tryInSandbox(code)).isTrimmer)
      throw new InputError(`${options.hook} is a trimmer, which replaces a whole policy. Pass it with --trimmer.`);
    scenario = { ...scenario, policies: scenario.policies.map((policy) => withCode(policy, code)) };
  }
  if (options.trimmer) {
    if (options.hook !== undefined && !options.policy)
      throw new InputError(
        "A trimmer never compacts, so --hook has nothing to handle. Add --policy pi to compare the two.",
      );
    const policies = [...(options.policy ? scenario.policies : []), ...(await trimmerPolicies(options.trimmer))];
    refuseTooMany(policies.length);
    scenario = withOtherModels({ ...scenario, policies });
  }

  if (replay) {
    const caveat = isTextless(replay) && traceCaveat(scenario);
    if (caveat) tell(caveat);
  }

  scenario = withOwnTitles(scenario);
  for (const [setting, value] of settingsGiven(options)) {
    if (findSettings(scenario, setting).length === 0)
      tell(`No policy here has a "${setting}" setting, so it changes nothing.`);
    scenario = withSetting(scenario, setting, value);
  }
  return { scenario, replay };
}

/** Naming the model that it already has keeps what a log or a scenario says of it. */
function withModel(scenario: Scenario, id: string): Scenario {
  const model = id === scenario.model.name ? scenario.model : (listedModel(id) ?? findModel(id, "--model"));
  return model.name === scenario.model.name ? scenario : withOtherModels({ ...scenario, model });
}

/** The single settings among the options, in the order in which they apply. */
export function settingsGiven(options: Omit<ScenarioOptions, "input">): [name: string, value: string][] {
  const { seed, turns, window, reserve, keep, summaryTokens } = options;
  if (summaryTokens !== undefined && parseNumber(summaryTokens) === 0)
    throw new InputError("--summary-tokens must be above 0. For no summary at all, use --set summarizer.type=none.");
  const flags = Object.entries({ seed, turns, window, reserve, keep, "summary-tokens": summaryTokens });
  return [
    ...flags.filter((flag): flag is [string, string] => flag[1] !== undefined),
    ...(options.set ?? []).map((pair) => splitPair(pair, "--set")),
  ];
}

export function splitPair(pair: string, flag: string): [name: string, value: string] {
  const equals = pair.indexOf("=");
  if (equals < 1) throw new InputError(`${flag} takes a name, "=" and a value, as in keep=5k, not ${quote(pair)}.`);
  return [pair.slice(0, equals).trim(), pair.slice(equals + 1)];
}

const isFile = (name: string): boolean => name === "-" || /[/\\]|\.(json|[cm]?[jt]s)$/i.test(name) || existsSync(name);

const isLink = (name?: string): name is string =>
  name !== undefined && /#|^s=|^until=|^https?:/.test(name) && !existsSync(name);

async function findScenario(name: string | undefined): Promise<Scenario> {
  if (name === undefined || PRESETS.some((preset) => preset.name === name) || !isFile(name)) return findPreset(name);
  if (/\.(toml|jsonc)$/i.test(name)) throw new InputError(`${name}: ${NOT_A_SCENARIO}`);
  return readJsonFile(name, (json) => {
    if (whoseSettings(json)) throw new InputError(NOT_A_SCENARIO);
    return readScenario(json);
  });
}

function refuseTooMany(policies: number): void {
  if (policies > MAX_POLICIES)
    throw new InputError(`At most ${MAX_POLICIES} policies can be compared, not ${policies}.`);
}

/** A policy's file, or an agent's own. */
export async function readPolicyFile(name: string): Promise<unknown> {
  if (!isNamedAsSettings(name)) return readJsonFile(name, (value) => value);
  const text = await readTextFile(name);
  return inFile(name, async () => parseSettings(text, name));
}

async function withPolicies(scenario: Scenario, names: string[], source: Source): Promise<Scenario> {
  refuseTooMany(names.length);
  let changed: Scenario = { ...scenario, policies: [] };
  for (const name of names) {
    const add = (policy: Scenario["policies"][number]): Scenario => ({
      ...changed,
      policies: [...changed.policies, policy],
    });
    if (POLICIES.some((entry) => entry.name === name) || !isFile(name)) changed = add(findPolicy(name));
    else if (/\.[cm]?[jt]s$/i.test(name))
      changed = add(readPolicy({ extends: "pi", name: name.slice(-100), code: await readTextFile(name) }, name));
    else {
      const json = await readPolicyFile(name);
      changed = await inFile(name, async () => {
        if (!whoseSettings(json, name)) return add(readPolicy(json, "policy"));
        const file = withShell(dialectOfFile(json as object, findPolicy("pi"), name), json as object);
        const applied = withAgentSettings(add(findPolicy("pi")), file, changed.policies.length, {
          ...source,
          path: name,
        });
        for (const note of applied.notes) tell(note);
        return applied.scenario;
      });
    }
  }
  return withOtherModels(changed);
}
