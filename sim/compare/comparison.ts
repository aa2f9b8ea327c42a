import { CAUSES, describeDifference, differenceByCause, isFullyRecorded } from "../figures/causes.ts";
import { factsKept } from "../figures/facts.ts";
import { formatPrice, priceOf } from "../figures/headline.ts";
import { finishes, whyUnfinished } from "../figures/soundness.ts";
import { formatCount, formatDuration, formatPercent, formatTimes } from "../format.ts";
import type { Run } from "../policy/run.ts";
import { MECHANISMS, patternIn, titleOf } from "./mechanisms.ts";

/** Prices this near, and shares of facts this near, are called the same. */
export const SAME_PRICE = 0.005;
export const SAME_FACTS = 0.02;

/** The cheapest run that finishes, and the one that it is held against: the first, or else the next cheapest. */
function contestOf(runs: readonly Run[]): [cheapest?: Run, other?: Run] {
  const [cheapest, next] = runs.filter(finishes).sort((a, b) => priceOf(a) - priceOf(b));
  return [cheapest, cheapest === runs[0] || !finishes(runs[0]) ? next : runs[0]];
}

/** What a run gives up against another, or failing that what it gains, as a clause; "" if neither. */
function lossAgainst(run: Run, other: Run): string {
  const [facts, otherFacts] = [run, other].map((each) => factsKept(each) ?? 0);
  const keeps = `keeps ${formatPercent(facts)} of the facts against ${formatPercent(otherFacts)}`;
  const hasMore = (name: "lostNeeds" | "rereads"): boolean => run.totals[name] > 1.2 * other.totals[name] + 2;
  const against = (name: "lostNeeds" | "rereads"): string =>
    `${formatTimes(run.totals[name])} against ${formatCount(other.totals[name])}`;
  if (facts < otherFacts - SAME_FACTS) return `, but ${keeps}`;
  if (hasMore("lostNeeds")) return `, but goes without something that it needs ${against("lostNeeds")}`;
  if (hasMore("rereads") && !run.setup.assume.rereads) return `, but would have to re-read ${against("rereads")}`;
  return facts > otherFacts + SAME_FACTS ? `, and ${keeps}` : "";
}

/** How some runs trade, in a sentence or two. */
export function tradeOffOf(runs: readonly Run[]): string {
  const unfinished = runs.filter((run) => !finishes(run)).map((run) => `${titleOf(run)} ${whyUnfinished(run)}`);
  const caveat = unfinished.length === 0 ? "" : ` ${unfinished.join(" and ")}, and undone work costs nothing.`;
  const [cheapest, other] = contestOf(runs);
  if (!cheapest) return "No policy here finishes every turn, so their costs cannot be compared.";
  if (!other) return `Only ${titleOf(cheapest)} finishes every turn, for ${formatPrice(cheapest)}.${caveat}`;
  const saving = priceOf(other) === 0 ? 0 : 1 - priceOf(cheapest) / priceOf(other);
  const price =
    saving < SAME_PRICE
      ? `costs about the same as ${titleOf(other)}, ${formatPrice(cheapest)}`
      : `is cheapest, ${formatPercent(saving)} below ${titleOf(other)}`;
  return `${titleOf(cheapest)} ${price}${lossAgainst(cheapest, other)}.${caveat}`;
}

/** What stands under the headline of some runs: the cause of the difference, or a pattern in a single run. */
export function whyOf(runs: readonly Run[]): string {
  if (!runs.every(isFullyRecorded)) return "";
  if (runs.length === 1) return patternIn(runs[0]) ?? "";
  const [cheapest, other] = contestOf(runs);
  if (!cheapest || !other) return "";
  const [quickest] = runs.filter(finishes).sort((a, b) => a.totals.waitSeconds - b.totals.waitSeconds);
  const [least, waited] = [quickest, cheapest].map(({ totals }) => totals.waitSeconds);
  const waiting =
    waited > 4 * least + 60
      ? `${titleOf(quickest)} waits least: ${formatDuration(least)} against ${formatDuration(waited)}.`
      : "";
  if (priceOf(cheapest) > (1 - SAME_PRICE) * priceOf(other)) return waiting;
  const parts = differenceByCause(cheapest, other);
  const main = CAUSES.reduce((most, cause) => (parts[cause] < parts[most] ? cause : most));
  const mechanism = patternIn(other) ?? patternIn(cheapest) ?? MECHANISMS[main](other, cheapest);
  const uncharged = !cheapest.setup.assume.rereads && cheapest.totals.rereads > other.totals.rereads;
  const sentences = [
    `${describeDifference(cheapest, other)}${uncharged ? " (re-reading is not charged)" : ""}.`,
    mechanism,
    waiting,
  ];
  return sentences.filter(Boolean).join(" ");
}

/** A log does not say what its agent lacked, or how long a summary took. */
const simulated =
  (of: (run: Run) => string) =>
  (run: Run): string =>
    run.recorded ? "–" : of(run);

/** The columns that stand beside a price in any table of runs. All rest on assumptions. */
export const LOSS_AND_WAITING = [
  {
    title: "Facts kept",
    help: "The share of the planted facts that the model can still see at the end.",
    of: simulated((run) => (factsKept(run) === null ? "–" : formatPercent(factsKept(run) ?? 0))),
  },
  {
    title: "Lost",
    help: "Times that the agent needed something and could not get it.",
    of: simulated((run) => formatCount(run.totals.lostNeeds)),
  },
  {
    title: "Re-reads",
    help: "Reads of something that it needed and no longer had.",
    of: simulated((run) => formatCount(run.totals.rereads)),
  },
  {
    title: "Waiting",
    help: "How long the user waits for summaries.",
    of: simulated((run) => formatDuration(run.totals.waitSeconds)),
  },
];
