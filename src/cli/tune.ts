import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import { type Advice, adviceOf } from "../../sim/compare/advice/advice.ts";
import { describeLimits, limitParams } from "../../sim/compare/advice/limits.ts";
import { type Recommendation, recommend } from "../../sim/compare/advice/recommend.ts";
import { dialectFor, planSearch, sweepOf } from "../../sim/compare/advice/search.ts";
import { agentToTune, contradictionIn, forTuning, mainSessions } from "../../sim/compare/advice/sessions.ts";
import { CHOICE_TITLES, comparisonOf } from "../../sim/compare/advice/wording.ts";
import { describeBest, formatDistance, type Standings, standingsOf } from "../../sim/compare/optimum/optimum.ts";
import { outcomesCsv } from "../../sim/compare/sweep/report.ts";
import type { Conversation } from "../../sim/conversation/conversation.ts";
import { isPriced } from "../../sim/engine/provider/model.ts";
import { FIGURES } from "../../sim/figures/figures.ts";
import { formatCount } from "../../sim/format.ts";
import { InputError } from "../../sim/input-error.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import { loggedModelKey, UNLISTED, windowQuestion } from "../../sim/scenario/replay/logged-model.ts";
import { agentPolicy } from "../../sim/scenario/replay/schedule.ts";
import { conversationOf, loadTools } from "../../sim/scenario/run-scenario.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { findSettings, withSetting } from "../../sim/scenario/settings.ts";
import { setupOf } from "../../sim/scenario/setup.ts";
import { quote } from "../../sim/settings/names.ts";
import { readValue } from "../../sim/settings/read-values.ts";
import { print, printCsv, printJson, table, tell } from "./output.ts";
import { loadScenario, PRICE_FLAGS, settingsGiven } from "./scenario-options.ts";
import { isFolder } from "./sessions.ts";
import { addManyRunsOptions, loadWorkload, type ManyRunsOptions, readLogs, withThreads } from "./sweep-options.ts";

interface TuneOptions extends ManyRunsOptions {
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
  addManyRunsOptions(command).action(tune);
}

async function tune(name: string | undefined, options: TuneOptions): Promise<void> {
  const { modelKey } = options;
  if (options.trimmer)
    throw new InputError("A trimmer has no settings to tune. Compare it over many seeds with cutpoint sweep.");
  if (modelKey !== undefined && !/^[^/]+\/./.test(modelKey)) {
    throw new InputError(`--model-key takes a provider, "/" and a model's id, not ${quote(modelKey)}.`);
  }
  const { scenario: given, replays } = await loadSessions(name, options);
  const [replay] = replays;
  if (replay?.model && given.model.name === UNLISTED) refuseGuesses(given, replay, options);
  const setsRereads = settingsGiven(options).some(([name]) => findSettings(given, name)[0]?.path === "assume.rereads");
  const [policy] = given.policies;
  const agent = agentToTune(policy, given.policies, replay);
  if (agent !== policy) tell(`${policy.title} has no settings file, so this tunes ${agent.title}.`);
  const asked = { ...given, policies: [agent] };
  const { scenario, logs } = forTuning(setsRereads ? asked : withSetting(asked, "rereads", true), replays);
  const contradiction = contradictionIn(replays, scenario);
  if (contradiction) tell(contradiction);

  const search = planSearch(scenario, { limits: limitsGiven(options), seeds: options.seeds, logs });
  const size = sweepOf(search.choose, search.candidates);
  const found = await withThreads(size, options, (execution) => recommend(search, execution));
  const advice = adviceOf(found, modelKey ?? loggedModelKey(given, replay));
  if (options.csv) {
    const rows = (["defaults", "best"] as const).map((row) => ({
      ...advice[row],
      settings: { row, verdict: advice.verdict, ...advice[row].settings },
    }));
    printCsv(outcomesCsv(rows));
    return;
  }
  const optimum = await optimumFor(found, logs[0]);
  if (options.json) return printJson({ ...advice, optimum });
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
async function loadSessions(name: string | undefined, options: TuneOptions) {
  const { input = [], policy, model } = options;
  const isNamed = name !== undefined || policy !== undefined;
  let replays = await readLogs(input);
  if (input.some(isFolder)) {
    const named = isNamed ? await loadScenario(name, { policy: policy?.slice(0, 1) }) : null;
    const wanted = {
      agent: named ? dialectFor(named.scenario.policies[0])?.agent : undefined,
      anyModel: model !== undefined,
    };
    const { sessions, note } = mainSessions(replays, (each) => ({ ...each, usage: each.totals.usage }), wanted);
    if (note) tell(`${note} --policy and --model choose others.`);
    replays = sessions;
  }
  if (isNamed || replays.length === 0) return loadWorkload(name, options, replays);
  const agent = agentPolicy(replays[0]);
  const file = join(homedir(), dialectFor(agent)?.file.slice(1) ?? "");
  const hasFile = existsSync(file);
  tell(
    hasFile
      ? `Your present settings are read from ${file}.`
      : `${agent.title} is taken to have its default settings. --policy FILE gives yours.`,
  );
  return loadWorkload(name, { ...options, policy: [hasFile ? file : agent.name] }, replays);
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
