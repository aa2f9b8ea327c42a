import { findPolicy } from "../catalog/policies.ts";
import type { Conversation } from "../conversation/conversation.ts";
import { InputError } from "../input-error.ts";
import type { Model } from "../provider/model.ts";
import { inputLimit } from "../provider/provider.ts";
import type { Scenario } from "../scenario/scenario.ts";
import { withSetting } from "../scenario/settings.ts";
import { breaches, type Limits, readLimits } from "./limits.ts";
import { type PriceName, priceNameOf } from "./measures.ts";
import { planSweep, type Sweep, settingsAt, withOnlyPolicy } from "./plan.ts";
import { type Execution, runSweep } from "./run-sweep.ts";
import type { Tally } from "./tally.ts";

const PI = findPolicy("pi");
const PI_DEFAULTS: PiValues = { reserve: Number(PI.trigger.reserve), keep: Number(PI.cut.keep) };
// Thresholds to try, as percentages of the window. On a large window the best lie low.
const THRESHOLDS = [4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80, 85, 90];
const KEEP_MULTIPLES = [1, 1.5, 2, 3];
const SMALLEST_KEEP_STEP = 1000;
/** Within this share of the lowest price, compacting less often matters more. */
const AS_CHEAP = 0.02;
const FRESH_SEEDS_PER_SEED = 2.5;
const CONFIRMED_AT_ONCE = 4;

export interface PiValues {
  reserve: number;
  keep: number;
}

export interface Trial {
  values: PiValues;
  scenario: Scenario;
  /** Its differences are from Pi's defaults. */
  tally: Tally;
  /** Empty if it meets the limits. */
  breaches: string[];
}

export interface Recommendation {
  /** With "defaults", nothing found is clearly better than they are. With "none", `best` is only the nearest miss. */
  verdict: "change" | "defaults" | "none";
  limits: Limits;
  price: PriceName;
  best: Trial;
  defaults: Trial;
  /** How many pairs of values were tried, and on how many conversations. */
  tried: number;
  searchedOn: number;
  /** Whether the tallies are of fresh seeds. Logs have none, and a search that finds nothing needs none. */
  confirmed: boolean;
  replayed: boolean;
}

export interface RecommendOptions {
  limits?: Partial<Record<keyof Limits, unknown>>;
  /** For the search. Two and a half times as many fresh ones confirm it. */
  seeds?: number | string;
  logs?: readonly Conversation[];
}

export const isPiLike = ({ policies: [policy] }: Scenario): boolean =>
  policy.trigger.type === PI.trigger.type && policy.cut.type === PI.cut.type;

const withValues = (scenario: Scenario, { reserve, keep }: PiValues): Scenario =>
  withSetting(withSetting(scenario, "trigger.reserve", reserve), "keep", keep);

/** The grid to search. Its reference is Pi's defaults. */
export function planSearch(given: Scenario, options: RecommendOptions = {}): { search: Sweep; limits: Limits } {
  const { seeds, logs = [] } = options;
  const limits = readLimits(options.limits, given.model);
  if (limits.minFacts > 0 && logs.length > 0) {
    throw new InputError(
      "Facts are planted only in generated conversations, so a log cannot be held to a share of them.",
    );
  }
  if (limits.maxPerHour > 0 && logs.some((log) => log.seconds.every((seconds) => seconds === 0))) {
    throw new InputError("A log here has no times, so it cannot be held to a number of compactions an hour.");
  }
  const scenario = withValues(isPiLike(given) ? withOnlyPolicy(given) : { ...given, policies: [PI] }, PI_DEFAULTS);
  const step = Math.max(limits.minKeep, SMALLEST_KEEP_STEP);
  const keeps = KEEP_MULTIPLES.map((times) => limits.minKeep + Math.round((times - 1) * step)).filter(
    (keep, index) => index === 0 || keep < scenario.model.window,
  );
  const vary = [
    ["trigger.reserve", reservesFor(scenario.model, limits.minKeep)],
    ["keep", keeps],
  ] as const;
  return { search: planSweep(scenario, { vary, seeds, logs }), limits };
}

/** Room for an answer: Pi's own reserve, or an eighth of a small window, and whatever the provider holds back. */
export function leastReserve(model: Model): number {
  return Math.max(Math.min(PI_DEFAULTS.reserve, Math.floor(model.window / 8)), model.window - inputLimit(model));
}

/** Never so much that the recent work alone passes the threshold. */
function reservesFor(model: Model, keep: number): number[] {
  const { window } = model;
  const least = leastReserve(model);
  const unit = window < 100_000 ? 500 : 1000;
  const round = THRESHOLDS.map((percent) => Math.round((window * (100 - percent)) / 100 / unit) * unit).reverse();
  return [least, ...new Set(round.filter((reserve) => reserve > least && window - reserve > keep))];
}

/** Searches for Pi's two settings, then checks the best on conversations that the search never saw. */
export async function recommend(
  { search, limits }: ReturnType<typeof planSearch>,
  execution: Execution = {},
): Promise<Recommendation> {
  const price = priceNameOf(search.scenario.model);
  const trialOf = (values: PiValues, tally: Tally): Trial => ({
    values,
    scenario: withValues(search.scenario, values),
    tally,
    breaches: breaches(limits, values.keep, tally),
  });
  const searched = await runSweep(search, execution);
  const trials = searched.points.map((tally, point) => {
    const [reserve, keep] = Object.values(settingsAt(search, point)).map(Number);
    return trialOf({ reserve, keep }, tally);
  });
  const sound = inOrderOfMerit(trials.filter(meetsLimits), price);
  const replayed = search.logs.length > 0;
  const confirmed = !replayed && sound.length > 0;
  let best = sound[0] ?? nearestMiss(trials, limits, price);
  let defaults = trialOf(PI_DEFAULTS, searched.references[0]);

  const retried: Trial[] = [];
  for (let from = 0; confirmed && from < sound.length && !execution.signal?.aborted; from += CONFIRMED_AT_ONCE) {
    const batch = sound.slice(from, from + CONFIRMED_AT_ONCE);
    const { references } = await runSweep(onFreshSeeds(search, batch), execution);
    defaults = trialOf(PI_DEFAULTS, references[0]);
    retried.push(...batch.map(({ values }, index) => trialOf(values, references[index + 1])));
    // The first that holds, not the cheapest: choosing by the fresh seeds' prices would flatter the saving.
    best = retried.find(meetsLimits) ?? nearestMiss(retried, limits, price);
    if (meetsLimits(best)) break;
  }

  const { mean, margin } = best.tally.difference(price);
  const saves = meetsLimits(best) && -mean > Math.max(margin ?? 0, AS_CHEAP * defaults.tally.mean(price));
  const verdict = meetsLimits(defaults) && !saves ? "defaults" : meetsLimits(best) ? "change" : "none";
  return {
    verdict,
    limits,
    price,
    best,
    defaults,
    tried: trials.length,
    searchedOn: search.seeds,
    confirmed,
    replayed,
  };
}

const meetsLimits = (trial: Trial): boolean => trial.breaches.length === 0;

function onFreshSeeds(search: Sweep, trials: readonly Trial[]): Sweep {
  return {
    ...search,
    axes: [],
    references: [search.scenario, ...trials.map(({ scenario }) => scenario)],
    seeds: Math.ceil(FRESH_SEEDS_PER_SEED * search.seeds),
    skippedSeeds: search.seeds,
  };
}

function inOrderOfMerit(trials: readonly Trial[], price: PriceName): Trial[] {
  const asCheap = (1 + AS_CHEAP) * Math.min(...trials.map(({ tally }) => tally.mean(price)));
  const priceOf = ({ tally }: Trial): number => Math.max(asCheap, tally.mean(price));
  return trials.toSorted(
    (a, b) => priceOf(a) - priceOf(b) || a.tally.mean("compactions") - b.tally.mean("compactions"),
  );
}

/** Finishing the work comes first, then the fewest limits broken, then how nearly they are met. */
function nearestMiss(trials: readonly Trial[], limits: Limits, price: PriceName): Trial {
  const faults = ({ tally, breaches }: Trial): number[] => [
    Number(tally.error !== null),
    tally.mean("failing"),
    breaches.length,
    Math.max(0, limits.minFacts - tally.mean("factsKept")),
    limits.maxPerHour > 0 ? Math.max(0, tally.mean("compactionsPerHour") - limits.maxPerHour) : 0,
    limits.neverOverflow ? tally.mean("rejected") : 0,
    tally.mean(price),
  ];
  const compare = (a: number[], b: number[]): number => a.reduce((order, value, index) => order || value - b[index], 0);
  return trials.toSorted((a, b) => compare(faults(a), faults(b)))[0];
}
