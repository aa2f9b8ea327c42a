import { runScenario } from "../run/run-scenario.ts";
import { type PriceName, priceNameOf } from "../sweep/measures.ts";
import type { Sweep } from "../sweep/plan.ts";
import { type Execution, runSweep } from "../sweep/run-sweep.ts";
import { warningsOf } from "../warnings/warnings.ts";
import { breaches } from "./limits.ts";
import { AS_CHEAP, inOrderOfMerit, isAsCareful, lossOf, meetsLimits, nearestMiss, type Trial } from "./merit.ts";
import { type Candidate, candidateWith, type Search, sweepOf } from "./search.ts";

const CONFIRMED_AT_ONCE = 4;
const MOST_BATCHES = 3;
/** A further choice must save this share of the price of the one before, or it is only more to read. */
const WORTH_OFFERING = 0.03;
/** Other conversations give other figures by chance alone, so a choice is confirmed with this much more allowance. */
const CONFIRMING_SLACK = 1.25;

export interface Choice extends Trial {
  name: "careful" | "balanced" | "cheapest";
}

export interface Recommendation {
  search: Search;
  /** With "defaults", the careful choice is to change nothing. With "none", `best` is only the nearest miss. */
  verdict: "change" | "defaults" | "none";
  price: PriceName;
  present: Trial;
  /** The careful choice, or the nearest miss. */
  best: Trial;
  /** The careful one first, and each cheaper than the one before. Empty if nothing meets the limits. */
  choices: Choice[];
  /** What "Fix it" would set, if that does not hold on other conversations. */
  failedRepair: Trial | null;
  /** The conversations that the tallies are of. */
  measuredOn: Sweep;
}

/** Searches the agent's own settings, then checks the best on conversations that the search never saw. */
export async function recommend(search: Search, execution: Execution = {}): Promise<Recommendation> {
  const { limits, choose, confirm } = search;
  const price = priceNameOf(search.present.scenario);
  const tryOn = async (conversations: Sweep, candidates: readonly Candidate[]): Promise<Trial[]> => {
    const subjects = [search.present, ...candidates];
    const { references } = await runSweep(sweepOf(conversations, subjects), execution);
    return subjects.map(({ changes, scenario }, index) => {
      const tally = references[index];
      return { changes, scenario, tally, breaches: breaches(limits, scenario, tally) };
    });
  };
  const repairs = await repairsFor(search);
  const [searched, ...trials] = await tryOn(choose, [...repairs, ...search.candidates]);
  const sound = trials.filter(meetsLimits);
  const measuredOn = confirm && sound.length > 0 ? confirm : choose;
  const [present] = measuredOn === choose ? [searched] : await tryOn(measuredOn, []);
  const retried: Trial[] = [];

  /** The first that holds, not the cheapest: choosing by the fresh figures would flatter the saving. */
  async function firstToHold(
    ranked: Trial[],
    holds: (trial: Trial) => boolean,
    batches: number,
  ): Promise<Trial | undefined> {
    for (let from = 0; from < Math.min(ranked.length, batches * CONFIRMED_AT_ONCE); from += CONFIRMED_AT_ONCE) {
      if (execution.signal?.aborted) return;
      const batch = ranked.slice(from, from + CONFIRMED_AT_ONCE);
      const checked = confirm ? (await tryOn(confirm, batch)).slice(1) : batch;
      retried.push(...checked);
      const found = checked.find((trial) => meetsLimits(trial) && holds(trial));
      if (found) return found;
    }
  }
  const saves = (trial: Trial, than: Trial, share: number): boolean =>
    trial.tally.mean(price) < (1 - share) * than.tally.mean(price);

  // A share of facts to keep is the user's own measure of care.
  const within = (reference: Trial, slack?: number) => (trial: Trial) =>
    limits.minFacts > 0 || isAsCareful(trial, reference, price, slack);
  let best: Trial | undefined;
  if (meetsLimits(present)) {
    // Sessions differ too much in size for an interval to rule anything out.
    const isClear = ({ tally }: Trial): boolean =>
      choose.logs.length > 0 || -tally.difference(price).mean > (tally.difference(price).margin ?? 0);
    const holds = (trial: Trial) =>
      within(present, CONFIRMING_SLACK)(trial) && saves(trial, present, AS_CHEAP) && isClear(trial);
    const cheaper = sound.filter(within(searched)).filter((trial) => saves(trial, searched, AS_CHEAP));
    best = (await firstToHold(inOrderOfMerit(cheaper, price), holds, MOST_BATCHES)) ?? present;
  } else if (sound.length > 0) {
    const safestFirst = sound.toSorted((a, b) => lossOf(a) - lossOf(b));
    const repaired = trials.slice(0, repairs.length).filter(meetsLimits);
    const ranked = [...repaired, ...inOrderOfMerit(sound.filter(within(safestFirst[0])), price), ...safestFirst];
    best = await firstToHold([...new Set(ranked)], () => true, Number.POSITIVE_INFINITY);
  }

  const repair = trials
    .slice(0, repairs.length)
    .map((trial) => retried.find(({ changes }) => changes === trial.changes) ?? trial);
  const found = {
    search,
    price,
    present,
    measuredOn,
    failedRepair: repair.find((trial) => !meetsLimits(trial)) ?? null,
  };
  if (!best)
    return {
      ...found,
      verdict: "none",
      best: nearestMiss(retried.length > 0 ? retried : [searched, ...trials], limits, price),
      choices: [],
    };

  const choices: Choice[] = [{ ...best, name: "careful" }];
  const cheapest = inOrderOfMerit(sound, price);
  const careful = trials.find(({ changes }) => changes === choices[0].changes) ?? searched;
  const halfway = cheapest.length > 0 ? (lossOf(careful) + lossOf(cheapest[0])) / 2 : 0;
  const balanced = inOrderOfMerit(
    sound.filter((trial) => lossOf(trial) <= halfway),
    price,
  );
  for (const [name, ranked] of [
    ["balanced", balanced],
    ["cheapest", cheapest],
  ] as const) {
    const last = choices[choices.length - 1];
    const others = ranked.filter((trial) => saves(trial, careful, WORTH_OFFERING));
    const next = await firstToHold(others, (trial) => saves(trial, last, WORTH_OFFERING), MOST_BATCHES);
    if (next) choices.push({ ...next, name });
  }
  return { ...found, verdict: best === present ? "defaults" : "change", best, choices };
}

/** What "Fix it" sets for the first conversation, if the agent's file can say it. It is tried first, so that they agree. */
async function repairsFor({ given, present, candidates, choose }: Search): Promise<Candidate[]> {
  const [run] = await runScenario(given, { conversation: choose.logs[0], record: "trouble" });
  const isOffered = (name: string): boolean => candidates.some(({ changes }) => name in changes);
  const fix = warningsOf(run).find((warning) => warning.fix)?.fix;
  return fix && Object.keys(fix).every(isOffered) ? [candidateWith(present, fix)] : [];
}
