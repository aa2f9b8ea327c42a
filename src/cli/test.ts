import { accessSync, constants, writeFileSync } from "node:fs";
import { basename, dirname } from "node:path";
import type { Command } from "commander";
import { tradeOffOf, whyOf } from "../../sim/compare/words.ts";
import { listedModel } from "../../sim/engine/provider/listed-models.ts";
import { requestsCsv } from "../../sim/figures/csv.ts";
import { cachedShare, formatPrice } from "../../sim/figures/headline.ts";
import { reportOf } from "../../sim/figures/output.ts";
import type { Judgement, VerdictLimits } from "../../sim/figures/verdict.ts";
import { describeBreaks, judge, lacksOf, wastedSummaries } from "../../sim/figures/verdict.ts";
import { warningsOf } from "../../sim/figures/warnings/warnings.ts";
import { formatCount, formatPercent, plural } from "../../sim/format.ts";
import { InputError } from "../../sim/input-error.ts";
import type { Run } from "../../sim/policy/run.ts";
import { usesTrimmer } from "../../sim/sandbox/report.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { withOtherModels } from "../../sim/scenario/scenario.ts";
import { withSetting } from "../../sim/scenario/settings.ts";
import { conversationOf, loadTools } from "../../sim/scenario/tools.ts";
import { quote } from "../../sim/settings/names.ts";
import { count, price, share } from "../../sim/settings/param.ts";
import { readValue } from "../../sim/settings/read-values.ts";
import { headOf, traceOfRun } from "../../sim/wire/saved.ts";
import { inFile } from "./files.ts";
import type { OutputOptions } from "./output.ts";
import { addOutputOptions, CheckFailed, print, printCsv, printJson, tell } from "./output.ts";
import { testCommand } from "./program-host.ts";
import { addFailOn, assumedOf, readCodes, totalsTable } from "./run.ts";
import type { ScenarioOptions } from "./scenario-options.ts";
import { addScenarioOptions, loadScenario, settingsGiven } from "./scenario-options.ts";
import { importTrimmers } from "./trimmers.ts";

const LIMITS = {
  maxCost: ["--max-cost", price("Cost", 0, "")],
  minReuse: ["--min-reuse", share("Reuse", 0, "")],
  minFacts: ["--min-facts", share("Facts", 0, "")],
} as const;
const TIMEOUT = count("Timeout", 30, "", { min: 1, max: 86_400 });

interface TestOptions extends ScenarioOptions, OutputOptions, Partial<Record<keyof typeof LIMITS, string>> {
  failOn?: string[];
  save?: string;
  timeout?: string;
}

export function addTest(program: Command): void {
  const command = program
    .command("test")
    .usage("[scenario] [options] -- COMMAND...")
    .description("play a conversation against your own agent, or a trimmer, and say whether it passes");
  addFailOn(addScenarioOptions(command))
    .option("--max-cost <usd>", "fail if the bill is higher")
    .option("--min-reuse <share>", "fail if less of what is sent is cached, as in 90%")
    .option("--min-facts <share>", "fail if fewer of the planted facts are kept, as in 30%")
    .option("--save <file>", "write the run as a trace, which the page and --input open")
    .option("--timeout <seconds>", `stop a program that is silent for this long (default: ${TIMEOUT.default})`)
    .allowExcessArguments();
  addOutputOptions(command).action((_name, options: TestOptions) => {
    const { rawArgs } = program as Command & { rawArgs: string[] };
    const words = rawArgs.includes("--") ? rawArgs.slice(rawArgs.indexOf("--") + 1) : [];
    const own = command.args.slice(0, command.args.length - words.length);
    if (own.length > 1 || words[0] === "" || (words.length === 0 && !options.trimmer))
      throw new InputError("Give the program after --, as in: cutpoint test -- python my_agent.py");
    return test(own[0], words, options);
  });
}

function limitsIn(options: TestOptions): VerdictLimits {
  const given = Object.entries(LIMITS).flatMap(([name, [flag, param]]) => {
    const value = options[name as keyof typeof LIMITS];
    return value === undefined ? [] : [[name, readValue(param, value.replace(/^\$/, ""), flag)]];
  });
  return Object.fromEntries(given);
}

/** Unless the user chose a model, it is the one that the program asks for. */
function withProgramsModel(scenario: Scenario, id: string | null, options: TestOptions, isChosen: boolean): Scenario {
  const model = isChosen || id === null ? null : listedModel(id);
  if (!model || model.name === scenario.model.name) return scenario;
  const own = settingsGiven(options).filter(([name]) => name === "window" || name.startsWith("model."));
  return own.reduce((each, [name, value]) => withSetting(each, name, value), withOtherModels({ ...scenario, model }));
}

async function test(name: string | undefined, words: string[], options: TestOptions): Promise<void> {
  const [limits, fatal] = [limitsIn(options), readCodes(options.failOn)];
  const seconds = Number(readValue(TIMEOUT, options.timeout ?? TIMEOUT.default, "--timeout"));
  const { scenario: given, replay } = await loadScenario(name, options);
  const { save } = options;
  if (save !== undefined) await inFile(save, async () => accessSync(dirname(save), constants.W_OK), "written");
  const tools = await loadTools(given, await importTrimmers(options.trimmer));
  const conversation = replay?.conversation ?? conversationOf(given, tools);
  if (limits.minFacts && conversation.facts.length === 0)
    throw new InputError(
      "Facts are planted only in generated conversations, so --min-facts has nothing to count here.",
    );
  const isChosen =
    name !== undefined || options.model !== undefined || settingsGiven(options).some(([each]) => each === "model");
  const scenarios = new Map<string | null, Scenario>();
  const scenarioFor = (id: string | null): Scenario => {
    if (!scenarios.has(id)) scenarios.set(id, withProgramsModel(given, id, options, isChosen));
    return scenarios.get(id) as Scenario;
  };
  const title = basename(words.findLast((word) => /^\S+\.\w+$/.test(word)) ?? words[0] ?? "");
  const tested = words.length > 0 ? await testCommand(words, { conversation, scenarioFor, title }, seconds) : null;
  const unlisted = [...scenarios.keys()].filter((id) => id && !isChosen && !listedModel(id));
  if (unlisted.length > 0)
    tell(`${quote(unlisted[0])} is not listed, so it is priced as ${given.model.name}. --model chooses another.`);
  const scenario = tested?.scenario ?? given;
  const others = options.policy || options.trimmer ? await runScenario(scenario, { conversation }, tools) : [];
  const subjects = tested ? [tested.run] : others.filter(usesTrimmer);
  const runs = [...subjects, ...others.filter((run) => !subjects.includes(run))];
  const judgements = subjects.map((run) => {
    const warned = warningsOf(run)
      .filter(({ code }) => fatal.includes(code))
      .map(({ code, message }) => ({ code, message }));
    return judge(run, limits, tested?.misses, [...(tested?.failures ?? []), ...warned]);
  });
  const { passed, failures, breaks } = judgements.find((each) => !each.passed) ?? judgements[0];
  if (save !== undefined)
    await inFile(save, async () => writeFileSync(save, JSON.stringify(traceOfRun(runs[0]))), "written");
  if (options.json) {
    const places = breaks.map(({ where, requests, lostTokens, cost }) => ({ where, requests, lostTokens, cost }));
    printJson({ ...reportOf(runs), passed, failures, breaks: places });
  } else if (options.csv) {
    printCsv(requestsCsv(runs));
    for (const { code, message } of failures) tell(`${message} [${code}]`);
  } else {
    const verdicts = subjects.map((run, index) => verdictText(run, judgements[index], tested?.notes ?? assumedOf(run)));
    const compared = runs.length > 1 ? [tradeOffOf(runs), whyOf(runs), tested && headsApart(runs)] : [];
    print([...verdicts, compared.filter(Boolean).join("\n"), totalsTable(runs)].filter(Boolean).join("\n\n"));
  }
  if (!passed) throw new CheckFailed();
}

/** A smaller difference is within what a program's estimate may be off by. */
const NOTABLE_TOKENS = 500;

/** A program brings its own system prompt, which is part of its bill and no part of how it compacts. */
function headsApart([program, other]: readonly Run[]): string {
  const [own, others] = [headOf(program), other.system.tokens];
  if (program.totals.requests === 0 || Math.abs(own - others) < NOTABLE_TOKENS) return "";
  const alike = Math.round(own / other.setup.model.scale);
  return `${program.setup.policy.title}'s system prompt and tools take ${plural(own, "token")} of each request, against ${formatCount(others)}. To compare the compaction alone, add --set conversation.systemTokens=${alike}.`;
}

function verdictText(run: Run, { passed, failures, breaks }: Judgement, notes: readonly string[]): string {
  const { policy, model } = run.setup;
  const { outgrownUser } = run.totals;
  const bill = `${formatPrice(run)}${run.error === null ? "" : " so far"} on ${model.name}, with ${formatPercent(cachedShare(run.totals))} cached`;
  const isTold = (code: string): boolean => failures.some((failure) => failure.code === code);
  const change = breaks[0]?.change;
  const texts = change
    ? [`  before: ${JSON.stringify(change.before)}`, `  after:  ${JSON.stringify(change.after)}`]
    : [];
  return [
    `${passed ? "Pass" : "Fail"}. ${policy.title}: ${run.totals.requests > 0 ? bill : "no request was served"}.`,
    ...failures.flatMap(({ code, message }) => [`${message} [${code}]`, ...(code === "cache-breaks" ? texts : [])]),
    ...(breaks.length > 0 && !isTold("cache-breaks") ? [describeBreaks(breaks, run), ...texts] : []),
    ...warningsOf(run)
      .filter(({ code }) => (code === "starved" && lacksOf(run).length === 0) || code === "thrashing")
      .filter(({ code }) => !isTold(code))
      .map(({ code, message }) => `${message} --fail-on would make this a failure. [${code}]`),
    ...[wastedSummaries(run) ?? []].flat(),
    ...(outgrownUser > 0
      ? [
          `In ${plural(outgrownUser, "request")} of a long turn, the user's newest message has gone with the oldest. Keep it, or summarize it.`,
        ]
      : []),
    ...notes,
  ].join("\n");
}
