import { formatCount } from "../format.ts";
import { onceEach } from "../memo.ts";
import type { Run } from "../policy/run.ts";
import { priceOf, unitOf } from "./headline.ts";
import { tariffOf } from "./running-cost.ts";

const CAUSE_LABELS = {
  history: "history carried",
  cache: "cache rewritten",
  summaries: "summary calls",
  rereading: "re-reading",
};
export type Cause = keyof typeof CAUSE_LABELS;
export const CAUSES = Object.keys(CAUSE_LABELS) as Cause[];

export const isFullyRecorded = (run: Run): boolean => run.requests.length === run.totals.requests;

/**
 * A fully recorded run's price by cause; the parts add up to it. "history" is what its requests would have cost had the
 * cache held every token, answers included, and "cache" is what they cost above that, warming included.
 */
export const priceByCause = onceEach((run: Run): Record<Cause, number> => {
  const { pricesOf, priceOfCall } = tariffOf(run);
  const parts = { history: 0, cache: 0, summaries: 0, rereading: 0 };
  for (const step of run.steps) {
    if (step.type === "compaction" || step.type === "skip")
      for (const call of step.calls) parts.summaries += priceOfCall(call);
    if (step.type !== "request") continue;
    const { input, cacheRead, cacheWrite, output, kind, model } = step;
    const prices = pricesOf(step);
    const price =
      input * prices.input + cacheRead * prices.cacheRead + cacheWrite * prices.cacheWrite + output * prices.output;
    if (kind !== null)
      parts[({ reread: "rereading", warming: "cache", continue: "summaries", delegate: "summaries" } as const)[kind]] +=
        price;
    else {
      const carried =
        model.cache === "none" ? price : (input + cacheRead + cacheWrite) * prices.cacheRead + output * prices.output;
      parts.history += carried;
      parts.cache += price - carried;
    }
  }
  return parts;
});

/** How much more one run costs than another, by cause. */
export function differenceByCause(run: Run, other: Run): Record<Cause, number> {
  const [own, others] = [{ ...priceByCause(run) }, priceByCause(other)];
  for (const cause of CAUSES) own[cause] -= others[cause];
  return own;
}

/** "$25.10 less on history carried, $1.20 more on summary calls". The figures add up as they are written. */
export function describeDifference(run: Run, other: Run): string {
  const parts = differenceByCause(run, other);
  const difference = priceOf(run) - priceOf(other);
  const unit = unitOf(run);
  const digits = unit !== "dollars" ? 0 : Math.abs(difference) < 0.1 ? 3 : 2;
  const inUnits = (amount: number): number =>
    Math.sign(amount) * Math.round(Number(`${Math.abs(amount).toFixed(digits + 3)}e${digits}`));
  const causes = CAUSES.toSorted((a, b) => Math.abs(parts[b]) - Math.abs(parts[a]));
  const units = causes.map((cause) => inUnits(parts[cause]));
  units[0] += inUnits(difference) - units.reduce((sum, each) => sum + each);
  const written = (count: number): string => {
    const size = Math.abs(count) / Number(`1e${digits}`);
    return `${unit === "dollars" ? `$${size.toFixed(digits)}` : `${formatCount(size)} ${unit === "seconds" ? "s" : unit}`} ${count < 0 ? "less" : "more"}`;
  };
  const clauses = causes.flatMap((cause, index) =>
    units[index] === 0 ? [] : `${written(units[index])} on ${CAUSE_LABELS[cause]}`,
  );
  return clauses.length <= 1 ? clauses.join("") : `${written(inUnits(difference))} in all: ${clauses.join(", ")}`;
}
