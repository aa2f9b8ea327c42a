// Fits the generator to logs. Each setting is moved until one thing that the logs show comes out right. None is moved
// to match the cost, which follows from the rest.

import { gatherSessions } from "../agents/session-files.ts";
import { generateConversation } from "../conversation/generate.ts";
import { conversationParams } from "../conversation/settings.ts";
import { toolSteps } from "../conversation/turns.ts";
import { PASTE_SHARE } from "../conversation/workload.ts";
import type { CacheSettings, Model } from "../engine/provider/model.ts";
import { formatCount, formatDollars, formatList, formatPercent, plural } from "../format.ts";
import { InputError } from "../input-error.ts";
import type { Replay } from "../logs/replay.ts";
import { heaviest } from "../logs/values.ts";
import { simulate } from "../policy/run.ts";
import { lastWhere } from "../search.ts";
import { readScenario, type Scenario, withOtherModels } from "./scenario.ts";
import { setupOf } from "./setup.ts";
import type { Work } from "./work.ts";
import { type LoggedWork, sumWork, workOfLog, workOfRun } from "./work.ts";

/** What a fit is judged by. */
export interface WorkFigures {
  /** Tokens added to the context from one request to the next. */
  growth: number;
  /** Requests a turn. */
  steps: number;
  /** USD a request; `null` if unknown. */
  cost: number | null;
}

const per = (sum: number, count: number): number => (count > 0 ? sum / count : 0);

const figuresOf = (work: Work): WorkFigures => ({
  growth: per(work.growth, work.rises),
  steps: per(work.requests, work.turns),
  cost: per(work.cost, work.pricedRequests) || null,
});

/** The greatest relative error among the figures that both have. */
function worstError(fitted: WorkFigures, logged: WorkFigures): number {
  const errors = (["growth", "steps", "cost"] as const).map((name) => {
    const [got, wanted] = [fitted[name], logged[name]];
    return got !== null && wanted ? Math.abs(got / wanted - 1) : 0;
  });
  return Math.max(...errors);
}

/** The generator draws a turn's length from a table, so evenly spaced ranks stand in for seeds. */
const RANKS = 2000;
const HUNDREDTHS = 100;

interface TurnLengths {
  spanLength: number;
  minSteps: number;
}

function meansOf(lengths: TurnLengths): { steps: number; squares: number } {
  const settings = { ...lengths, toolUse: 1 };
  let [steps, squares] = [0, 0];
  for (let rank = 0.5; rank < RANKS; rank++) {
    const count = 1 + toolSteps(rank / RANKS, settings);
    steps += count;
    squares += count * count;
  }
  return { steps: steps / RANKS, squares: squares / RANKS };
}

/**
 * Turns with the logs' mean length, and no more spread than theirs where that can be had. A higher floor under the same
 * mean shortens the longest turns, whose prompts would otherwise make the work dearer than it was.
 */
function turnLengthsLike({ requests, turns, squaredSteps }: Work): TurnLengths {
  const steps = requests / turns;
  const withFloor = (minSteps: number): TurnLengths => {
    const isShort = (tried: number) => meansOf({ minSteps, spanLength: tried / HUNDREDTHS }).steps <= steps;
    const longest = steps > minSteps ? conversationParams.spanLength.max * HUNDREDTHS : 0;
    return { minSteps, spanLength: lastWhere(0, longest, isShort) / HUNDREDTHS };
  };
  return withFloor(
    lastWhere(1, Math.floor(steps), (floor) => meansOf(withFloor(floor)).squares >= squaredSteps / turns),
  );
}

const ROUNDS = 6;
/** Turns differ so much in length that a mean needs about this many requests to settle. */
const SAMPLE_REQUESTS = 40_000;
const MOST_SEEDS = 1000;

export interface Fit {
  conversation: Scenario["conversation"];
  /** The one that answered most requests; the default model if no log names one. */
  model: Model;
  cache: CacheSettings;
  sessions: number;
  logged: WorkFigures;
  /** Under Pi on that model, over seeds that the fit never saw. */
  fitted: WorkFigures;
}

/** A request that several logs hold counts once. */
export function fitWorkload(replays: readonly Replay[]): Fit {
  const sessions = gatherSessions(replays.map((replay, index) => ({ file: String(index), replay })));
  return fitToWork(sessions.map(({ replay }) => workOfLog(replay)));
}

export function fitToWork(all: readonly LoggedWork[]): Fit {
  const logs = all.filter(({ requests }) => requests > 0);
  const wanted = sumWork(logs);
  if (wanted.growth === 0)
    throw new InputError("There is too little to fit: no prompt here grows from one request to the next.");
  let scenario = firstGuess(logs, wanted);
  for (let round = 0; round < ROUNDS; round++) scenario = nearer(scenario, sumWork(sample(scenario, wanted)), wanted);
  return {
    conversation: { ...scenario.conversation, seed: typicalSeed(scenario, wanted) },
    model: scenario.model,
    cache: scenario.cache,
    sessions: logs.length,
    logged: figuresOf(wanted),
    fitted: figuresOf(sumWork(sample(scenario, wanted, "check-"))),
  };
}

/** The logs that have the value behind most requests. */
const commonest = (logs: readonly LoggedWork[], keyOf: (log: LoggedWork) => unknown): LoggedWork[] =>
  heaviest(logs, keyOf, (log) => log.requests);

function firstGuess(logs: readonly LoggedWork[], wanted: Work): Scenario {
  const standard = readScenario({});
  const onModel = commonest(
    logs.filter(({ model }) => model),
    ({ model }) => model?.name,
  );
  const alike = commonest(onModel, (log) => `${log.model?.window} ${log.model?.cache}`);
  // One session that shows the window in use speaks for the shorter ones, which cannot.
  const model = (alike.find((log) => log.model?.listedWindow === 0) ?? alike[0])?.model ?? standard.model;
  const { retention } = commonest(onModel, (log) => log.retention)[0] ?? standard.cache;
  return withValues(
    { ...standard, model, cache: { ...standard.cache, retention } },
    {
      turns: Math.round(wanted.sessionTurns / wanted.requests),
      ...turnLengthsLike(wanted),
      systemTokens: Math.round(wanted.systemTokens / wanted.requests / model.scale),
    },
  );
}

type Numbers = Exclude<keyof typeof conversationParams, "seed">;

/** Two digits are as many as logs can tell. */
const rounded = (value: number): number => Number(Number(value.toPrecision(2)).toFixed(3));

function withValues(scenario: Scenario, values: Partial<Record<Numbers, number>>): Scenario {
  const conversation = { ...scenario.conversation };
  for (const [name, value] of Object.entries(values) as [Numbers, number][])
    conversation[name] = Math.min(conversationParams[name].max, rounded(value));
  return { ...scenario, conversation };
}

/** The work under Pi, seed by seed. */
function sample(scenario: Scenario, wanted: Work, prefix = ""): Work[] {
  const { conversation, policies } = scenario;
  const enough = Math.ceil(SAMPLE_REQUESTS / (conversation.turns * per(wanted.requests, wanted.turns)));
  return Array.from({ length: Math.min(enough, MOST_SEEDS) }, (_, index) => {
    const generated = generateConversation({ ...conversation, seed: `${prefix}${index + 1}` });
    return workOfRun(simulate(setupOf(scenario, policies[0], generated)));
  });
}

/** One conversation can be far from the mean, so the one that opens is the nearest to the logs. */
function typicalSeed(scenario: Scenario, wanted: Work): string {
  const errors = sample(scenario, wanted).map((work) => worstError(figuresOf(work), figuresOf(wanted)));
  return String(errors.indexOf(Math.min(...errors)) + 1);
}

const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));

function nearer(scenario: Scenario, got: Work, wanted: Work): Scenario {
  const { turns, toolUse, pastes, pasteSize, idle, answerSize, resultSize } = scenario.conversation;
  /** By how much the generated work falls short in something, leaving out a part that the setting does not reach. */
  const short = (sum: keyof Work, count: keyof Work, fixed = 0): number => {
    const [want, have] = [wanted, got].map((work) => per(work[sum], work[count]) - fixed);
    return wanted[count] > 0 && have > 0 ? clamp(want / have, 1 / 3, 3) : 1;
  };
  const pasted = pastes * pasteSize * short("typed", "turns");
  // Once sessions compact, a prompt's size says little of their length, so that stays near the logs' own.
  const usualTurns = wanted.sessionTurns / wanted.requests;
  const length = turns * short("prompts", "requests", per(wanted.systemTokens, wanted.requests));
  const changed = withValues(scenario, {
    turns: Math.max(1, Math.round(clamp(length, usualTurns / 2, usualTurns * 2))),
    toolUse: Math.max(1, toolUse * short("calls", "calling")),
    answerSize: answerSize * short("output", "requests"),
    resultSize: resultSize * short("growth", "rises", per(got.output, got.requests)),
    pastes: Math.min(pasted, 1 / PASTE_SHARE),
    pasteSize: Math.max(1, pasted * PASTE_SHARE),
    idle: idle * short("breakSeconds", "breaks"),
  });
  // Breaks and compactions explain only some of what a real cache misses.
  const missing = per(wanted.uncached, wanted.prompts) - per(got.uncached, got.prompts);
  const resetShare = rounded(clamp(scenario.cache.resetShare + missing, 0, 1));
  return { ...changed, cache: { ...scenario.cache, resetShare } };
}

const LOOSE_ABOVE = 0.2;

function nearness({ sessions, model, fitted, logged }: Fit): string {
  const parts = [
    `${formatCount(fitted.growth)} tokens of growth a request (logged: ${formatCount(logged.growth)})`,
    `${fitted.steps.toFixed(1)} steps a turn (${logged.steps.toFixed(1)})`,
  ];
  if (fitted.cost && logged.cost)
    parts.push(`${formatDollars(fitted.cost)} a request on ${model.name} (${formatDollars(logged.cost)})`);
  const error = worstError(fitted, logged);
  const caveat = error > LOOSE_ABOVE ? ` That is a loose fit: one figure is ${formatPercent(error)} off.` : "";
  return `As fitted to ${plural(sessions, "session")}, this work averages ${formatList(parts)}.${caveat}`;
}

/** The scenario's policies and assumptions on the fitted work, with a note on how near that is to the logs. */
export function withFit(scenario: Scenario, fit: Fit): Scenario {
  const { conversation, model, cache } = fit;
  // Its events were about another conversation.
  return withOtherModels({
    ...scenario,
    title: "Work like mine",
    note: nearness(fit),
    events: [],
    conversation,
    model,
    cache,
  });
}
