import type { Dialect } from "../../agents/dialect.ts";
import { textOf } from "../../agents/dialect.ts";
import { leavesOf } from "../../agents/keys.ts";
import { loggingOf } from "../../agents/logging.ts";
import type { PiSettings } from "../../agents/pi/settings.ts";
import { pi } from "../../agents/pi/settings.ts";
import { DIALECTS } from "../../agents/settings-file.ts";
import { assumptionParams } from "../../engine/assumptions.ts";
import type { Replay } from "../../logs/replay.ts";
import { findPolicy } from "../../scenario/policies.ts";
import { tariffOfLog } from "../../scenario/replay/tariff.ts";
import { sumOf } from "../../sum.ts";
import type { Advice, AdvisedChoice } from "./advice.ts";
import { tried } from "./advice.ts";
import { bearingsShown } from "./aftermath.ts";
import type { Reckoning } from "./bill-wording.ts";
import { billHeadline, billLoss, billMethod, billTable } from "./bill-wording.ts";
import type { FileTrial } from "./file-search.ts";
import { FileSearch, halvesOf, totalOf } from "./file-search.ts";
import type { Trial } from "./merit.ts";
import type { Choice } from "./recommend.ts";
import { WORTH_OFFERING } from "./recommend.ts";
import type { Assumed, Replayed } from "./replays.ts";
import { Replayer, replayable } from "./replays.ts";
import type { RecommendOptions } from "./search.ts";
import { refuseUnmeasured } from "./search.ts";
import { valuesInWords } from "./wording.ts";

// The one advice for a person's own sessions. `report`, `tune` and the page all show this.

export interface SessionsOptions {
  /** Each agent's present settings, by the name of its policy. With `null`, that agent gets no advice. */
  settings?: Record<string, object | null>;
  /** Where each has its file, if not in the usual place. */
  places?: Record<string, string>;
  limits?: RecommendOptions["limits"];
  assumed?: Assumed;
  /** Leaves out the choices that lose more, which take longer to find. */
  isCarefulOnly?: boolean;
}

/** In USD, over all of an agent's sessions with their sub-agents. */
export interface Bills {
  sessions: number;
  cost: number;
  /** Under the present settings, in today's version of the agent. */
  costToday: number;
  costWithAdvice: number;
}

export interface SessionsAdvice extends Advice, Bills {
  choices: (AdvisedChoice & { cost: number; file: object })[];
  /** The choices beside the bill, under a heading row. */
  table: string[][];
}

const spentIn = (replay: Replay): number => {
  const { cost, subAgents } = tariffOfLog(replay).bill;
  return (cost ?? 0) + (subAgents.cost ?? 0);
};

/** One for each agent that has a bill, dearest first. */
export function adviseOn(sessions: readonly Replay[], options: SessionsOptions = {}): SessionsAdvice[] {
  const dearestFirst = sessions.toSorted((a, b) => spentIn(b) - spentIn(a));
  const all = DIALECTS.flatMap((dialect) => {
    const own = dearestFirst.filter((each) => loggingOf(each)?.policy === dialect.agent);
    const file = options.settings?.[dialect.agent];
    const logs = file === null ? [] : replayable(own, findPolicy(dialect.agent));
    return logs.length > 0
      ? adviseAgent(
          { ...dialect, file: options.places?.[dialect.agent] ?? dialect.file },
          own,
          logs,
          file ?? {},
          options,
        )
      : [];
  });
  return all.sort((a, b) => b.cost - a.cost);
}

/** What `report --json` and `tune --json` say of each agent. */
export const briefly = ({ agent, sessions, cost, costToday, costWithAdvice, config }: SessionsAdvice) => ({
  agent,
  sessions,
  cost,
  costToday,
  costWithAdvice,
  config,
});

function choicesOf(search: FileSearch, isCarefulOnly = false): (FileTrial & Pick<Choice, "name">)[] {
  const choices: (FileTrial & Pick<Choice, "name">)[] = [{ ...search.best("careful"), name: "careful" }];
  for (const name of isCarefulOnly ? [] : (["balanced", "cheapest"] as const)) {
    const [last, next] = [choices[choices.length - 1], search.best(name)];
    const saves = totalOf(next, "cost") < (1 - WORTH_OFFERING) * totalOf(last, "cost");
    if (saves && next.breaches.length <= last.breaches.length) choices.push({ ...next, name });
  }
  return choices;
}

function adviseAgent(
  dialect: Dialect,
  sessions: readonly Replay[],
  logs: readonly Replayed[],
  file: object,
  { limits, assumed: given = [], isCarefulOnly }: SessionsOptions,
): SessionsAdvice {
  const { agent } = dialect;
  const policy = findPolicy(agent);
  const measured = bearingsShown(
    logs.map(({ replay }) => replay),
    policy,
  );
  const assumed: Assumed = measured === null ? given : [["assume.bearings", measured], ...given];
  const search = new FileSearch(dialect, logs, file, assumed, limits);
  refuseUnmeasured(
    search.limits,
    logs.map(({ conversation }) => conversation),
  );
  const { present } = search;
  const trials = choicesOf(search, isCarefulOnly);
  const [best] = trials;
  const cost = sumOf(sessions, spentIn);
  // What cannot be replayed costs what it did.
  const rest = cost - sumOf(logs, ({ bill }) => bill);
  const costOf = (trial: Trial): number => rest + totalOf(trial, "cost");
  const choices = trials.map((trial) => {
    const isChange = leavesOf(trial.patch.values).length > 0;
    return {
      name: trial.name,
      summary: valuesInWords(trial.patch.values),
      ...tried(trial),
      cost: costOf(trial),
      saving: { mean: 1 - costOf(trial) / cost, margin: null },
      config: isChange ? { agent, file: dialect.file, text: textOf(dialect, trial.patch.values) } : null,
      note: isChange ? [`Merge this into ${dialect.file}.`, ...trial.patch.notes].join(" ") : null,
      file: trial.file,
    };
  });
  const [{ config, note, saving }] = choices;
  const { assume } = best.scenario;
  const range = (config && assume.rereads ? (assumptionParams.bearings.plausible ?? []) : []).map((tokens) => {
    const replayer = new Replayer(dialect, [...assumed, ["assume.bearings", tokens]]);
    const comparison = replayer.compare(logs, best.file, best.file);
    return rest + comparison.mean("cost") * comparison.runs;
  });
  const [, confirm] = halvesOf(logs);
  const bills = { sessions: sessions.length, cost, costToday: costOf(present), costWithAdvice: costOf(best) };
  const account: Reckoning = {
    ...bills,
    title: policy.title,
    isOff: search.isOff,
    hasSettings: search.hasSettings,
    present,
    best,
    isChange: config !== null,
    compactions: sumOf(logs, ({ replay }) => replay.recorded.compactions.length),
    range,
    isMeasured: measured === assume.bearings,
    rest,
    confirmed: config && confirm.length > 0 ? search.tryOn(confirm, best.patch) : null,
  };
  return {
    ...bills,
    verdict: config ? "change" : present.breaches.length > 0 ? "none" : "defaults",
    agent,
    headline: billHeadline(account),
    lostContext: config && billLoss(account),
    method: billMethod(account),
    limits: search.limits,
    price: "cost",
    choices,
    saving,
    best: tried(best),
    defaults: tried(present),
    config,
    settingsJson: config && agent === pi.agent ? (best.patch.values as PiSettings) : null,
    settingsNote: note,
    table: billTable(account, trials, costOf),
  };
}
