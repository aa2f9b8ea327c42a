import { PRICE_LIST } from "../engine/provider/listed-models.ts";
import { priceFigureOf } from "../figures/figures.ts";
import { formatPrice, priceOf, unitOf } from "../figures/headline.ts";
import { formatCount, formatDollars, formatPercent, plural } from "../format.ts";
import { callsOf, type Replay } from "../logs/replay.ts";
import type { Run } from "../policy/run.ts";
import { ownModel, windowQuestion } from "../scenario/replay/logged-model.ts";
import { missCostsAt } from "../scenario/replay/misses.ts";
import { tariffOfLog } from "../scenario/replay/tariff.ts";
import type { Scenario } from "../scenario/scenario.ts";
import { sumOf } from "../sum.ts";
import { priceDifference, ranked } from "./comparison.ts";

/** What a session cost, what its cache misses added, and what its sub-agents spent beside it. */
export function billSentence(scenario: Scenario, replay: Replay): string {
  const tariff = tariffOfLog(replay, ownModel(scenario, replay));
  const { cost, subAgents } = tariff.bill;
  const work = `${plural(replay.totals.requests, "request")} and ${plural(replay.totals.compactions, "compaction")}`;
  const misses = missCostsAt(tariff, replay);
  const [count, extra] = (["count", "cost"] as const).map((name) => sumOf(misses, (miss) => miss[name]));
  const missed = extra > 0 ? `, ${formatDollars(extra)} of it for ${plural(count, "cache miss", "cache misses")}` : "";
  const own =
    cost === null
      ? `This session made ${work}, and its cost is unknown.`
      : `This session cost ${formatDollars(cost)} in ${work}${missed}.`;
  if (subAgents.requests === 0) return own;
  return `${own} Its sub-agents ${subAgents.cost === null ? `made ${plural(subAgents.requests, "request")}` : `spent ${formatDollars(subAgents.cost)}`} more.`;
}

/** What the cheapest sound policy would have cost, against the log's own run. */
export function whatIfSentence(recorded: Run, whatIfs: readonly Run[]): string {
  const [best] = ranked(whatIfs, priceFigureOf);
  if (!best) return "No policy here would have finished every turn.";
  const { policy, model } = best.setup;
  const who = model.name === recorded.setup.model.name ? policy.title : `${policy.title} on ${model.name}`;
  const against = priceDifference(best, recorded);
  if (against?.difference === 0) return `${who} would have changed nothing.`;
  const opening = `${who} would have ${unitOf(best) === "tokens" ? "sent" : "cost"} ${formatPrice(best)}`;
  if (!against || priceOf(recorded) === 0) return `${opening}.`;
  const change = Math.abs(against.difference / priceOf(recorded));
  const size = `${change < 0.005 ? "under 1%" : formatPercent(change)} ${against.difference < 0 ? "less" : "more"}`;
  return `${opening} (${size}${against.isUncertain ? ", which is within the uncertainty" : ""}).`;
}

/** The logged tokens, and where their price comes from or what is missing for one. */
export function billBasis(scenario: Scenario, replay: Replay): string {
  const { input, cacheRead, cacheWrite, output } = replay.totals.usage;
  const tariff = tariffOfLog(replay, ownModel(scenario, replay));
  const { cost, unpriced } = tariff.bill;
  const calls = callsOf(replay.recorded);
  const isOwn = replay.recorded.statedCost !== undefined || calls.every((call) => call.cost !== null);
  const copied = replay.recorded.requests.filter(({ payer }) => payer === "parent").length;
  const isSilent =
    replay.recorded.compactions.length > 0 &&
    replay.recorded.statedCost === undefined &&
    !calls.some(({ purpose }) => purpose === "summary");
  return [
    calls.length > 0 &&
      `Logged: ${formatCount(input)} uncached tokens, ${formatCount(cacheRead)} read from the cache, ${formatCount(cacheWrite)} written to it, ${formatCount(output)} of output.`,
    copied > 0 &&
      `Those tokens, the costs and the recorded requests leave out ${plural(copied, "request")} copied from another session. The cached shares and a what-if's requests include them.`,
    cost !== null &&
      (isOwn ? "The cost is the log's own." : `Priced by the list of ${PRICE_LIST.asOf}, or as you set it.`),
    replay.model === null && `The log names no model, so policies are priced as ${scenario.model.name}.`,
    unpriced.length > 0 && `No price is known for ${unpriced.join(" or ")}.`,
    ...tariff.unpricedServices.map(
      (service) => `No price is known for the "${service}" service, so it is billed as standard.`,
    ),
    isSilent && Boolean(cost) && "The log leaves out its summary calls, so each what-if leaves out as much.",
    windowQuestion(scenario, replay),
  ]
    .filter(Boolean)
    .join(" ");
}
