import { systemText } from "../conversation/text.ts";
import { lostTokens } from "../engine/bill.ts";
import type { Note } from "../engine/context.ts";
import { isNote } from "../engine/context.ts";
import type { Request } from "../engine/steps.ts";
import { formatCount, formatDollars, formatPercent, plural } from "../format.ts";
import { heaviest } from "../logs/values.ts";
import { onceEach } from "../memo.ts";
import type { Run } from "../policy/run.ts";
import { liveAt } from "../policy/run.ts";
import { sumOf } from "../sum.ts";
import { factsKept } from "./facts.ts";
import { cachedShare, unitOf } from "./headline.ts";
import { tariffOf } from "./running-cost.ts";

// Whether a real program or a trimmer may be trusted with a long session. Both get it from here.

/** Above this share of the bill, avoidable misses are a failure. */
const MOST_AVOIDABLE = 0.1;
const SHOWN_CHARS = 32;

/** Two texts around the first character at which they differ. */
export interface Change {
  at: number;
  before: string;
  after: string;
}

export function sharedChars(one: string, other: string): number {
  let at = 0;
  while (at < one.length && one[at] === other[at]) at++;
  return at;
}

export function changeBetween(before: string, after: string): Change {
  const at = sharedChars(before, after);
  const [was, is] = [before, after].map((text) => text.slice(Math.max(0, at - SHOWN_CHARS), at + SHOWN_CHARS));
  return { at, before: was, after: is };
}

export interface AvoidableMiss {
  /** The place at which the prompt changed, such as "system[0]". */
  where: string;
  lostTokens: number;
  /** USD above the price of reading them; 0 on a model that does not bill. */
  cost: number;
  change?: Change;
  /** What happened, where that is not simply a change. */
  what?: string;
}

export interface Break extends AvoidableMiss {
  requests: number;
}

export interface Failure {
  code: string;
  message: string;
}

export interface VerdictLimits {
  maxCost?: number;
  minReuse?: number;
  minFacts?: number;
}

export interface Judgement {
  passed: boolean;
  failures: Failure[];
  /** Dearest first. */
  breaks: Break[];
}

/** The place of the first message that two requests do not share, as a trimmer counts them. */
function placeOfChange(run: Run, before: Request, now: Request): Pick<AvoidableMiss, "where" | "change"> {
  const { system } = now.context;
  if (system !== before.context.system) {
    const [was, is] = [before, now].map(
      ({ context }) => (context.system as Note | null)?.text ?? systemText(run.setup.conversation).text,
    );
    return { where: "system[0]", change: changeBetween(was, is) };
  }
  const live = liveAt(run, now);
  let left = now.sharedTokens - live.system.tokens;
  let index = 1;
  for (const segment of now.context.segments) {
    const sizes = isNote(segment)
      ? [segment.tokens]
      : Array.from({ length: Math.min(segment.to, now.stored) - segment.from }, (_, at) =>
          live.ledger.tokensIn(segment.form, segment.from + at),
        );
    for (const size of sizes) {
      if (size > left) return { where: `messages[${index}]` };
      [left, index] = [left - size, index + 1];
    }
  }
  return { where: `messages[${index}]` };
}

/** Halving a prompt is a compaction, with or without a summary, and no cache could outlast it. */
export const isDeepCut = (tokensBefore: number, tokensAfter: number): boolean => 2 * tokensAfter <= tokensBefore;

/** The misses of a run that follow from its own changes, other than a summary or a deep cut. */
const avoidableMissesOf = onceEach((run: Run): AvoidableMiss[] => {
  const summarized = new Set(run.compactions.flatMap(({ summary, context }) => (summary ? context : [])));
  const { pricesOf } = tariffOf(run);
  const isBilled = unitOf(run) === "dollars";
  const accepted = run.requests.filter((request) => request.accepted);
  return accepted.flatMap((request, index) => {
    const { miss, context, promptTokens, cacheRead, input, cacheWrite } = request;
    const before = accepted[index - 1];
    if (!before || (miss !== "pruning" && miss !== "compaction") || summarized.has(context)) return [];
    if (isDeepCut(before.promptTokens, promptTokens)) return [];
    const lost = lostTokens(miss, promptTokens, cacheRead, before.promptTokens);
    const prices = pricesOf(request);
    const paid = (input * prices.input + cacheWrite * prices.cacheWrite) / (input + cacheWrite || 1);
    const cost = isBilled ? lost * (paid - prices.cacheRead) : 0;
    return { ...placeOfChange(run, before, request), lostTokens: lost, cost };
  });
});

/** Each with the change that is met most often at its place. */
function breaksIn(misses: readonly AvoidableMiss[]): Break[] {
  const byPlace = new Map<string, AvoidableMiss[]>();
  for (const miss of misses) if (!byPlace.get(miss.where)?.push(miss)) byPlace.set(miss.where, [miss]);
  const breaks = [...byPlace.values()].map((same) => ({
    ...heaviest(
      same,
      ({ what, change }) => what ?? change?.at,
      ({ lostTokens: lost }) => lost,
    )[0],
    requests: same.length,
    lostTokens: sumOf(same, (miss) => miss.lostTokens),
    cost: sumOf(same, (miss) => miss.cost),
  }));
  return breaks.sort((a, b) => b.cost - a.cost || b.lostTokens - a.lostTokens);
}

const costOfMisses = (misses: readonly AvoidableMiss[]): number => sumOf(misses, ({ cost }) => cost);

export const breaksTooMuch = (run: Run, misses = avoidableMissesOf(run)): boolean =>
  unitOf(run) === "dollars" && costOfMisses(misses) > MOST_AVOIDABLE * run.totals.cost;

/** The dearest break with its place and its price, and what the others add. Without a bill, the price is in tokens. */
export function describeBreaks(breaks: readonly Break[], run: Run): string {
  const { totals } = run;
  const isBilled = unitOf(run) === "dollars";
  const priceOf = (some: readonly Break[]): string =>
    isBilled
      ? formatDollars(costOfMisses(some))
      : plural(
          sumOf(some, (each) => each.lostTokens),
          "cached token",
        );
  // A fault of another kind than a change is named too, since the mend is another.
  const named = breaks.filter(({ what }, index) => index === 0 || what);
  const others = breaks.filter((each) => !named.includes(each));
  const sentences = named.map((each) => {
    const { where, change, what, requests } = each;
    const subject = where.startsWith("system") ? `the system prompt (${where})` : where;
    const fault = what ?? `${subject} changes${change ? ` at character ${formatCount(change.at)}` : ""}`;
    return `On ${formatCount(requests)} of ${plural(totals.requests, "request")}, ${fault}, which costs ${priceOf([each])}${isBilled ? ` of ${formatDollars(totals.cost)}` : ""}.`;
  });
  const more = `Misses at ${plural(others.length, "other place")} cost ${priceOf(others)} more.`;
  return [...sentences, ...(others.length > 0 ? [more] : [])].join(" ");
}

export const describeMisses = (run: Run): string => describeBreaks(breaksIn(avoidableMissesOf(run)), run);

/** What the model was never shown, and could not have worked without. */
export function lacksOf({ totals: { lostSystem, lostUser } }: Run): Failure[] {
  return [
    lostSystem > 0 && {
      code: "missing-system-prompt",
      message: `The system prompt is missing from ${plural(lostSystem, "request")}.`,
    },
    lostUser > 0 && {
      code: "missing-user-message",
      message: `The newest user message is missing from ${plural(lostUser, "request")}, with no summary in its place.`,
    },
  ].filter((failure) => failure !== false);
}

/** Even results cut to a line each leave a summary's writer more than this share of what it replaces. */
const LEAST_SHOWN = 0.01;

/** Why the summaries that a run paid for can hold nothing of the work; `null` if they can. */
export function wastedSummaries({ compactions, totals: { summaryCalls, summaryInput } }: Run): string | null {
  if (summaryCalls === 0 || compactions.length === 0) return null;
  if (compactions.every(({ summary }) => summary === null))
    return `It pays for ${plural(summaryCalls, "summary call")}, but no later request holds the answer.`;
  const freed = sumOf(compactions, ({ promptBefore, promptAfter }) => promptBefore - promptAfter);
  return summaryInput < LEAST_SHOWN * freed
    ? `Its summary calls are shown ${plural(summaryInput, "token")} in all, and replace ${formatCount(freed)}. Give them the old messages.`
    : null;
}

const REFUSALS = {
  overflow: "it is too long",
  "orphaned-tool-result": "a tool result has lost its call",
  "unanswered-tool-call": "a tool call has lost its result",
};

function refusalsOf({ requests, error, totals }: Run): Failure[] {
  const told = (request: Request): string =>
    `Request ${formatCount(requests.indexOf(request) + 1)}, of ${plural(request.promptTokens, "token")}, is refused: ${REFUSALS[request.rejection ?? "overflow"]}.`;
  const malformed = requests.find(({ rejection }) => rejection !== null && rejection !== "overflow");
  const last = requests.at(-1);
  const fatal = requests.find(({ failedTurn }) => failedTurn) ?? (error !== null && last?.rejection ? last : undefined);
  const unfinished =
    error ?? `${plural(totals.failedSpans, "turn")} ${totals.failedSpans === 1 ? "was" : "were"} given up.`;
  return [
    ...(malformed ? [{ code: malformed.rejection as string, message: told(malformed) }] : []),
    ...(error !== null || totals.failedSpans > 0
      ? [
          {
            code: "unfinished",
            message: `${fatal && fatal !== malformed ? `${told(fatal)} ` : ""}The conversation is not finished. ${unfinished}`,
          },
        ]
      : []),
  ];
}

function overLimits(run: Run, { maxCost, minReuse, minFacts }: VerdictLimits): Failure[] {
  const { cost } = run.totals;
  const [reuse, facts] = [cachedShare(run.totals), factsKept(run) ?? 0];
  return [
    maxCost !== undefined &&
      unitOf(run) !== "dollars" && {
        code: "max-cost",
        message: `${run.setup.model.name} has no prices, so the limit of ${formatDollars(maxCost)} cannot be checked.`,
      },
    maxCost !== undefined &&
      cost > maxCost && {
        code: "max-cost",
        message: `The bill of ${formatDollars(cost)} is over the limit of ${formatDollars(maxCost)}.`,
      },
    minReuse !== undefined &&
      reuse < minReuse && {
        code: "min-reuse",
        message: `${formatPercent(reuse)} of what is sent is cached, under the limit of ${formatPercent(minReuse)}.`,
      },
    minFacts !== undefined &&
      facts < minFacts && {
        code: "min-facts",
        message: `${formatPercent(facts)} of the facts are kept, under the limit of ${formatPercent(minFacts)}.`,
      },
  ].filter((failure) => failure !== false);
}

/** `known` are failures that the run does not show. Of two with one code, the run's own is told. */
export function judge(
  run: Run,
  limits: VerdictLimits = {},
  misses = avoidableMissesOf(run),
  known: readonly Failure[] = [],
): Judgement {
  const breaks = breaksIn(misses);
  const refusals = refusalsOf(run);
  const failures = [
    ...known.filter(({ code }) => !refusals.some((each) => each.code === code)),
    ...refusals,
    ...(breaksTooMuch(run, misses) ? [{ code: "cache-breaks", message: describeBreaks(breaks, run) }] : []),
    ...lacksOf(run),
    ...overLimits(run, limits),
  ];
  return { passed: failures.length === 0, failures, breaks };
}
