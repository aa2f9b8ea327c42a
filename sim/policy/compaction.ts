// One compaction, as Pi makes it. Read from the top: find the cut, ask the extension, summarize what is before the cut,
// and lay it out. A user's block may answer with a promise, so each function hands on to the next through `andThen`.

import { isInsideTurn, turnStartBefore } from "../engine/changes.ts";
import type { Note } from "../engine/context.ts";
import { Source } from "../engine/context.ts";
import type { Live } from "../engine/live.ts";
import { estimateOf } from "../engine/measures.ts";
import type {
  Edit,
  Editing,
  Edits,
  MaybeAsync,
  Occasion,
  Overflow,
  Reason,
  Replace,
  SkipCause,
  Surroundings,
  View,
} from "../engine/policy.ts";
import { andThen, awaited, isPromise, PolicyError } from "../engine/policy.ts";
import type { Model } from "../engine/provider/model.ts";
import { inputLimit } from "../engine/provider/provider.ts";
import type { Mark, Session } from "../engine/session.ts";
import { lastWhere } from "../search.ts";
import type { Guard } from "./guard.ts";
import { Extension } from "./hook.ts";
import type { Layout } from "./layout.ts";
import { layOut } from "./layout.ts";
import type {
  BeforeCompact,
  BeforeCompactResult,
  Cut,
  CutPoint,
  Draft,
  Mask,
  Meter,
  Preparation,
  ResultCap,
  Retainer,
  Summarizer,
  Summary,
  SummaryPlan,
  Trigger,
} from "./parts.ts";
import { summaryIn } from "./parts.ts";
import { fitSummary } from "./summarizers/length.ts";
import type { Timing } from "./timing.ts";

/** The blocks of a composed policy. */
export interface Blocks {
  trigger: Trigger;
  timing: Timing;
  meter: Meter;
  cut: Cut;
  retain: Retainer;
  summarizer: Summarizer;
  cap: ResultCap;
  mask: Mask | null;
  layout: Layout;
  guard: Guard;
  beforeCompact?: BeforeCompact;
  /** What a model writes when `beforeCompact` calls one. */
  answerTokens: number;
}

/** A cut that frees something. */
export interface Plan extends Preparation, CutPoint {
  /** Old messages that stay although they are before the cut. */
  retained: number[];
}

/** The blocks, and what they are told of the run. */
export interface Compactor extends Surroundings {
  blocks: Blocks;
}

/** What an attempt to compact comes to. */
export interface Outcome {
  edits: Edits;
  compacted: boolean;
}

/** An attempt under way, with the calls that it has made so far. */
interface Attempt {
  compactor: Compactor;
  view: View;
  occasion: Occasion;
  edits: Edit[];
}

export function occasionOf(
  { blocks }: Compactor,
  view: View,
  reason: Reason,
  why = "",
  instructions: string | null = null,
): Occasion {
  return { reason, why, tokensBefore: blocks.meter.read(view), promptBefore: view.promptTokens, instructions };
}

/** Pi's `prepareCompaction`. */
export function compact(compactor: Compactor, view: View, occasion: Occasion): MaybeAsync<Outcome> {
  const attempt: Attempt = { compactor, view, occasion, edits: [] };
  if (endsWithCompaction(view.live.session)) return skip(attempt, "nothing-to-cut");
  return andThen(findCut(compactor, view, occasion.reason, occasion.tokensBefore), (found) => {
    const takesAll = occasion.reason === "overflow" && compactor.blocks.guard.fallback === "summarize-all";
    const plan = typeof found === "string" && takesAll ? planAt(compactor, view, 0, view.live.count) : found;
    if (typeof plan === "string") return skip(attempt, plan);
    const { beforeCompact } = compactor.blocks;
    return beforeCompact ? askExtension(attempt, plan, beforeCompact) : summarize(attempt, plan);
  });
}

/** Pi's `findCutPoint`. The walk back itself is the cut's: Pi's is in cuts/recent-tokens.ts. */
export function findCut(
  compactor: Compactor,
  view: View,
  reason: Reason,
  tokens: number,
): MaybeAsync<Plan | SkipCause> {
  const { live, window, midTurn } = view;
  const { retain, cut, guard } = compactor.blocks;
  if (live.count === 0) return "nothing-to-cut";
  const head = retain.head(live);
  const excess = reason === "overflow" ? Math.max(0, view.promptTokens - inputLimit(view.model)) : 0;
  return andThen(cut.find({ live, reason, window, tokens, head, midTurn, excess }), (point) => {
    const plan = planAt(compactor, view, head, point.firstKept, point);
    return typeof plan !== "string" && plan.firstKept - head < guard.minimumProgress * live.count ? "too-little" : plan;
  });
}

/** What a cut before the message `firstKept` would take away and leave. */
export function planAt(
  { blocks }: Compactor,
  { live, midTurn }: Pick<View, "live" | "midTurn">,
  from: number,
  firstKept: number,
  found?: CutPoint,
): Plan | SkipCause {
  const turnStart = splitTurnStart(live, from, firstKept, midTurn);
  const retained = blocks.retain.pick(live, from, firstKept);
  const rewrites = blocks.guard.rewritesSummary && summaryIn(live.context) !== null;
  if (firstKept - from <= retained.length && !rewrites) return "nothing-to-cut";
  return { live, from, turnStart, firstKept, retained, reachedAt: found?.reachedAt, repeats: found?.repeats };
}

/** Checks a cut, and gives the start of the turn that it splits by Pi's rule; `null` if it splits none. */
export function splitTurnStart(live: Live, head: number, firstKept: number, midTurn: boolean): number | null {
  if (!Number.isInteger(firstKept) || firstKept < 0 || firstKept > live.count) {
    throw new PolicyError(`The cut is at ${String(firstKept)}, but it must be a whole number from 0 to ${live.count}.`);
  }
  // Pi takes a hidden attempt just before a user message for the first kept entry, and so sees a split there.
  const splits =
    isInsideTurn(live, firstKept, midTurn) ||
    (firstKept < live.count && followsHiddenAttempt(live.session, live.position(firstKept)));
  return splits ? turnStartBefore(live, head, firstKept) : null;
}

/** Pi's `session_before_compact`: the extension may cancel, move the cut, or write the summary. */
function askExtension(attempt: Attempt, first: Plan, beforeCompact: BeforeCompact): MaybeAsync<Outcome> {
  const { compactor, view, occasion, edits } = attempt;
  const extension = new Extension(
    compactor.blocks.answerTokens,
    compactor.summaryTokens,
    (name) => summaryModel(compactor, view, name),
    edits,
  );
  const goOn = (answer: BeforeCompactResult): MaybeAsync<Outcome> => {
    if (answer?.cancel) return skip(attempt, "cancelled");
    const firstKept = answer?.firstKept === undefined ? first.firstKept : answer.firstKept;
    const plan = firstKept === first.firstKept ? first : planAt(compactor, view, first.from, firstKept);
    if (typeof plan === "string") return skip(attempt, plan);
    if (answer?.summary === undefined) return summarize(attempt, plan);
    const draft = extension.draftOf(answer.summary, plan);
    return finish(attempt, plan, summaryOf(compactor, plan, draft, occasion.instructions), true);
  };
  return billingEvenIfItThrows(edits, () => andThen(beforeCompact(extension.eventFor(view, first, occasion)), goOn));
}

/** Pi's `compact`: one call for the history, and another for the start of a split turn. */
function summarize(attempt: Attempt, plan: Plan): MaybeAsync<Outcome> {
  const { compactor, view, occasion } = attempt;
  return andThen(planSummary(compactor, view, plan), (planned) => {
    if (planned === null) return finish(attempt, plan, null, false);
    if ("limit" in planned) return skip(attempt, "summary-overflow", planned);
    attempt.edits.push({ type: "call", calls: planned.calls, model: summaryModel(compactor, view) });
    return finish(attempt, plan, summaryOf(compactor, plan, planned, occasion.instructions), false);
  });
}

/** The calls that would write a summary, made to fit their model. `null` if the policy writes none. */
export function planSummary(
  compactor: Compactor,
  view: Pick<View, "model">,
  preparation: Preparation,
): MaybeAsync<SummaryPlan | Overflow | null> {
  const { summarizer, guard } = compactor.blocks;
  return andThen(summarizer.plan(preparation), (plan) => {
    const limit = inputLimit(summaryModel(compactor, view));
    return plan ? fitSummary(plan, preparation, compactor.summaryTokens, limit, guard.onSummaryOverflow) : null;
  });
}

/** For a strategy that has a summary written apart from the cut. `null` if none is. */
export function* written(compactor: Compactor, view: View, preparation: Preparation): Editing<Summary | null> {
  const planned = yield* awaited(planSummary(compactor, view, preparation));
  if (!planned || "limit" in planned) return null;
  yield { type: "call", calls: planned.calls, model: summaryModel(compactor, view) };
  return summaryOf(compactor, preparation, planned);
}

export function summaryModel(
  compactor: Compactor,
  { model }: Pick<View, "model">,
  name = compactor.blocks.summarizer.model,
): Model {
  return name === "" || name === model.name ? model : compactor.findModel(name);
}

export function summaryOf(
  { blocks }: Compactor,
  { live, from, firstKept }: Preparation,
  draft: Draft,
  instructions: string | null = null,
): Summary {
  const { tokens, chars = 4 * tokens, fileListChars = 0, text = null, reach } = draft;
  const { context, notes } = live;
  const written = tokens - estimateOf(fileListChars);
  const source =
    reach && new Source(notes, context, live.position(from), live.position(firstKept), reach, written, instructions);
  const generation = (summaryIn(context)?.generation ?? 0) + 1;
  return { kind: "summary", role: blocks.layout.role, tokens, chars, generation, fileListChars, text, source };
}

/** Pi's `appendCompaction`: from now on the summary is sent, and then the messages that were kept. */
function finish(attempt: Attempt, plan: Plan, summary: Summary | null, fromHook: boolean): Outcome {
  const { compactor, view, occasion, edits } = attempt;
  const edit = replacement(compactor, view, plan, summary ? [summary] : [], occasion, fromHook);
  if (compactor.blocks.guard.rejectGrowth && plan.live.with(edit.with).promptEstimate > occasion.tokensBefore)
    return skip(attempt, "would-grow");
  edits.push(edit);
  return { edits, compacted: true };
}

/** The edit that lays some summaries out in place of what a plan cuts away. */
export function replacement(
  { blocks, explains }: Compactor,
  view: View,
  plan: Plan,
  summaries: readonly Note[],
  occasion: Occasion,
  fromHook = false,
): Replace {
  const { from, turnStart, firstKept, reachedAt } = plan;
  const rule = explains ? blocks.cut.rule?.(view.window) : "";
  const segments = layOut(blocks.layout, plan, plan.retained, summaries, occasion.reason !== "manual");
  return { type: "replace", with: segments, occasion, cut: { from, turnStart, firstKept, reachedAt, rule, fromHook } };
}

function skip({ occasion, edits }: Attempt, cause: SkipCause, overflow?: Overflow): Outcome {
  edits.push({ type: "skip", occasion, cause, overflow });
  return { edits, compacted: false };
}

/** The calls that an extension has made are paid for before its error ends the run. */
function billingEvenIfItThrows(calls: readonly Edit[], work: () => MaybeAsync<Outcome>): MaybeAsync<Outcome> {
  const failing = (error: unknown): Outcome => {
    function* edits(): Edits {
      yield* calls;
      throw error;
    }
    return { edits: edits(), compacted: false };
  };
  try {
    const outcome = work();
    return isPromise(outcome) ? outcome.then(undefined, failing) : outcome;
  } catch (error) {
    return failing(error);
  }
}

/** A block's answer, for a caller that cannot wait. */
export function atOnce<Value>(value: MaybeAsync<Value>): Value {
  if (!isPromise(value)) return value;
  throw new PolicyError("A quote is needed at once, so the cut and the summarizer cannot be async with it.");
}

// Pi decides some things by the entries of its session file, rejected attempts among them.

/** The last entry that is not a message, among those stored directly before a position. */
function markBefore({ marks }: Session, position: number): Mark | null {
  let index = marks.length - 1;
  if (index >= 0 && marks[index].stored > position)
    index = lastWhere(0, index, (each) => marks[each].stored <= position);
  return index >= 0 && marks[index].stored === position ? marks[index] : null;
}

/** Pi does not compact twice with nothing stored between. */
export function endsWithCompaction(session: Session): boolean {
  return markBefore(session, session.length)?.type === "compaction";
}

function followsHiddenAttempt(session: Session, position: number): boolean {
  return markBefore(session, position)?.type === "hidden-attempt";
}

/** Pi hides a rejected attempt that it may retry. The last one stays, as an empty answer. */
export const storeAttempt = (wasLastRetry: boolean): Edit => ({ type: "store-attempt", hidden: !wasLastRetry });
