import type { FigureName } from "../../figures/figures.ts";
import { FIGURES } from "../../figures/figures.ts";
import { formatCount, formatDollars, formatList, formatPercent, plural } from "../../format.ts";
import type { FileTrial } from "./file-search.ts";
import { totalOf } from "./file-search.ts";
import type { Trial } from "./merit.ts";
import type { Bills } from "./own-sessions.ts";
import type { Choice } from "./recommend.ts";
import { LEAST_LOGS_TO_CONFIRM } from "./search.ts";
import { CHOICE_TITLES, thresholdInWords } from "./wording.ts";

// Advice on a person's own sessions, in words. Every saving is off the logged bill.

export interface Reckoning extends Bills {
  title: string;
  isOff: boolean;
  hasSettings: boolean;
  present: FileTrial;
  best: FileTrial;
  isChange: boolean;
  /** As logged. */
  compactions: number;
  /** The cost with the advice, at both ends of what an agent may read after a compaction. */
  range: number[];
  /** Whether that reading is as these logs show it. */
  isMeasured: boolean;
  /** The part of the bill that cannot be replayed. */
  rest: number;
  /** The advice on the half of the sessions that it was not chosen on. */
  confirmed: FileTrial | null;
}

/** A smaller gap between the bill and its replay may be the simulator's own error. */
const NOTABLE = 0.03;

const against = (cost: number, bill: number): string =>
  `${formatDollars(Math.abs(bill - cost))} (${formatPercent(Math.abs(1 - cost / bill))}) ${cost > bill ? "more" : "less"}`;

export function billHeadline(reckoning: Reckoning): string {
  const { title, sessions, cost, costToday, costWithAdvice, isChange, present, best } = reckoning;
  const they = sessions === 1 ? "it" : "they";
  const settings = reckoning.hasSettings ? "with your settings" : "with no settings";
  // A replay compacts only where the agent would by itself.
  const unaided = totalOf(present, "compactions") < reckoning.compactions - 0.5 ? " and no /compact" : "";
  const today =
    Math.abs(costToday - cost) > NOTABLE * cost &&
    `In today's ${title} ${settings}${unaided}, ${they} would have cost ${formatDollars(costToday)}, ${against(costToday, cost)}${
      costToday < cost && !reckoning.hasSettings && !unaided ? ": update it first, if you have not" : ""
    }.`;
  const isSameBill = formatDollars(costWithAdvice) === formatDollars(cost);
  const outcome = isChange
    ? `With the lines below, ${they} would have cost ${formatDollars(costWithAdvice)}, ${isSameBill ? "as" : `${against(costWithAdvice, cost)} than`} was paid.`
    : present.breaches.length > 0
      ? "No setting that was tried does better by your limits."
      : "Change nothing: no setting saves 2% without losing more.";
  const faults = present.breaches.length > 0 && `Your present settings ${formatList(present.breaches)}.`;
  return [
    reckoning.isOff && `${title}'s automatic compaction is off.`,
    `${plural(sessions, "session")} of ${title} cost ${formatDollars(cost)}.`,
    today,
    faults,
    outcome,
    isChange && best.breaches.length > 0 && `They still ${formatList(best.breaches)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function billLoss({ best, compactions, cost, range }: Reckoning): string {
  const count = Math.round(totalOf(best, "compactions"));
  if (count <= compactions) return "It compacts no more often than the logs did.";
  const [most, least] = range.map((each) => formatDollars(cost - each));
  const span = least === most ? "" : ` The saving is ${least} to ${most}, by how much is read again after each.`;
  return `The loss is ${plural(count, "compaction")} in place of ${formatCount(compactions)}, and each forgets something.${span}`;
}

function confirmation({ confirmed, isChange }: Reckoning): string {
  if (!isChange) return "";
  if (!confirmed) return `It takes ${LEAST_LOGS_TO_CONFIRM} sessions to confirm this, so others may gain less.`;
  const { comparison } = confirmed;
  const share = 1 - comparison.mean("cost") / comparison.baseline.mean("cost");
  return `It was chosen on half of the sessions. On the rest it costs ${formatPercent(Math.abs(share))} ${share < 0 ? "more" : "less"} than the present settings.`;
}

export function billMethod(reckoning: Reckoning): string {
  const { best, isMeasured, rest, cost } = reckoning;
  const { rereads, bearings } = best.scenario.assume;
  const reading = `After a compaction the agent is taken to need ${plural(bearings, "token")} of its results again`;
  return [
    confirmation(reckoning),
    !rereads
      ? "Re-reading is not charged."
      : isMeasured
        ? `${reading}, as your own compactions show (--set assume.bearings=${bearings} replays with that).`
        : `${reading}, which is an assumption.`,
    rest > 0.005 * cost && `${formatDollars(rest)} of the bill cannot be replayed, and stays as it is.`,
  ]
    .filter(Boolean)
    .join(" ");
}

export function billTable(
  { present, cost, compactions }: Reckoning,
  choices: readonly (Trial & Pick<Choice, "name">)[],
  costOf: (trial: Trial) => number,
): string[][] {
  const row = (label: string, logged: string, cell: (trial: Trial) => string): string[] => [
    label,
    logged,
    ...[present, ...choices].map(cell),
  ];
  const total = (name: FigureName, logged = "–"): string[] =>
    row(FIGURES[name].label, logged, (trial) => FIGURES[name].format(Math.round(totalOf(trial, name))));
  return [
    ["All sessions", "As logged", "Now", ...choices.map(({ name }) => CHOICE_TITLES[name])],
    row(`Compacts ${present.scenario.model.name} at`, "–", thresholdInWords),
    row(FIGURES.cost.label, formatDollars(cost), (trial) => formatDollars(costOf(trial))),
    total("compactions", formatCount(compactions)),
    total("rereads"),
    total("waitSeconds"),
  ];
}
