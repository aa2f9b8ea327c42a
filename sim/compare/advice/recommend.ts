import type { PriceName } from "../../figures/figures.ts";
import { warningsOf } from "../../figures/warnings/warnings.ts";
import { runScenario } from "../../scenario/run-scenario.ts";
import type { Sweep } from "../sweep/plan.ts";
import type { Execution } from "../sweep/run-sweep.ts";
import { AS_CHEAP, inOrderOfMerit, lossOf, meetsLimits, nearestMiss, type Trial } from "./merit.ts";
import { type Candidate, candidateWith, type Search } from "./search.ts";
import { Tester } from "./tester.ts";

const MOST_BATCHES = 3;
/** A further choice must save this share of the price of the one before, or it is only more to read. */
export const WORTH_OFFERING = 0.03;
/** Other conversations give other figures by chance alone, so a choice is confirmed with this much more allowance. */
export const CONFIRMING_SLACK = 1.25;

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
  /** The conversations that the comparisons are of. */
  measuredOn: Sweep;
}

/** How settings did on the conversations that they are chosen on. */
interface Searched {
  now: Trial;
  /** What "Fix it" would set. */
  repairs: Trial[];
  /** The repairs and candidates that meet the limits. */
  sound: Trial[];
}

/** Searches the agent's own settings, then checks the best on conversations that the search never saw. */
export async function recommend(search: Search, execution: Execution = {}): Promise<Recommendation> {
  const { limits, choose, confirm } = search;
  const tester = new Tester(search, execution);
  const { price, retried } = tester;
  const repairs = await repairsFor(search);
  const [now, ...trials] = await tester.tryOn(choose, [...repairs, ...search.candidates]);
  const searched = { now, repairs: trials.slice(0, repairs.length), sound: trials.filter(meetsLimits) };
  const measuredOn = confirm && searched.sound.length > 0 ? confirm : choose;
  const [present] = measuredOn === choose ? [now] : await tester.tryOn(measuredOn, []);
  const best = meetsLimits(present)
    ? ((await carefulSaving(tester, searched, present)) ?? present)
    : await carefulRepair(tester, searched);

  const failedRepair = searched.repairs.map((each) => sameIn(retried, each) ?? each).find((each) => !meetsLimits(each));
  const found = { search, price, present, measuredOn, failedRepair: failedRepair ?? null };
  if (!best) {
    const nearest = nearestMiss(retried.length > 0 ? retried : [now, ...trials], limits, price);
    return { ...found, verdict: "none", best: nearest, choices: [] };
  }
  const choices = await choicesFrom(best, tester, searched);
  return { ...found, verdict: best === present ? "defaults" : "change", best, choices };
}

/** The trial of the same settings, on other conversations. */
const sameIn = (trials: readonly Trial[], trial: Trial) => trials.find(({ changes }) => changes === trial.changes);

/** Where the present settings are sound: cheaper ones that lose little more. */
function carefulSaving(tester: Tester, { now, sound }: Searched, present: Trial): Promise<Trial | undefined> {
  const { price, search } = tester;
  // Sessions differ too much in size for an interval to rule anything out.
  const isClear = ({ comparison }: Trial): boolean =>
    search.choose.logs.length > 0 || comparison.verdict(price) === "better";
  const isBetter = (trial: Trial, than: Trial, slack?: number): boolean =>
    tester.isAsCareful(trial, than, slack) && tester.saves(trial, than, AS_CHEAP);
  const cheaper = sound.filter((trial) => isBetter(trial, now));
  const holds = (trial: Trial): boolean => isBetter(trial, present, CONFIRMING_SLACK) && isClear(trial);
  return tester.firstToHold(inOrderOfMerit(cheaper, price), holds, MOST_BATCHES);
}

/** Where they are not: what "Fix it" sets, then the cheapest of the safe, then any that meet the limits. */
function carefulRepair(tester: Tester, { repairs, sound }: Searched): Promise<Trial | undefined> {
  const safestFirst = sound.toSorted((a, b) => lossOf(a) - lossOf(b));
  const safe = sound.filter((trial) => tester.isAsCareful(trial, safestFirst[0]));
  const ranked = [...repairs, ...inOrderOfMerit(safe, tester.price), ...safestFirst];
  return tester.firstToHold([...new Set(ranked)], () => true, Number.POSITIVE_INFINITY);
}

/** The careful choice, one that loses at most half as much more as the cheapest does, and the cheapest. */
async function choicesFrom(best: Trial, tester: Tester, { now, sound }: Searched): Promise<Choice[]> {
  const choices: Choice[] = [{ ...best, name: "careful" }];
  const careful = sameIn(sound, best) ?? now;
  const cheapest = inOrderOfMerit(sound, tester.price);
  const moderate = sound.filter((trial) => lossOf(trial) <= (lossOf(careful) + lossOf(cheapest[0])) / 2);
  const ranked = { balanced: inOrderOfMerit(moderate, tester.price), cheapest };
  for (const name of ["balanced", "cheapest"] as const) {
    const last = choices[choices.length - 1];
    const others = ranked[name].filter((trial) => tester.saves(trial, careful, WORTH_OFFERING));
    const next = await tester.firstToHold(others, (trial) => tester.saves(trial, last, WORTH_OFFERING), MOST_BATCHES);
    if (next) choices.push({ ...next, name });
  }
  return choices;
}

/** What "Fix it" sets for the first conversation, if the agent's file can say it. It is tried first, so that they agree. */
async function repairsFor({ given, present, candidates, choose }: Search): Promise<Candidate[]> {
  const [run] = await runScenario(given, { conversation: choose.logs[0], record: "trouble" });
  const isOffered = (name: string): boolean => candidates.some(({ changes }) => name in changes);
  const fix = warningsOf(run).find((warning) => warning.fix)?.fix;
  return fix && Object.keys(fix).every(isOffered) ? [candidateWith(present, fix)] : [];
}
