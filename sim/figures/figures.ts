// The one table of figures. Tables, JSON, CSV, sweeps, axes and sentences all follow from it.

import type { Conversation } from "../conversation/conversation.ts";
import { bills } from "../engine/provider/model.ts";
import type { Totals } from "../engine/totals.ts";
import { formatCount, formatDollars, formatDuration, formatPercent, formatTimes, plural } from "../format.ts";
import { onceEach } from "../memo.ts";
import type { Run } from "../policy/run.ts";
import { modelOf, type Scenario } from "../scenario/scenario.ts";
import { shareOfFactsKept } from "./facts.ts";
import { cachedShare, unitOf } from "./headline.ts";
import { failsAvoidably, isStarved, isThrashing } from "./soundness.ts";

export interface Figure {
  label: string;
  /** For a mean, which needs more digits than one run's value does, unless there is a `formatOne`. */
  format(value: number): string;
  formatOne?(value: number): string;
  /** NaN where there is nothing to measure. */
  of(run: Run): number;
  /** For a share of something that a run may have none of. Over several runs it is the ratio of these totals. */
  ratio?: [part: keyof Totals, whole: keyof Totals];
  /** Which way is better, and by how much two values may differ and be called the same. Sweeps give these an interval. */
  contest?: { better: "lower" | "higher"; same(baseline: number): number; wins?: string };
  /** Undone work spends none of it, so it is compared only between runs that did the work. */
  isSpent?: true;
  /** What it means, if it rests on assumptions. A log's own run then has no value for it. */
  assumed?: string;
  /** Its heading, if it is a column of every table of runs. */
  column?: string;
  /** How it moved, as a clause whose subject is the policy. */
  moved?(now: string, before: string, value: number): string;
  /** A small move of it is told only when nothing else has moved. */
  isMinor?: true;
}

/** A mean of counts: "0.05", "6.2", "877". */
export function formatMean(value: number): string {
  const size = Math.abs(value);
  if (size >= 100) return formatCount(value);
  return String(Number(value.toFixed(size < 1 ? 2 : 1))).replace("-", "−");
}

/** "Never" cannot stand before "instead of". */
const howOften = (count: number): string => (count === 0 ? "0 times" : formatTimes(count));

/** Finer than `formatDuration`, because neighbouring points differ by less than a minute. */
const formatMinutes = (seconds: number): string => `${formatMean(seconds / 60)} min`;

const COUNT = { format: formatMean };
const DOLLARS = { format: formatDollars };
const SHARE = { format: formatPercent };
const TIME = { format: formatMinutes, formatOne: formatDuration };

const PRICE = {
  isSpent: true,
  contest: { better: "lower", same: (price: number) => 0.005 * price, wins: "is cheapest" },
} as const;
/** For things that happen a few times in a session, where one or two more are chance. */
const RARE = { better: "lower", same: (count: number) => 0.2 * count + 2 } as const;

/** Those that the engine counts, under their names in `run.totals`. */
const TOTALS: Record<keyof Totals, Omit<Figure, "of">> = {
  cost: { label: "Cost", ...DOLLARS, ...PRICE },
  prefillSeconds: { label: "Prefill time", ...TIME, ...PRICE },
  compactions: {
    label: "Compactions",
    ...COUNT,
    contest: RARE,
    column: "Compactions",
    moved: (_, before, count) => `makes ${plural(count, "compaction")} instead of ${before}`,
  },
  midSpanCuts: { label: "Split turns", ...COUNT, column: "Split turns" },
  lostNeeds: {
    label: "Needs lost",
    ...COUNT,
    contest: RARE,
    column: "Lost",
    assumed: "Times that the agent needed something and could not get it.",
    moved: (_, before, count) => `goes without something that it needs ${howOften(count)} instead of ${before}`,
    isMinor: true,
  },
  rereads: {
    label: "Re-reads",
    ...COUNT,
    contest: RARE,
    column: "Re-reads",
    assumed: "Reads of something that it needed and no longer had.",
    moved: (_, before, count) => `re-reads ${howOften(count)} instead of ${before}`,
    isMinor: true,
  },
  waitSeconds: {
    label: "Waiting",
    ...TIME,
    isSpent: true,
    contest: { better: "lower", same: (seconds) => 1 + 0.05 * seconds, wins: "waits least" },
    column: "Waiting",
    assumed: "How long the user waits for summaries.",
    moved: (now, before) => `makes the user wait ${now} instead of ${before}`,
  },
  failedSpans: { label: "Failed turns", ...COUNT },
  rejected: { label: "Rejected requests", ...COUNT },
  requests: { label: "Requests", ...COUNT },
  splitTurns: { label: "Cuts with a turn prefix (Pi's flag)", ...COUNT },
  skipped: { label: "Compactions skipped", ...COUNT },
  peakPromptTokens: { label: "Peak prompt", ...COUNT },
  input: { label: "Uncached tokens", ...COUNT },
  cacheRead: { label: "Tokens read from the cache", ...COUNT },
  cacheWrite: { label: "Tokens written to the cache", ...COUNT },
  output: { label: "Output tokens", ...COUNT },
  inputCost: { label: "Cost of uncached input", ...DOLLARS },
  cacheReadCost: { label: "Cost of cache reads", ...DOLLARS },
  cacheWriteCost: { label: "Cost of cache writes", ...DOLLARS },
  outputCost: { label: "Cost of output", ...DOLLARS },
  summaryCost: { label: "Cost of summaries", ...DOLLARS },
  summaryCalls: { label: "Summary calls", ...COUNT },
  summaryInput: { label: "Tokens summarized", ...COUNT },
  summaryOutput: { label: "Tokens of summary written", ...COUNT },
  seconds: { label: "Length in time", format: formatDuration },
  lostResults: { label: "Results never seen", ...COUNT },
  lostSystem: { label: "Requests without the system prompt", ...COUNT },
  lostUser: { label: "Requests without the user's words", ...COUNT },
  outgrownUser: { label: "Requests that outgrew the user's words", ...COUNT },
  otherCost: { label: "Cost beside the replayed requests", ...DOLLARS },
};

/** A longer pause is a break, and counts as this much work. */
const LONGEST_PAUSE_SECONDS = 300;

const workingHoursOf = onceEach(({ seconds, length }: Conversation): number => {
  let total = 0;
  for (let message = 0; message < length; message++) total += Math.min(seconds[message], LONGEST_PAUSE_SECONDS);
  return total / 3600;
});

/** Those that are worked out from a run. The last three are 1 or 0, so that their means are shares of the runs. */
const DERIVED = {
  splitShare: {
    label: "Cuts that split a turn",
    ...SHARE,
    of: ({ totals }) => totals.midSpanCuts / totals.compactions,
    ratio: ["midSpanCuts", "compactions"],
    moved: (now, before) => `splits a turn with ${now} of its cuts instead of ${before}`,
  },
  cachedShare: {
    label: "Read from the cache",
    ...SHARE,
    of: ({ totals }) => cachedShare(totals),
    column: "Cached",
    moved: (now, before) => `reads ${now} from the cache instead of ${before}`,
  },
  factsKept: {
    label: "Facts kept",
    ...SHARE,
    of: (run) => shareOfFactsKept(run) ?? Number.NaN,
    contest: { better: "higher", same: () => 0.02, wins: "keeps the most facts" },
    column: "Facts kept",
    assumed: "The share of the planted facts that the model can still see at the end.",
    moved: (now, before) => `keeps ${now} of the facts instead of ${before}`,
  },
  promptTokens: {
    label: "Tokens sent",
    ...COUNT,
    ...PRICE,
    of: ({ totals }) => totals.input + totals.cacheRead + totals.cacheWrite,
  },
  compactionsPerHour: {
    label: "Compactions an hour",
    ...COUNT,
    of: ({ totals, setup }) => totals.compactions / (workingHoursOf(setup.conversation) || Number.NaN),
  },
  failing: { label: "Runs with an avoidable failure", ...SHARE, of: (run) => Number(failsAvoidably(run)) },
  thrashing: { label: "Runs that thrash", ...SHARE, of: (run) => Number(isThrashing(run)) },
  starved: { label: "Runs that never see their results", ...SHARE, of: (run) => Number(isStarved(run)) },
} satisfies Record<string, Figure>;

export type DerivedName = keyof typeof DERIVED;
export type FigureName = keyof Totals | DerivedName;

export const TOTAL_NAMES = Object.keys(TOTALS) as (keyof Totals)[];
export const DERIVED_NAMES = Object.keys(DERIVED) as DerivedName[];
export const FIGURE_NAMES: readonly FigureName[] = [...TOTAL_NAMES, ...DERIVED_NAMES];

const counted = TOTAL_NAMES.map((name) => [name, { ...TOTALS[name], of: (run: Run) => run.totals[name] }]);

export const FIGURES: Record<FigureName, Figure> = { ...Object.fromEntries(counted), ...DERIVED };

export const figuresWith = (trait: keyof Figure): FigureName[] => FIGURE_NAMES.filter((name) => FIGURES[name][trait]);

/** What stands beside the price in a table of runs: first what is assumed, starting with the facts, and then what is counted. */
export const COLUMNS = {
  assumed: figuresWith("assumed").sort((a, b) => Number(b in DERIVED) - Number(a in DERIVED)),
  counted: figuresWith("column").filter((name) => !FIGURES[name].assumed),
};

/** Every figure of a run, worked out once. */
export const figuresOf = onceEach((run: Run) => {
  const valueFor = ({ of, assumed }: Figure): number => (run.recorded && assumed ? Number.NaN : of(run));
  return Object.fromEntries(FIGURE_NAMES.map((name) => [name, valueFor(FIGURES[name])])) as Record<FigureName, number>;
});

/** One run's figure as text, or a dash where there is nothing to measure. */
export function formatFigure(run: Run, name: FigureName): string {
  const { format, formatOne = format } = FIGURES[name];
  const value = figuresOf(run)[name];
  return Number.isNaN(value) ? "–" : formatOne(value);
}

export type PriceName = "cost" | "prefillSeconds";

const PRICES = { dollars: "cost", seconds: "prefillSeconds", tokens: "promptTokens" } as const;

/** The figure that is a run's price. */
export const priceFigureOf = (run: Run): FigureName => PRICES[unitOf(run)];

/** A local model's price is time, unless the session switches to a model that bills. */
export function priceNameOf(scenario: Scenario): PriceName {
  const isBilled = scenario.events.some((event) => event.type === "model" && bills(modelOf(scenario, event.model)));
  return scenario.model.prefillRate > 0 && !isBilled ? "prefillSeconds" : "cost";
}
