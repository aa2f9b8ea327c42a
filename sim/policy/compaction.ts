import { isInsideTurn, turnStartBefore } from "../engine/changes.ts";
import type { Note } from "../engine/context.ts";
import { Source } from "../engine/context.ts";
import type { Live } from "../engine/live.ts";
import { estimateOf } from "../engine/measures.ts";
import type {
  Edit,
  Editing,
  Occasion,
  Overflow,
  Reason,
  Replace,
  SkipCause,
  Surroundings,
  View,
} from "../engine/policy.ts";
import { awaited, PolicyError } from "../engine/policy.ts";
import type { Model } from "../engine/provider/model.ts";
import { inputLimit } from "../engine/provider/provider.ts";
import type { Mark, Session } from "../engine/session.ts";
import { lastWhere } from "../search.ts";
import type { Guard } from "./guard.ts";
import type { Hook } from "./hook.ts";
import { askHook, suppliedSummary } from "./hook.ts";
import type { Layout } from "./layout.ts";
import { layOut } from "./layout.ts";
import type {
  BeforeCompact,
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

/** The blocks of a composed policy, made for one run. */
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

/** One compaction, as Pi makes it: find the cut, ask the extension, summarize what is before the cut, and lay it out. */
export class Compactor {
  private readonly hook: Hook | null;

  constructor(
    readonly blocks: Blocks,
    private readonly surroundings: Surroundings,
  ) {
    const { beforeCompact, answerTokens } = blocks;
    const findModel = (view: View, name?: string): Model => this.summaryModel(view, name);
    this.hook = beforeCompact
      ? { beforeCompact, answerTokens, findModel, summaryTokens: surroundings.summaryTokens }
      : null;
  }

  occasion(view: View, reason: Reason, why = "", instructions: string | null = null): Occasion {
    return { reason, why, tokensBefore: this.blocks.meter.read(view), promptBefore: view.promptTokens, instructions };
  }

  /** Returns whether the context was compacted. */
  *compact(view: View, occasion: Occasion): Editing<boolean> {
    const outcome = yield* this.attempt(view, occasion);
    if (typeof outcome === "string") yield { type: "skip", occasion, cause: outcome };
    else if ("limit" in outcome) yield { type: "skip", occasion, cause: "summary-overflow", overflow: outcome };
    else {
      yield outcome;
      return true;
    }
    return false;
  }

  private *attempt(view: View, occasion: Occasion): Editing<Replace | SkipCause | Overflow> {
    const { cap, guard } = this.blocks;
    if (endsWithCompaction(view.live.session)) return "nothing-to-cut";
    const trimmed = cap.trimmed(view.live);
    if (trimmed) yield { type: "replace", with: trimmed };

    let plan = yield* this.findCut(view, occasion.reason, occasion.tokensBefore);
    if (typeof plan === "string" && occasion.reason === "overflow" && guard.fallback === "summarize-all") {
      plan = this.planAt(view, 0, view.live.count);
    }
    if (typeof plan === "string") return plan;

    const { hook } = this;
    const answer = hook ? yield* askHook(hook, view, plan, occasion) : undefined;
    if (answer && "cancel" in answer) return "cancelled";
    if (answer?.firstKept !== undefined && answer.firstKept !== plan.firstKept) {
      plan = this.planAt(view, plan.from, answer.firstKept);
      if (typeof plan === "string") return plan;
    }

    const supplied =
      hook && answer?.summary !== undefined ? suppliedSummary(hook, answer.summary, plan, answer.shownTokens) : null;
    const summary = supplied
      ? this.summaryOf(plan, supplied, occasion.instructions)
      : yield* this.write(view, plan, occasion.instructions);
    if (summary && "limit" in summary) return summary;

    const edit = this.replacement(view, plan, summary ? [summary] : [], occasion, !!supplied);
    const grows = guard.rejectGrowth && plan.live.with(edit.with).promptEstimate > occasion.tokensBefore;
    return grows ? "would-grow" : edit;
  }

  /** The edit that lays some summaries out in place of what a plan cuts away. */
  replacement(view: View, plan: Plan, summaries: readonly Note[], occasion: Occasion, fromHook = false): Replace {
    const { cut, layout } = this.blocks;
    const { from, turnStart, firstKept, reachedAt } = plan;
    const rule = this.surroundings.explains ? cut.rule?.(view.window) : "";
    const segments = layOut(layout, plan, plan.retained, summaries, occasion.reason !== "manual");
    return {
      type: "replace",
      with: segments,
      occasion,
      cut: { from, turnStart, firstKept, reachedAt, rule, fromHook },
    };
  }

  *findCut(view: View, reason: Reason, tokens: number): Editing<Plan | SkipCause> {
    const { live, window, midTurn } = view;
    const { retain, cut, guard } = this.blocks;
    if (live.count === 0) return "nothing-to-cut";
    const head = retain.head(live);
    const excess = reason === "overflow" ? Math.max(0, view.promptTokens - inputLimit(view.model)) : 0;
    const point = yield* awaited(cut.find({ live, reason, window, tokens, head, midTurn, excess }));
    const plan = this.planAt(view, head, point.firstKept, point.reachedAt);
    if (typeof plan === "string") return plan;
    plan.repeats = point.repeats;
    return point.firstKept - head < guard.minimumProgress * live.count ? "too-little" : plan;
  }

  planAt(
    { live, midTurn }: Pick<View, "live" | "midTurn">,
    from: number,
    firstKept: number,
    reachedAt?: number,
  ): Plan | SkipCause {
    const { turnStart } = prepare(live, from, firstKept, midTurn);
    const retained = this.blocks.retain.pick(live, from, firstKept);
    const rewrites = this.blocks.guard.rewritesSummary && summaryIn(live.context) !== null;
    return firstKept - from > retained.length || rewrites
      ? { live, from, turnStart, firstKept, retained, reachedAt }
      : "nothing-to-cut";
  }

  *planSummary(view: Pick<View, "model">, preparation: Preparation): Editing<SummaryPlan | Overflow | null> {
    const { summarizer, guard } = this.blocks;
    const plan = yield* awaited(summarizer.plan(preparation));
    const limit = inputLimit(this.summaryModel(view));
    return plan ? fitSummary(plan, preparation, this.surroundings.summaryTokens, limit, guard.onSummaryOverflow) : null;
  }

  summaryModel({ model }: Pick<View, "model">, name = this.blocks.summarizer.model): Model {
    return name === "" || name === model.name ? model : this.surroundings.findModel(name);
  }

  /** Has the summarizer write its summary. `null` if it writes none. */
  *write(view: View, preparation: Preparation, instructions: string | null = null): Editing<Summary | Overflow | null> {
    const plan = yield* this.planSummary(view, preparation);
    if (!plan || "limit" in plan) return plan;
    yield { type: "call", calls: plan.calls, model: this.summaryModel(view) };
    return this.summaryOf(preparation, plan, instructions);
  }

  summaryOf({ live, from, firstKept }: Preparation, draft: Draft, instructions: string | null = null): Summary {
    const { tokens, chars = 4 * tokens, fileListChars = 0, text = null, reach } = draft;
    const { context, notes } = live;
    const written = tokens - estimateOf(fileListChars);
    const source =
      reach && new Source(notes, context, live.position(from), live.position(firstKept), reach, written, instructions);
    const generation = (summaryIn(context)?.generation ?? 0) + 1;
    return { kind: "summary", role: this.blocks.layout.role, tokens, chars, generation, fileListChars, text, source };
  }
}

/** The result of a part that makes no edits, for a caller that cannot wait. */
export function atOnce<Result>(part: Editing<Result>): Result {
  const { done, value } = part.next();
  if (!done) throw new PolicyError("A quote is needed at once, so the cut and the summarizer cannot be async with it.");
  return value;
}

// Pi decides some things by the entries of its session file, rejected attempts among them.

/** The last entry that is not a message, among those stored directly before a position. */
function markBefore({ marks }: Session, position: number): Mark | null {
  const mark = marks.at(lastWhere(0, marks.length - 1, (index) => marks[index].stored <= position));
  return mark?.stored === position ? mark : null;
}

/** Pi does not compact twice with nothing stored between. */
export function endsWithCompaction(session: Session): boolean {
  return markBefore(session, session.length)?.type === "compaction";
}

export function followsHiddenAttempt(session: Session, position: number): boolean {
  return markBefore(session, position)?.type === "hidden-attempt";
}

/** Pi hides a rejected attempt that it may retry. The last one stays, as an empty answer. */
export const storeAttempt = (wasLastRetry: boolean): Edit => ({ type: "store-attempt", hidden: !wasLastRetry });

/** Checks a cut and works out whether it splits a turn, by Pi's rule. */
export function prepare(live: Live, head: number, firstKept: number, midTurn: boolean): Preparation {
  if (!Number.isInteger(firstKept) || firstKept < 0 || firstKept > live.count) {
    throw new PolicyError(`The cut is at ${String(firstKept)}, but it must be a whole number from 0 to ${live.count}.`);
  }
  // Pi takes a hidden attempt just before a user message for the first kept entry, and so sees a split there.
  const splits =
    isInsideTurn(live, firstKept, midTurn) ||
    (firstKept < live.count && followsHiddenAttempt(live.session, live.position(firstKept)));
  return { live, from: head, turnStart: splits ? turnStartBefore(live, head, firstKept) : null, firstKept };
}
