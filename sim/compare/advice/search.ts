import type { Dialect, Offers, Values } from "../../agents/dialect.ts";
import { pi } from "../../agents/pi/settings.ts";
import { dialectOf } from "../../agents/settings-file.ts";
import { type Conversation, Kind } from "../../conversation/conversation.ts";
import { InputError } from "../../input-error.ts";
import type { PolicySpec } from "../../policy/spec.ts";
import { isTurnedOff } from "../../scenario/agent-settings.ts";
import { withFix } from "../../scenario/difference.ts";
import { fitted } from "../../scenario/fitted.ts";
import { findPolicy } from "../../scenario/policies.ts";
import type { Scenario } from "../../scenario/scenario.ts";
import { findSettings, withSetting } from "../../scenario/settings.ts";
import { planSweep, type Sweep, withOnlyPolicy } from "../sweep/plan.ts";
import { type Limits, readLimits } from "./limits.ts";

const PI = findPolicy("pi");
const FRESH_SEEDS_PER_SEED = 2.5;
/** With fewer, one odd session would decide either half. */
export const LEAST_LOGS_TO_CONFIRM = 6;

export interface RecommendOptions {
  limits?: Partial<Record<keyof Limits, unknown>>;
  /** For the search. Two and a half times as many fresh ones confirm it. */
  seeds?: number | string;
  logs?: readonly Conversation[];
}

/** Settings to try, as changes to the present ones. */
export interface Candidate {
  changes: Values;
  scenario: Scenario;
}

export interface Search {
  dialect: Dialect;
  limits: Limits;
  /** As the user has it, before any allowance for answers. */
  given: Scenario;
  present: Candidate;
  candidates: Candidate[];
  /** The conversations to choose on, and those to confirm on, if there are any. Neither has subjects yet. */
  choose: Sweep;
  confirm: Sweep | null;
}

/** The agent whose own file can say what a policy does. */
export function dialectFor(policy: PolicySpec): Dialect | undefined {
  const isOff = policy.name === PI.name && policy.trigger.type === "never";
  const isPiLike = (isOff || policy.trigger.type === PI.trigger.type) && policy.cut.type === PI.cut.type;
  return dialectOf(policy.agent.type) ?? (isPiLike ? pi : undefined);
}

export const settingOf = (scenario: Scenario, name: string) => findSettings(scenario, name)[0].value;

export function candidateWith({ scenario }: Candidate, values: Values): Candidate {
  const changes = Object.fromEntries(
    Object.entries(values).filter(([name, value]) => settingOf(scenario, name) !== value),
  );
  return { changes, scenario: withFix(scenario, 0, changes) };
}

/** The same settings, as changes to an agent that has its defaults and that cache. */
export function fromDefaults(
  { dialect, limits }: Search,
  { changes, scenario }: Candidate,
  cache: Scenario["cache"],
): Candidate {
  const [policy] = scenario.policies;
  const usual = { ...scenario, cache, policies: [findPolicy(dialect.agent)] };
  const { type: _type, version: _version, ...own } = policy.agent;
  const names = [
    ...Object.keys(own).map((name) => `agent.${name}`),
    ...Object.keys(dialect.offers(fitted(policy, scenario.model), limits.minKeep)),
  ];
  const values = Object.fromEntries(names.map((name) => [name, settingOf(scenario, name)]));
  return { changes: { ...candidateWith({ changes: {}, scenario: usual }, values).changes, ...changes }, scenario };
}

export const sweepOf = (conversations: Sweep, subjects: readonly Candidate[]): Sweep => ({
  ...conversations,
  references: subjects.map(({ scenario }) => scenario),
});

/** With the first of its policies alone, or with Pi if that one is no agent. */
const tunedScenario = (asked: Scenario): Scenario =>
  dialectFor(asked.policies[0]) ? withOnlyPolicy(asked) : { ...asked, policies: [PI] };

export function planSearch(asked: Scenario, options: RecommendOptions = {}): Search {
  const given = tunedScenario(asked);
  const { model, policies } = given;
  const dialect = dialectFor(policies[0]) ?? pi;
  const logs = usable(options.logs ?? []);
  const limits = readLimits(options.limits, given);
  refuseUnmeasured(limits, logs);
  const allowance = dialect.leastRoom?.(model) ?? 0;
  const scenario = withSetting(given, "model.requestedOutput", Math.max(model.requestedOutput, allowance));
  const present = { changes: {}, scenario };
  const offers = dialect.offers(fitted(policies[0], scenario.model), limits.minKeep);
  // With compaction off, no other setting does anything.
  const turnedOn = isTurnedOff(dialect, policies[0]) ? [candidateWith(present, dialect.turnsOn ?? {})] : [];
  return {
    dialect,
    limits,
    given,
    present,
    candidates: [...turnedOn, ...combinations(turnedOn[0] ?? present, offers)],
    ...split(scenario, logs, options),
  };
}

function usable(logs: readonly Conversation[]): Conversation[] {
  const answered = logs.filter(({ kind, length }) => kind.subarray(0, length).includes(Kind.Answer));
  if (logs.length > 0 && answered.length === 0)
    throw new InputError("No request was made in this log, so there is nothing to tune on.");
  return answered;
}

export function refuseUnmeasured({ minFacts, maxPerHour }: Limits, logs: readonly Conversation[]): void {
  if (minFacts > 0 && logs.length > 0)
    throw new InputError(
      "Facts are planted only in generated conversations, so a log cannot be held to a share of them.",
    );
  if (maxPerHour > 0 && logs.some((log) => log.seconds.every((seconds) => seconds === 0)))
    throw new InputError("A log here has no times, so it cannot be held to a number of compactions an hour.");
}

/** Each setting may also stay as it is. */
function combinations(present: Candidate, offers: Offers): Candidate[] {
  let candidates = [present];
  for (const [name, values] of Object.entries(offers)) {
    const [{ value: now, apply }] = findSettings(present.scenario, name);
    const others = [...new Set(values)].filter((value) => value !== now);
    candidates = candidates.flatMap((each) => [
      each,
      ...others.map((value) => ({
        changes: { ...each.changes, [name]: value },
        scenario: apply(each.scenario, value),
      })),
    ]);
  }
  return candidates.slice(1);
}

/** Logs are dealt out by length, so that each half has long sessions, where the money goes. */
function split(
  scenario: Scenario,
  logs: Conversation[],
  { seeds }: RecommendOptions,
): Pick<Search, "choose" | "confirm"> {
  const on = (some: Conversation[]): Sweep => planSweep(scenario, { seeds, logs: some });
  if (logs.length === 0) {
    const choose = on([]);
    const fresh = Math.ceil(FRESH_SEEDS_PER_SEED * choose.seeds);
    return { choose, confirm: { ...choose, seeds: fresh, skippedSeeds: choose.seeds } };
  }
  const sorted = logs.toSorted((a, b) => b.length - a.length);
  if (logs.length < LEAST_LOGS_TO_CONFIRM) return { choose: on(sorted), confirm: null };
  const half = (parity: number) => on(sorted.filter((_, index) => index % 2 === parity));
  return { choose: half(0), confirm: half(1) };
}
