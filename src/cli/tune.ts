import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Dialect } from "../../sim/agents/dialect.ts";
import { loggingOf } from "../../sim/agents/logging.ts";
import type { Period } from "../../sim/agents/session-files.ts";
import { dialectOf, dialectOfFile, whoseSettings } from "../../sim/agents/settings-file.ts";
import { type Advice, adviceOf } from "../../sim/compare/advice/advice.ts";
import { describeLimits, limitParams } from "../../sim/compare/advice/limits.ts";
import type { SessionsAdvice, SessionsOptions } from "../../sim/compare/advice/own-sessions.ts";
import { briefly } from "../../sim/compare/advice/own-sessions.ts";
import { type Recommendation, recommend } from "../../sim/compare/advice/recommend.ts";
import { dialectFor, planSearch, sweepOf } from "../../sim/compare/advice/search.ts";
import { agentToTune, contradictionIn, mainSessions } from "../../sim/compare/advice/sessions.ts";
import { CHOICE_TITLES, comparisonOf } from "../../sim/compare/advice/wording.ts";
import { describeBest, formatDistance, type Standings, standingsOf } from "../../sim/compare/optimum/optimum.ts";
import { outcomesCsv } from "../../sim/compare/sweep/report.ts";
import type { Conversation } from "../../sim/conversation/conversation.ts";
import { listedModel } from "../../sim/engine/provider/listed-models.ts";
import { isPriced } from "../../sim/engine/provider/model.ts";
import { FIGURES } from "../../sim/figures/figures.ts";
import { formatCount, formatList } from "../../sim/format.ts";
import { InputError } from "../../sim/input-error.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import { withDialect } from "../../sim/scenario/agent-settings.ts";
import { POLICIES } from "../../sim/scenario/policies.ts";
import {
  loggedModel,
  loggedModelKey,
  sourceOf,
  UNLISTED,
  windowQuestion,
} from "../../sim/scenario/replay/logged-model.ts";
import { agentPolicy } from "../../sim/scenario/replay/schedule.ts";
import { replayedConversation } from "../../sim/scenario/replay/what-if.ts";
import { conversationOf, loadTools } from "../../sim/scenario/run-scenario.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { setupOf } from "../../sim/scenario/setup.ts";
import { quote } from "../../sim/settings/names.ts";
import { readValue } from "../../sim/settings/read-values.ts";
import { inFile } from "./files.ts";
import { print, printCsv, printJson, table, tell } from "./output.ts";
import { addPeriodOptions, adviceFor, adviceText } from "./own-advice.ts";
import { ownSettings, withShell } from "./places.ts";
import { loadScenario, PRICE_FLAGS, readPolicyFile, settingsGiven } from "./scenario-options.ts";
import { isFolder } from "./sessions.ts";
import { addManyRunsOptions, loadWorkload, type ManyRunsOptions, readLogs, withThreads } from "./sweep-options.ts";

interface TuneOptions extends ManyRunsOptions, Period {
  minKeep?: string;
  maxPerHour?: string;
  minFacts?: string;
  neverOverflow?: boolean;
  modelKey?: string;
}

export function addTune(program: Command): void {
  const command = program
    .command("tune")
    .description("recommend lines for your agent's settings file")
    .option("--never-overflow", "allow no rejected request (default: 1 in 1,000, if the agent recovers)")
    .option("--min-keep <n>", "keep at least this much recent work (default: as now, up to 20k)")
    .option("--max-per-hour <n>", "compact at most this often in an hour of work")
    .option("--min-facts <share>", "keep at least this share of the planted facts, as in 40%")
    .option("--model-key <provider/id>", "the model's key in Pi's or OpenCode's settings");
  addManyRunsOptions(addPeriodOptions(command)).action(tune);
}

async function tune(name: string | undefined, options: TuneOptions): Promise<void> {
  const { modelKey } = options;
  if (options.trimmer)
    throw new InputError("A trimmer has no settings to tune. Compare it over many seeds with cutpoint sweep.");
  if (modelKey !== undefined && !/^[^/]+\/./.test(modelKey)) {
    throw new InputError(`--model-key takes a provider, "/" and a model's id, not ${quote(modelKey)}.`);
  }
  if (!options.input && (options.since ?? options.until) !== undefined)
    throw new InputError("--since and --until choose among logs. Give those with --input.");
  const logs = await readLogs(options.input ?? [], options);
  const advice = name === undefined ? await adviceOnBills(logs, options) : [];
  if (advice.length > 0) printOnBills(advice, options);
  else await tuneOneModel(await loadSessions(name, options, logs), name !== undefined || !!options.policy, options);
}

/** None where there is no bill to start from, or the options ask about another agent, model or window than the logs'. */
async function adviceOnBills(logs: readonly Replay[], options: TuneOptions): Promise<SessionsAdvice[]> {
  const { policy: [named] = [], model, hook, modelKey } = options;
  const assumed = settingsGiven({ ...options, keep: undefined });
  if (hook || assumed.some(([name]) => !/^(assume\.|rereads$|summary-tokens$)/.test(name))) return [];
  let sessions = logs.filter((each) => model === undefined || loggedModel(each)?.name === listedModel(model)?.name);
  if (modelKey) sessions = sessions.map((each) => ({ ...each, modelKey }));
  let settings: SessionsOptions["settings"] = {};
  if (named !== undefined && sessions.length > 0) {
    const isPreset = POLICIES.some(({ name }) => name === named);
    const file = isPreset || !existsSync(named) || /\.[cm]?[jt]s$/i.test(named) ? null : await readPolicyFile(named);
    const writer = agentPolicy(sessions[0]);
    const dialect = whoseSettings(file, named)
      ? await inFile(named, async () => dialectOfFile(file as object, writer, named))
      : dialectOf(named);
    sessions = sessions.filter((each) => dialect && loggingOf(each)?.policy === dialect.agent);
    if (dialect) settings = { [dialect.agent]: file ? withShell(dialect, file as object) : {} };
    if (dialect && file && sessions.length > 0) await loadScenario(undefined, { policy: [named] }, sessions[0]);
  }
  return adviceFor(sessions, { settings, assumed, limits: limitsGiven(options) }, (error) => {
    throw error;
  });
}

function printOnBills(all: readonly SessionsAdvice[], options: TuneOptions): void {
  const [{ table: _, choices, ...first }] = all;
  // A settings file may hold keys, which must not reach the output.
  const told = choices.map(({ file: _file, ...choice }) => choice);
  if (options.json) printJson({ ...first, choices: told, advice: all.map(briefly) });
  else if (options.csv) printCsv(outcomesCsv(all.flatMap(rowsOf)));
  else {
    const each = all.flatMap((advice) => [adviceText(advice), table(advice.table), ...otherChoices(advice)]);
    print([...each, `Limits: ${describeLimits(first.limits)}.`].join("\n\n"));
  }
}

const rowsOf = (advice: Advice) =>
  (["defaults", "best"] as const).map((row) => ({
    ...advice[row],
    settings: { row, agent: advice.agent, verdict: advice.verdict, ...advice[row].settings },
  }));

/** On generated conversations, or on logs as if they had all been made by one agent on one model. */
async function tuneOneModel(
  { scenario: given, replays }: { scenario: Scenario; replays: Replay[] },
  isNamed: boolean,
  options: TuneOptions,
): Promise<void> {
  const { modelKey } = options;
  const [replay] = replays;
  if (replay?.model && given.model.name === UNLISTED) refuseGuesses(given, replay, options);

  const [policy] = given.policies;
  const agent = agentToTune(policy, given.policies, replay, isNamed);
  if (agent !== policy) tell(`${policy.title} has no settings file, so this tunes ${agent.title}.`);
  const scenario = { ...given, policies: [agent] };
  const logs = replays.map((each) => replayedConversation(each, scenario));
  const contradiction = contradictionIn(replays, scenario);
  if (contradiction) tell(contradiction);

  const search = planSearch(scenario, { limits: limitsGiven(options), seeds: options.seeds, logs });
  const size = sweepOf(search.choose, search.candidates);
  const found = await withThreads(size, options, (execution) => recommend(search, execution));
  const advice = adviceOf(found, modelKey ?? loggedModelKey(given, replay));
  if (options.csv) return printCsv(outcomesCsv(rowsOf(advice)));
  const optimum = await optimumFor(found, logs[0]);
  if (options.json) return printJson({ ...advice, optimum, ...(replay && { advice: [] }) });
  const verdict = [advice.headline, advice.lostContext ?? []].flat().join("\n");
  const method = `Limits: ${describeLimits(search.limits)}.\n${advice.method}`;
  const lines = advice.config ? [advice.settingsNote, advice.config.text] : [];
  const hindsight = optimum.applies ? [optimumText(optimum)] : [];
  print([verdict, ...lines, table(comparisonOf(found)), ...otherChoices(advice), method, ...hindsight].join("\n\n"));
}

/** On one line each, so that only the careful choice stands out to be copied. */
function otherChoices({ choices, config: first }: Advice): string[] {
  const [, ...others] = choices;
  const lines = others.map(
    ({ name, config }) => `${CHOICE_TITLES[name]}:\n${config?.text.replace(/\n\s*(?=["}])/g, " ")}`,
  );
  return first || others.length === 0 ? lines : [others[0].note ?? "", ...lines];
}

/** The sessions to tune on, under the agent that wrote them and its user's own settings, unless others are named. */
async function loadSessions(name: string | undefined, options: TuneOptions, logs: Replay[]) {
  const { input = [], policy, model } = options;
  const isNamed = name !== undefined || policy !== undefined;
  let replays = logs;
  if (input.some(isFolder)) {
    const named = isNamed ? await loadScenario(name, { policy: policy?.slice(0, 1) }) : null;
    const wanted = {
      agent: named ? dialectFor(named.scenario.policies[0])?.agent : undefined,
      anyModel: model !== undefined,
    };
    const { sessions, note } = mainSessions(replays, (each) => ({ ...each, usage: each.totals.usage }), wanted);
    if (note) tell(`This is ${note} --policy and --model choose others.`);
    replays = sessions;
  }
  if (isNamed || replays.length === 0) return loadWorkload(name, options, replays);
  const agent = agentPolicy(replays[0]);
  const dialect = dialectFor(agent) as Dialect;
  const { file, paths } = await ownSettings(dialect);
  tell(
    paths.length > 0
      ? `Your present settings are read from ${formatList(paths)}.`
      : `${agent.title} is taken to have its default settings. --policy FILE gives yours.`,
  );
  const { scenario: plain } = await loadScenario(undefined, { model }, replays[0]);
  const { scenario } = withDialect(plain, 0, dialect, file, sourceOf(plain, replays[0]));
  return loadWorkload(scenario, { ...options, model: undefined }, replays);
}

/** Advice on a guessed window could stop the agent, and without a price there is nothing to lower. */
function refuseGuesses(scenario: Scenario, replay: Replay, options: TuneOptions): void {
  const hasWindow =
    settingsGiven(options).some(([name]) => name.endsWith("window")) || !windowQuestion(scenario, replay);
  const wanted = [
    !hasWindow && "its context window with --window",
    !isPriced(scenario.model) &&
      scenario.model.prefillRate === 0 &&
      `its prices with ${PRICE_FLAGS}, or for a local model its speed with --set model.prefillRate=N`,
  ].filter(Boolean);
  if (wanted.length > 0)
    throw new InputError(`The model ${quote(replay.model)} is not listed. Give ${wanted.join(", and ")}.`);
}

function limitsGiven({ keep, minKeep = keep, maxPerHour, minFacts, neverOverflow }: TuneOptions) {
  const read = (name: keyof typeof limitParams, flag: string, value?: string) =>
    value === undefined ? undefined : readValue(limitParams[name], value, flag);
  if (read("maxPerHour", "--max-per-hour", maxPerHour) === 0)
    throw new InputError("--max-per-hour must be above 0. Leave it out to allow any number.");
  return {
    minKeep: read("minKeep", "--min-keep", minKeep),
    maxPerHour: read("maxPerHour", "--max-per-hour", maxPerHour),
    minFacts: read("minFacts", "--min-facts", minFacts),
    neverOverflow,
  };
}

/** On the first conversation, with the cut that the verdict leaves in place. */
async function optimumFor({ best: { scenario } }: Recommendation, log?: Conversation): Promise<Standings> {
  const setup = setupOf(scenario, scenario.policies[0], log ?? conversationOf(scenario, await loadTools(scenario)));
  return standingsOf(setup, "These settings");
}

function optimumText(optimum: Standings & { applies: true }): string {
  const { label, format } = FIGURES[optimum.measure];
  const rows = optimum.triggers.map(({ title, compactedAt, price, distance }) => [
    title,
    formatCount(compactedAt.length),
    format(price),
    formatDistance(distance),
  ]);
  const distances = table([["Trigger", "Compactions", label, "Above the best"], ...rows]);
  return `${describeBest(optimum)}\n\n${distances}\n\n${optimum.heldFixed}`;
}
