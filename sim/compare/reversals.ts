import { type Assumptions, assumptionParams } from "../engine/assumptions.ts";
import type { FigureName } from "../figures/figures.ts";
import { FIGURES, priceFigureOf } from "../figures/figures.ts";
import { finishes } from "../figures/soundness.ts";
import { formatCount, formatPercent } from "../format.ts";
import type { Run, Setup } from "../policy/run.ts";
import { simulate } from "../policy/run.ts";
import { hasCode } from "../policy/spec.ts";
import type { Params } from "../settings/param.ts";
import { compare, ranked } from "./comparison.ts";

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

/** The figures by which a run can be said to win. */
export const contestsOf = (price: FigureName): FigureName[] => [price, "factsKept", "waitSeconds"];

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
  const reversals = contestsOf(priceFigureOf(contenders[0])).flatMap((name) => {
    const bestOf = (each: readonly Run[]): number => each.indexOf(ranked(each, () => name)[0]);
    const beats = (one: Run, other: Run): boolean => compare(one, other).verdict(name) === "better";
    const winner = bestOf(contenders);
    for (const { words, runs: varied } of variants) {
      const best = bestOf(varied);
      if (best >= 0 && beats(contenders[winner], contenders[best]) && beats(varied[best], varied[winner]))
        return `${contenders[best].setup.policy.title} ${FIGURES[name].contest?.wins} if ${words}`;
    }
    return [];
  });
  return reversals.length === 0 ? "" : `The order rests on assumptions: ${reversals.join("; ")}.`;
}
