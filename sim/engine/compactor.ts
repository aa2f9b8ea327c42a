import { Kind } from "../conversation/conversation.ts";
import type { Preparation, Quote, Reach, Reason } from "../policy/interfaces.ts";
import { compactedContext } from "./compacted-context.ts";
import type { Summary } from "./context.ts";
import { askHook, hookSummary, type Occasion } from "./hook.ts";
import type { Live } from "./live.ts";
import { ESTIMATE, type Measure, TOKENS } from "./measures.ts";
import { prepare } from "./preparation.ts";
import type { Compaction, SkipCause } from "./run.ts";
import type { RunState } from "./state.ts";
import { billCalls, type Overflow, planSummary, priceCalls, summaryModel } from "./summary-calls.ts";

interface Attempt extends Occasion {
  why: string;
  promptBefore: number;
}

interface Plan {
  preparation: Preparation;
  retained: number[];
  reachedAt: number | null;
}

interface Written {
  summary: Summary | null;
  reach: Reach | null;
  fromHook: boolean;
}

const INSERTED: Measure = (_chars, _tokens, session, position) => (session.messageAt(position) === null ? 1 : 0);

function conversationMessages(live: Live, from: number, to: number): number {
  return to - from - (live.session.inserted > 0 ? live.sum(INSERTED, from, to) : 0);
}

/** Carries out one compaction: the cut, the hook, the summary and the guards. */
export class Compactor {
  constructor(private readonly state: RunState) {}

  /** Returns whether the context was compacted. */
  compact(reason: Reason, why = "", instructions: string | null = null): boolean {
    const { state } = this;
    const { policy } = state;
    const attempt = this.begin(reason, why, instructions);
    if (state.session.endsWithCompaction) return this.skip(attempt, "nothing-to-cut");
    this.trimOldResults();

    let plan = this.findCut(reason, attempt.tokensBefore);
    if (typeof plan === "string" && reason === "overflow" && policy.guard.fallback === "summarize-all") {
      plan = this.planAt(0, state.live.count, null);
    }
    if (typeof plan === "string") return this.skip(attempt, plan);

    let written: Written | undefined;
    const answer = policy.beforeCompact && askHook(state, policy.beforeCompact, plan.preparation, attempt);
    if (answer && "cancel" in answer) return this.skip(attempt, "cancelled");
    if (answer?.keepFrom !== undefined && answer.keepFrom !== plan.preparation.cut) {
      plan = this.planAt(plan.preparation.from, answer.keepFrom, null);
      if (typeof plan === "string") return this.skip(attempt, plan);
    }
    if (answer?.summary !== undefined)
      written = { summary: hookSummary(state, answer.summary), reach: null, fromHook: true };

    const outcome = written ?? this.summarize(plan.preparation, attempt);
    if ("limit" in outcome) return this.skip(attempt, "summary-overflow", outcome);
    const next = state.view(
      compactedContext(plan.preparation, plan.retained, outcome.summary, state, reason !== "manual"),
    );
    if (policy.guard.rejectGrowth && next.promptEstimate > attempt.tokensBefore)
      return this.skip(attempt, "would-grow");
    this.commit(attempt, plan, outcome, next);
    return true;
  }

  /** Records that the agent refused to compact yet again. */
  giveUp(why: string): void {
    this.skip(this.begin("threshold", why, null), "gave-up");
  }

  quote(tokens: number): Quote | null {
    const { state } = this;
    const plan = this.findCut("threshold", tokens);
    if (typeof plan === "string") return null;
    const planned = planSummary(state, plan.preparation);
    if (planned && "limit" in planned) return null;
    const summary = planned && this.summaryOf(planned.tokens, planned.fileListChars);
    const after = state.view(compactedContext(plan.preparation, plan.retained, summary, state, true)).promptTokens;
    if (after >= state.promptTokens) return null;

    const { model, prices } = state.provider;
    const calls = priceCalls(state, planned?.calls ?? [], summaryModel(state));
    const rewritten = after - state.system.tokens;
    const freed = state.promptTokens - after;
    const cached = model.cache !== "none";
    if (model.prefillRate > 0) {
      const tokensRead = calls.reduce((total, call) => total + call.input, cached ? rewritten : 0);
      return { cost: tokensRead / model.prefillRate, savingPerRequest: cached ? 0 : freed / model.prefillRate };
    }
    const { input, cacheRead, cacheWrite } = prices.at(state.promptTokens);
    const cost = calls.reduce((total, call) => total + call.cost, cached ? rewritten * (cacheWrite - cacheRead) : 0);
    return { cost, savingPerRequest: freed * (cached ? cacheRead : input) };
  }

  private begin(reason: Reason, why: string, instructions: string | null): Attempt {
    const { state } = this;
    return {
      reason,
      why,
      instructions,
      tokensBefore: state.policy.meter.read(state),
      promptBefore: state.promptTokens,
      calls: [],
    };
  }

  private trimOldResults(): void {
    const { live, policy } = this.state;
    const boundary = policy.cap.trimBefore(live);
    if (boundary === 0 || live.position(boundary) <= live.context.trimmedBefore) return;
    this.state.setContext(this.state.view({ ...live.context, trimmedBefore: live.position(boundary) }), "pruning");
  }

  private findCut(reason: Reason, tokens: number): Plan | SkipCause {
    const { live, policy, provider, midSpan } = this.state;
    if (live.count === 0) return "nothing-to-cut";
    const head = policy.retain.head(live);
    const { keepFrom, reachedAt } = policy.cut.find({
      live,
      reason,
      window: provider.model.window,
      tokens,
      head,
      midSpan,
    });
    const plan = this.planAt(head, keepFrom, reachedAt ?? null);
    return typeof plan !== "string" && keepFrom - head < policy.guard.minimumProgress * live.count
      ? "too-little"
      : plan;
  }

  private planAt(head: number, cut: number, reachedAt: number | null): Plan | SkipCause {
    const { live, policy, midSpan } = this.state;
    const preparation = prepare(live, head, cut, midSpan);
    const retained = policy.retain.pick(live, head, cut);
    return cut - head > retained.length ? { preparation, retained, reachedAt } : "nothing-to-cut";
  }

  private summarize(preparation: Preparation, attempt: Attempt): Written | Overflow {
    const planned = planSummary(this.state, preparation);
    if (!planned) return { summary: null, reach: null, fromHook: false };
    if ("limit" in planned) return planned;
    for (const call of billCalls(this.state, planned.calls, summaryModel(this.state))) attempt.calls.push(call);
    return { summary: this.summaryOf(planned.tokens, planned.fileListChars), reach: planned.reach, fromHook: false };
  }

  private summaryOf(tokens: number, fileListChars: number): Summary {
    const generation = (this.state.live.context.summary?.generation ?? 0) + 1;
    return { tokens, chars: 4 * tokens, generation, fileListChars, text: null };
  }

  private commit(attempt: Attempt, { preparation, reachedAt }: Plan, written: Written, next: Live): void {
    const { state } = this;
    const { session, totals, provider } = state;
    const { live, from, turnStart, cut } = preparation;
    let kept = cut;
    while (kept < live.count && session.messageAt(live.position(kept)) === null) kept++;
    state.setContext(next, "compaction");
    const compaction: Compaction = {
      type: "compaction",
      time: state.time,
      at: state.at,
      stored: session.length,
      context: next.context,
      model: provider.model,
      threshold: state.threshold,
      reason: attempt.reason,
      why: attempt.why,
      afterRequests: totals.requests,
      tokensBefore: attempt.tokensBefore,
      promptBefore: attempt.promptBefore,
      calls: attempt.calls,
      before: live.context,
      headEnd: live.position(from),
      turnStartAt: turnStart === null ? null : live.position(turnStart),
      cutAt: live.position(cut),
      reachedAt: reachedAt === null ? null : live.position(reachedAt),
      rule: state.steps ? (state.policy.cut.rule?.(provider.model.window) ?? "") : "",
      firstKept: kept < live.count ? session.messageAt(live.position(kept)) : null,
      isSplitTurn: turnStart !== null,
      midSpan: kept < live.count ? live.kind(kept) >= Kind.Answer : state.midSpan,
      summarized: conversationMessages(live, from, turnStart ?? cut),
      turnPrefix: conversationMessages(live, turnStart ?? cut, cut),
      keptEstimate: live.sum(ESTIMATE, cut),
      keptTokens: live.sum(TOKENS, cut),
      promptAfter: state.promptTokens,
      fromHook: written.fromHook,
      summaryChars: written.summary?.chars ?? 0,
      reach: written.reach,
      instructions: attempt.instructions,
    };
    session.mark(compaction);
    state.compactions.push(compaction);
    state.steps?.push(compaction);
    totals.compactions++;
    if (compaction.isSplitTurn) totals.splitTurns++;
    if (compaction.midSpan) totals.midSpanCuts++;
  }

  private skip(attempt: Attempt, cause: SkipCause, overflow: Overflow | null = null): false {
    const { state } = this;
    const { reason, why, tokensBefore, promptBefore, calls } = attempt;
    state.totals.skipped++;
    const afterRequests = state.totals.requests;
    state.steps?.push({
      type: "skip",
      ...state.moment(),
      reason,
      why,
      afterRequests,
      tokensBefore,
      promptBefore,
      calls,
      cause,
      overflow,
    });
    return false;
  }
}
