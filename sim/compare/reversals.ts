import { type Assumptions, assumptionParams } from "../engine/assumptions.ts";
import { factsKept } from "../figures/facts.ts";
import { priceOf } from "../figures/headline.ts";
import { finishes } from "../figures/soundness.ts";
import { formatCount, formatPercent } from "../format.ts";
import type { Run, Setup } from "../policy/run.ts";
import { simulate } from "../policy/run.ts";
import { hasCode } from "../policy/spec.ts";
import type { Params } from "../settings/param.ts";
import { SAME_FACTS, SAME_PRICE } from "./comparison.ts";

/** Every variant runs every policy again. */
const MOST_MESSAGES = 20_000;

export interface Variant {
  /** What follows "if". */
  words: string;
  of(setup: Setup): Setup;
}

function withSummaries(times: number, words: string): Variant {
  const scaled = <Block extends Record<string, unknown>>(block: Block, lengths: string[]): Block => {
    const changes = lengths
      .filter((name) => name in block)
      .map((name) => [name, Math.round(times * Number(block[name]))]);
    return { ...block, ...Object.fromEntries(changes) };
  };
  const of = ({ policy, ...setup }: Setup): Setup => {
    const [summarizer, strategy] = [scaled(policy.summarizer, ["size"]), scaled(policy.strategy, ["brief", "report"])];
    return { ...setup, policy: { ...policy, summarizer, strategy } };
  };
  return { words: `summaries are ${words} as long`, of };
}

/** Each assumption at both ends of its plausible range, one at a time. */
export function variantsOf({ assume: { rereads } }: Setup): Variant[] {
  const assuming = (words: string, changes: Partial<Assumptions>): Variant => ({
    words,
    of: (setup) => ({ ...setup, assume: { ...setup.assume, ...changes } }),
  });
  const ends = Object.entries(assumptionParams as Params).flatMap(([name, param]) => {
    if (param.kind !== "number") return [];
    const format = param.unit === "share" ? formatPercent : formatCount;
    return (param.plausible ?? []).map((value) => assuming(`“${param.label}” is ${format(value)}`, { [name]: value }));
  });
  const charging = assuming(`re-reading is ${rereads ? "not " : ""}charged`, { rereads: !rereads });
  return [charging, ...ends, withSummaries(0.5, "half"), withSummaries(2, "twice")];
}

/** A way to win: the lower score is the better, by more than `tie` of the other's. */
export const CONTESTS = [
  { wins: "is cheapest", score: priceOf, tie: (score: number) => SAME_PRICE * score },
  { wins: "keeps the most facts", score: (run: Run) => -(factsKept(run) ?? 0), tie: () => SAME_FACTS },
  { wins: "waits least", score: (run: Run) => run.totals.waitSeconds, tie: (score: number) => 1 + 0.05 * score },
];

export const canVary = ({ setup }: Run): boolean =>
  !hasCode(setup.policy) && !setup.plugins && setup.conversation.length <= MOST_MESSAGES;

/** Where an assumption changes who wins, in a sentence; "" if none does. */
export function reversalsOf(runs: readonly Run[]): string {
  const contenders = runs.filter(finishes);
  if (contenders.length < 2) return "";
  if (!contenders.every(canVary)) return "Whether other assumptions would change the order has not been tried.";
  const variants = variantsOf(contenders[0].setup).map(({ words, of }) => ({
    words,
    runs: contenders.map(({ setup }) => simulate(of(setup), { record: false })),
  }));
  const reversals = CONTESTS.flatMap(({ wins, score, tie }) => {
    const scoresOf = (each: readonly Run[]): number[] =>
      each.map((run) => (finishes(run) ? score(run) : Number.MAX_VALUE));
    const bestOf = (scores: number[]): number => scores.indexOf(Math.min(...scores));
    const given = scoresOf(contenders);
    const winner = bestOf(given);
    const beats = (scores: number[], one: number, other: number): boolean =>
      scores[other] - scores[one] > tie(scores[one]);
    for (const variant of variants) {
      const scores = scoresOf(variant.runs);
      const best = bestOf(scores);
      if (beats(given, winner, best) && beats(scores, best, winner))
        return `${contenders[best].setup.policy.title} ${wins} if ${variant.words}`;
    }
    return [];
  });
  return reversals.length === 0 ? "" : `The order rests on assumptions: ${reversals.join("; ")}.`;
}
