import { Kind } from "../conversation/conversation.ts";
import { bills, isPriced } from "../engine/provider/model.ts";
import type { Totals } from "../engine/totals.ts";
import {
  formatCount,
  formatDollars,
  formatDuration,
  formatList,
  formatPercent,
  formatTimes,
  plural,
} from "../format.ts";
import type { Run, Setup } from "../policy/run.ts";

/** The share of prompt tokens that were read from the cache. */
export function cachedShare({
  input,
  cacheRead,
  cacheWrite,
}: Pick<Totals, "input" | "cacheRead" | "cacheWrite">): number {
  return cacheRead === 0 ? 0 : cacheRead / (input + cacheRead + cacheWrite);
}

/**
 * A local model's price is time spent reading prompts, unless the session switches to a model that bills. Where there
 * is no price, or no bill, tokens sent stand for one. Every policy on a session has the same unit.
 */
export function unitOf({ setup }: Run): "dollars" | "seconds" | "tokens" {
  const { model, conversation } = setup;
  if (model.prefillRate > 0) return switchesToBilled(setup) ? "dollars" : "seconds";
  const { recording } = conversation;
  return !isPriced(model) || (recording?.isUnpriced && recording.model === model.name) ? "tokens" : "dollars";
}

function switchesToBilled({ conversation, events, findModel }: Setup): boolean {
  const lastAnswer = conversation.kind.lastIndexOf(Kind.Answer, conversation.length - 1);
  return [...conversation.events, ...events].some(
    (event) => event.type === "model" && event.after < lastAnswer && bills(findModel(event.model)),
  );
}

export function priceOf(run: Run): number {
  const { cost, prefillSeconds, input, cacheRead, cacheWrite } = run.totals;
  return { dollars: cost, seconds: prefillSeconds, tokens: input + cacheRead + cacheWrite }[unitOf(run)];
}

const FORMATS = { dollars: formatDollars, seconds: formatDuration, tokens: (count: number) => plural(count, "token") };

/** How to write an amount in a run's unit. */
export const costFormat = (run: Run): ((amount: number) => string) => FORMATS[unitOf(run)];

/** A run's price in its unit, and then what another model took in another, such as a hosted summarizer's dollars. */
export function formatPrice(run: Run): string {
  const { cost, prefillSeconds } = run.totals;
  const unit = unitOf(run);
  const prefill = `${formatDuration(prefillSeconds)} of prefill`;
  return formatList([
    unit === "seconds" ? prefill : costFormat(run)(priceOf(run)),
    ...(unit !== "dollars" && cost > 0 && !isPriced(run.setup.model) ? [formatDollars(cost)] : []),
    ...(unit !== "seconds" && prefillSeconds > 0 ? [prefill] : []),
  ]);
}

const FORM_CLAUSES: Record<string, string> = {
  masked: "masks old results",
  offloaded: "moves results to a store",
  rewritten: "rewrites messages",
  "without thinking": "leaves old thinking out",
};

/** What a run does to its messages besides compacting, each as a clause. */
export const formClausesOf = (run: Run): string[] =>
  Object.keys(FORM_CLAUSES).flatMap((name) => (run.ledger.session.forms.has(name) ? FORM_CLAUSES[name] : []));

const PRICE_CLAUSES = { dollars: "the session's bill is", seconds: "the session takes", tokens: "the session sends" };

function splitClause({ compactions, midSpanCuts }: Totals): string {
  if (compactions === 1) return midSpanCuts === 1 ? "the cut splits a turn" : "the cut splits no turn";
  if (midSpanCuts === 0) return "no cut splits a turn";
  if (midSpanCuts === compactions) return "every cut splits a turn";
  return `${formatCount(midSpanCuts)} of the cuts ${midSpanCuts === 1 ? "splits" : "split"} a turn`;
}

/** What happened, in a sentence or two. */
export function headlineOf(run: Run): string {
  const { totals, setup } = run;
  const { compactions, failedSpans, requests } = totals;
  if (run.error !== null) {
    return `${setup.policy.title} stops with an error after ${plural(requests, "request")}. What is shown ends there.`;
  }
  const [form] = formClausesOf(run);
  const masks = form ? ` and ${form}` : "";
  const acts =
    compactions === 0
      ? `never compacts in ${plural(requests, "request")}${masks && `,${masks}`}`
      : `compacts ${formatTimes(compactions)}${masks}, and ${splitClause(totals)}`;
  const failures = failedSpans === 0 ? "" : ` ${plural(failedSpans, "turn")} ${failedSpans === 1 ? "fails" : "fail"}.`;
  const cached = `${formatPercent(cachedShare(totals))} of its input comes from the cache`;
  return `${setup.policy.title} ${acts}.${failures} ${cached}; ${PRICE_CLAUSES[unitOf(run)]} ${formatPrice(run)}.`;
}
