import type { Command } from "commander";
import { billBasis, billSentence, whatIfSentence } from "../../sim/compare/bill-words.ts";
import { reversalsOf } from "../../sim/compare/reversals.ts";
import { tradeOffOf, whyOf } from "../../sim/compare/words.ts";
import { MESSAGES_A_TURN } from "../../sim/conversation/settings.ts";
import { isPriced } from "../../sim/engine/provider/model.ts";
import { ownNames, requestsCsv } from "../../sim/figures/csv.ts";
import type { FigureName } from "../../sim/figures/figures.ts";
import { COLUMNS, FIGURES, formatFigure } from "../../sim/figures/figures.ts";
import { cachedShare, formatPrice, headlineOf, unitOf } from "../../sim/figures/headline.ts";
import { reportOf } from "../../sim/figures/output.ts";
import { finishes, whyUnfinished } from "../../sim/figures/soundness.ts";
import { WARNING_CODES } from "../../sim/figures/warnings/warning.ts";
import { warningsOf } from "../../sim/figures/warnings/warnings.ts";
import { formatCount, formatPercent } from "../../sim/format.ts";
import type { Replay } from "../../sim/logs/replay.ts";
import type { Run } from "../../sim/policy/run.ts";
import { codeReportOf, usesTrimmer } from "../../sim/sandbox/report.ts";
import { describeEvent, whyNever } from "../../sim/scenario/event-list.ts";
import { recordedRun, recordedTotals } from "../../sim/scenario/replay/as-recorded.ts";
import { UNLISTED } from "../../sim/scenario/replay/logged-model.ts";
import { hasRecordedRun } from "../../sim/scenario/replay/what-if.ts";
import { runScenario } from "../../sim/scenario/run-scenario.ts";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { quote, unknownName } from "../../sim/settings/names.ts";
import {
  addOutputOptions,
  CheckFailed,
  type OutputOptions,
  print,
  printCsv,
  printJson,
  table,
  tell,
} from "./output.ts";
import { addScenarioOptions, collect, loadScenario, PRICE_FLAGS, type ScenarioOptions } from "./scenario-options.ts";
import { importTrimmers } from "./trimmers.ts";

/** Explaining a bill takes a record of every request, which for more messages than this takes too much memory. */
const MOST_EXPLAINED = 200_000;

export const addFailOn = (command: Command): Command =>
  command.option("--fail-on <codes>", "exit 1 if a run has one of these warnings, separated by commas", collect);

export function addRun(program: Command): void {
  const command = program.command("run").description("run one or more policies on a conversation");
  addFailOn(addScenarioOptions(command));
  addOutputOptions(command).action(runPolicies);
}

async function runPolicies(name: string | undefined, options: ScenarioOptions & OutputOptions & { failOn?: string[] }) {
  const fatal = readCodes(options.failOn);
  const { scenario, replay } = await loadScenario(name, options);
  const isLong = (replay?.conversation.length ?? MESSAGES_A_TURN * scenario.conversation.turns) > MOST_EXPLAINED;
  const record = options.json || options.csv || !isLong || "trouble";
  const tools = await importTrimmers(options.trimmer);
  const runs = await runScenario(scenario, { replay: replay ?? undefined, record }, tools);
  const log = replay && hasRecordedRun(replay) ? { replay, run: recordedRun(scenario, replay) } : null;

  if (options.json) printJson(log ? replayReport(runs, log.run, log.replay) : reportOf(runs));
  else if (options.csv) printCsv(requestsCsv(runs));
  else {
    const sentences = log
      ? [billSentence(scenario, log.replay), whatIfSentence(log.run, runs), billBasis(scenario, log.replay)]
      : [runs.length > 1 ? tradeOffOf(runs) : headlineOf(runs[0]), whyOf(runs), reversalsOf(runs)];
    print(
      `${[...sentences, ...runs.flatMap(assumedOf)].filter(Boolean).join("\n")}\n\n${totalsTable(log ? [log.run, ...runs] : runs)}`,
    );
  }
  if (scenario.model.name === UNLISTED && !isPriced(scenario.model))
    tell(`The log's model is not listed. For dollars, give ${PRICE_FLAGS}. --window gives its window.`);
  if (log) tell("A replay keeps the conversation fixed: it cannot know what the model would have done.");
  tellFaults(scenario, runs);
  // Policies beside a trimmer are there only to be compared with.
  const checked = runs.some(usesTrimmer) ? runs.filter(usesTrimmer) : runs;
  if (checked.flatMap((each) => warningsOf(each)).some(({ code }) => fatal.includes(code))) throw new CheckFailed();
}

function tellFaults({ events, policies }: Scenario, runs: readonly Run[]): void {
  for (const event of events) {
    const never = whyNever(event, runs[0].setup.conversation);
    if (never) tell(`${quote(describeEvent(event))} after message ${formatCount(event.after)} ${never}.`);
  }
  const names = ownNames(policies);
  for (const [index, run] of runs.entries()) {
    for (const line of codeReportOf(run)?.output ?? []) tell(line);
    if (run.steps.some((step) => step.type === "skip" && step.cause === "ignored"))
      tell(`${names[index]}: A trimmer is never told of /compact, so it compacts nothing there.`);
    for (const { code, message, advice } of warningsOf(run)) tell(`${names[index]}: ${message} ${advice} [${code}]`);
  }
}

/** A what-if that is anchored to an unknown bill has an unknown cost too. */
function replayReport(runs: readonly Run[], recordedAs: Run, replay: Replay): object {
  const recorded = recordedTotals(recordedAs, replay);
  const report = reportOf(runs);
  const honest = report.runs.map((run, index) =>
    recorded.cost === null && unitOf(runs[index]) === "tokens"
      ? { ...run, totals: { ...run.totals, cost: null } }
      : run,
  );
  return { ...report, runs: honest, recorded };
}

/** A misspelt code would make a check that cannot fail. */
export function readCodes(lists: readonly string[] = []): string[] {
  const codes = lists.flatMap((list) => list.split(",")).map((code) => code.trim());
  for (const code of codes)
    if (!WARNING_CODES.includes(code)) throw unknownName("warning", code, WARNING_CODES, "--fail-on");
  return codes;
}

export function totalsTable(runs: readonly Run[]): string {
  const names = ownNames(runs.map(({ setup }) => setup.policy));
  const before = ["requests", ...COLUMNS.counted, "peakPromptTokens"] as const;
  const heading = (name: FigureName): string => (FIGURES[name].column ?? FIGURES[name].label).toLowerCase();
  const rows = runs.map((run, index) => [
    names[index],
    ...before.map((name) => formatFigure(run, name)),
    finishes(run) ? formatPrice(run) : `${formatPrice(run)}, ${whyUnfinished(run)}`,
    ...COLUMNS.assumed.map((name) => formatFigure(run, name)),
  ]);
  return table([["policy", ...before.map(heading), "cost", ...COLUMNS.assumed.map(heading)], ...rows]);
}

/** What a trimmer's figures take for granted. */
export function assumedOf(run: Run): string[] {
  const { setup, totals, compactions } = run;
  if (!usesTrimmer(run)) return [];
  const writesOwn = totals.summaryCalls === 0 && compactions.some(({ context }) => context.notes.length > 0);
  return [
    setup.model.name.startsWith("claude") &&
      `${setup.policy.title} is ${formatPercent(cachedShare(totals))} cached only if each request has a cache breakpoint at its end: with none it would be 0%. cutpoint test -- COMMAND checks your program's own.`,
    writesOwn &&
      `${setup.policy.title} writes text in place of messages, which is not billed. If a model would write it, call summarize().`,
  ].filter((note) => note !== false);
}
