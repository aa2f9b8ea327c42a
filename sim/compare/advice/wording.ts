import type { Lines } from "../../agents/dialect.ts";
import { leavesOf } from "../../agents/keys.ts";
import { PI_SAFETY_TOKENS } from "../../agents/pi/room.ts";
import { pi } from "../../agents/pi/settings.ts";
import { FIGURES, type FigureName } from "../../figures/figures.ts";
import { formatCount, formatList, formatPercent, plural } from "../../format.ts";
import { isTurnedOff } from "../../scenario/agent-settings.ts";
import { fitted, thresholdOf } from "../../scenario/fitted.ts";
import type { Estimate } from "../comparison.ts";
import { meetsLimits, type Trial } from "./merit.ts";
import type { Choice, Recommendation } from "./recommend.ts";
import { type Candidate, LEAST_LOGS_TO_CONFIRM } from "./search.ts";

export const CHOICE_TITLES: Record<Choice["name"], string> = {
  careful: "Careful",
  balanced: "Balanced",
  cheapest: "Cheapest",
};

export function linesFor(
  { search }: Recommendation,
  { changes, scenario }: Candidate,
  modelKey?: string,
): Lines | null {
  return Object.keys(changes).length > 0 ? search.dialect.write(changes, scenario, { modelKey }) : null;
}

/** In the agent's own names, as its file has them. */
export function valuesInWords(values: object): string {
  const said = leavesOf(values).map(
    ([steps, value]) => `${steps.at(-1)} ${Number.isInteger(value) ? formatCount(Number(value)) : value}`,
  );
  return said.length > 0 ? formatList([...new Set(said)]) : "Change nothing";
}

export const changesInWords = (found: Recommendation, trial: Trial): string =>
  valuesInWords(linesFor(found, trial)?.values ?? {});

export function thresholdInWords({ scenario: { policies, model } }: Trial): string {
  const threshold = thresholdOf(policies[0], model);
  return threshold === null ? "a rejection" : formatCount(threshold);
}

export function savingOf({ present, price }: Recommendation, { comparison }: Trial): Estimate | null {
  if (!present.comparison.finishes || !comparison.finishes || present.comparison.mean(price) === 0) return null;
  const { mean, margin } = comparison.relativeDifference(price);
  return { mean: 0 - mean, margin };
}

export function headlineOf(found: Recommendation): string {
  const [policy] = found.present.scenario.policies;
  const off = isTurnedOff(found.search.dialect, policy) ? `${policy.title}'s automatic compaction is off. ` : "";
  return off + verdictInWords(found);
}

function verdictInWords(found: Recommendation): string {
  const { verdict, best, present, price, choices } = found;
  const { title } = present.scenario.policies[0];
  const values = changesInWords(found, best);
  const faults = present.breaches.length === 0 ? "" : ` Your present settings ${formatList(present.breaches)}.`;
  if (verdict === "defaults") {
    const why =
      choices.length > 1 ? "what saves more here also loses more" : "nothing that was tried is clearly cheaper";
    return `Change nothing in ${title}: ${why}.`;
  }
  if (verdict === "none") {
    const nearest =
      Object.keys(best.changes).length > 0 ? ` The nearest are ${values}, but they ${formatList(best.breaches)}.` : "";
    return `No settings of ${title} that were tried meet the limits.${nearest}${faults}`;
  }
  const saving = savingOf(found, best);
  if (!saving) return `In ${title}, set ${values}.${faults} These do not.`;
  const size = Math.abs(saving.mean);
  const [least, most] = [-1, 1].map((side) => formatPercent(size + side * (saving.margin ?? 0)));
  const interval = least === most || !found.search.confirm ? "" : ` (95% interval ${least} to ${most})`;
  const what = price === "cost" ? "cost" : "prefill time";
  return `In ${title}, set ${values}, for ${formatPercent(size)} ${saving.mean < 0 ? "more" : "less"} ${what}${interval}.${faults}`;
}

export function lostContext({ best, present }: Recommendation): string {
  const against = (name: FigureName, what: string): string[] => {
    const [ours, theirs] = [best, present].map(({ comparison }) => comparison.mean(name));
    const { format } = FIGURES[name];
    return Number.isNaN(ours) ? [] : [`${format(ours)} ${what} against ${format(theirs)}`];
  };
  const changes = [
    ...against("compactions", "compactions"),
    ...against("rereads", "re-reads"),
    ...against("factsKept", "of facts kept"),
  ];
  const caveat = present.comparison.finishes ? "" : " The present figures cover only the work that gets done.";
  return `In a conversation, that means ${formatList(changes)}.${caveat}`;
}

function conversationsInWords({ search: { choose, confirm, candidates }, measuredOn }: Recommendation): string {
  const noun = choose.logs.length > 0 ? "session" : "seed";
  const searched = `Tried ${plural(candidates.length, "combination")} of settings on ${plural(choose.seeds, noun)}`;
  if (measuredOn === confirm)
    return `${searched}; these figures are from ${plural(confirm.seeds, noun === "seed" ? "fresh seed" : "other session")}.`;
  if (confirm) return `${searched}.`;
  return `${searched}, with no others to confirm on: that takes ${LEAST_LOGS_TO_CONFIRM} sessions, and with so few, others may gain less.`;
}

function allowanceInWords({ search, best: { scenario } }: Recommendation): string {
  const { overflow, requestedOutput } = fitted(scenario.policies[0], scenario.model).model;
  if (overflow === "input") return "";
  const rejected = `A prompt that leaves under ${formatCount(requestedOutput)} tokens for output counts as rejected.`;
  if (search.dialect.agent !== pi.agent) return rejected;
  const asked = Math.max(1, Number(scenario.policies[0].trigger.reserve) - PI_SAFETY_TOKENS);
  return `Pi asks for the output that fits, less ${formatCount(PI_SAFETY_TOKENS)} tokens: ${formatCount(asked)} at this threshold. ${rejected}`;
}

export function methodOf(found: Recommendation): string {
  const { verdict, present, best, failedRepair, search } = found;
  const { rereads, loggedResets } = best.scenario.assume;
  const failsAnyway = best.comparison.mean("failing") === 0 && best.comparison.mean("failedSpans") > 0;
  return [
    conversationsInWords(found),
    verdict === "change" &&
      meetsLimits(present) &&
      "Careful is one step from your present settings: tuning again from there may offer another, and the losses add up.",
    rereads ? "Re-reading is charged, which is an assumption." : "Re-reading is not charged.",
    search.choose.logs.length > 0 && !loggedResets && "The cache is simulated, so costs differ from the bills.",
    allowanceInWords(found),
    failsAnyway && "A few turns still fail, whatever the settings: a message can outgrow the window.",
    failedRepair && `“Fix it” mends one conversation; over many, its settings ${formatList(failedRepair.breaches)}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

/** The choices beside the present settings, as rows of text under a heading row. */
export function comparisonOf(found: Recommendation): string[][] {
  const { verdict, present, best, choices, price } = found;
  const columns: [string, Trial][] = [
    [verdict === "defaults" ? "Now (careful)" : "Now", present],
    ...choices.slice(verdict === "defaults" ? 1 : 0).map((each): [string, Trial] => [CHOICE_TITLES[each.name], each]),
  ];
  if (verdict === "none") columns.push(["Nearest", best]);
  const row = (label: string, cell: (trial: Trial) => string): string[] => [
    label,
    ...columns.map(([, trial]) => cell(trial)),
  ];
  const measure = (name: FigureName): string[] =>
    row(FIGURES[name].label, ({ comparison }) => FIGURES[name].format(comparison.mean(name)));
  const occurs = (name: FigureName): boolean => columns.some(([, { comparison }]) => comparison.mean(name) > 0);
  const others: FigureName[] = [
    "factsKept",
    "lostNeeds",
    "rereads",
    "compactions",
    "waitSeconds",
    "rejected",
    "failedSpans",
  ];
  return [
    ["A conversation", ...columns.map(([title]) => title)],
    row("Compacts at", thresholdInWords),
    row(FIGURES[price].label, (trial) => {
      const saving = trial === present ? null : savingOf(found, trial);
      const share = saving ? ` (${saving.mean < 0 ? "+" : "−"}${formatPercent(Math.abs(saving.mean))})` : "";
      return trial.comparison.finishes ? FIGURES[price].format(trial.comparison.mean(price)) + share : "unfinished";
    }),
    ...others.filter(occurs).map(measure),
  ];
}
