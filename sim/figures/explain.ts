import { isResult } from "../conversation/conversation.ts";
import { inputLimit, type MissCause } from "../engine/provider/provider.ts";
import type { Compaction, EventStep, Request, Skip, Step } from "../engine/steps.ts";
import { formatCount, formatDollars, formatDuration, plural } from "../format.ts";
import type { Run } from "../policy/run.ts";
import { lastWhere } from "../search.ts";

export const MISS_LABELS: Record<MissCause, string> = {
  first: "first request",
  compaction: "compaction",
  pruning: "pruning",
  branch: "branch",
  fork: "sub-agent",
  expiry: "expiry",
  reset: "reset",
  model: "model switch",
  thinking: "thinking change",
  tools: "change of tools",
  system: "change of system prompt",
  minimum: "below the minimum",
  lookback: "beyond the lookback",
  unmarked: "no breakpoint",
  "no-cache": "no cache",
};

const MISS_CLAUSES: Record<MissCause, string> = {
  first: "Nothing is cached yet",
  compaction: "The compaction changed the start of the prompt",
  pruning: "Changing an old message changed the prompt from there on",
  branch: "Going back changed the prompt",
  fork: "A sub-agent starts with a context of its own",
  expiry: "The cache expired during the wait",
  reset: "The cache was reset",
  model: "This model has not seen the prompt",
  thinking: "Changing the thinking level spoiled the cached messages",
  tools: "The list of tools changed, and it comes first in the prompt",
  system: "The system prompt changed",
  minimum: "The prefix is below the smallest that the provider caches",
  lookback: "The last cache entry is too far back to be found",
  unmarked: "No cache breakpoint covers this part",
  "no-cache": "This provider has no cache",
};

const INSERTED = {
  reread: "The agent lacks something that it needs and asks to read it again, which sends",
  warming: "To keep the cache warm, the agent resends",
  continue: "The agent tells the model to continue, which sends",
  delegate: "To pass the sub-agent's answer on, the agent sends",
};

/** One step in plain words, with its own numbers. */
export function explainStep(run: Run, step: Step): string {
  if (step.type === "request") return editBefore(run, step) + explainRequest(step);
  if (step.type === "event") return explainEvent(step);
  return step.type === "skip" ? explainSkip(run, step) : explainCompaction(run, step);
}

/** What the policy said of an edit that has no step of its own, at the first request to send its result. */
function editBefore({ steps }: Run, request: Request): string {
  if (request.context.why === "") return "";
  const index = steps.lastIndexOf(
    request,
    lastWhere(0, steps.length - 1, (each) => steps[each].at <= request.at),
  );
  return steps[index - 1]?.context === request.context ? "" : `${request.context.why} `;
}

function explainRequest(request: Request): string {
  const { promptTokens, meterTokens, threshold, cacheRead, cacheWrite, input, miss, model } = request;
  const size = plural(promptTokens, "token");
  if (request.rejection) {
    const why = {
      overflow: `${size} is over its limit of ${formatCount(inputLimit(model))}`,
      "orphaned-tool-result": "it holds a tool result whose call was cut away",
      "unanswered-tool-call": "it holds a tool call whose result was cut away",
    }[request.rejection];
    return `The provider rejects the request: ${why}.${request.failedTurn ? " The rest of this turn never happens." : ""}`;
  }
  const under = meterTokens !== null && threshold !== null && request.kind === null;
  // A meter that goes by the provider's last report has not yet heard of what was pruned since.
  const stale = under && miss === "pruning" && meterTokens > promptTokens ? " as if nothing had been pruned" : "";
  const check = under
    ? `The agent counts ${formatCount(meterTokens)}${stale}, within its threshold of ${formatCount(threshold)}. `
    : "";
  const sends = request.kind ? INSERTED[request.kind] : `${under ? "It" : "The agent"} sends`;
  const parts = [
    `${formatCount(cacheRead)} read from the cache`,
    ...(cacheWrite > 0 ? [`${formatCount(cacheWrite)} written to it`] : []),
    ...(input > 0 ? [`${formatCount(input)} uncached`] : []),
  ];
  const price =
    model.prefillRate > 0
      ? `${((input + cacheWrite) / model.prefillRate).toFixed(1)} s of prefill`
      : formatDollars(request.cost);
  return `${check}${sends} ${size}: ${parts.join(", ")} (${price}).${miss ? ` ${MISS_CLAUSES[miss]}.` : ""}`;
}

function occasionOf(step: Compaction | Skip): string {
  if (step.reason === "manual") return "The user types /compact";
  return step.reason === "overflow" ? "The request was too long" : step.why || "The trigger fires";
}

/** Which way a cut moved because its walk ended on a tool result; `null` if it did not. */
export function wayOffResult({ ledger }: Run, { reachedAt, firstKeptAt, stored }: Compaction): string | null {
  if (reachedAt === null || reachedAt === firstKeptAt || reachedAt >= stored) return null;
  return isResult(ledger.session.kind[reachedAt]) ? (firstKeptAt > reachedAt ? "forward" : "back") : null;
}

function explainCompaction(run: Run, compaction: Compaction): string {
  const { rule, summarized, turnPrefix, summary, fromHook } = compaction;
  const way = wayOffResult(run, compaction);
  const moved = way ? `; that lands on a tool result, so the cut moves ${way}` : "";
  const ruleSentence = rule === "" ? "" : ` Its rule: ${rule}${moved}.`;
  const old = summarized + turnPrefix;
  const one = old === 1;
  const fate = summary
    ? `${one ? "becomes" : "become"} ${fromHook ? "the extension's" : "a"} summary of ${plural(summary.tokens, "token")}`
    : `${one ? "is" : "are"} dropped`;
  const split = compaction.midTurn ? ", splitting a turn" : "";
  const sizes = `The prompt goes from ${formatCount(compaction.promptBefore)} to ${plural(compaction.promptAfter, "token")}.`;
  const opening = run.recorded
    ? "The log has a compaction here"
    : `${occasionOf(compaction)}, so ${run.setup.policy.title} compacts`;
  return `${opening}.${ruleSentence} ${plural(old, "message")} ${fate}${split}. ${sizes} ${compaction.context.why}`.trimEnd();
}

function explainSkip(run: Run, skip: Skip): string {
  if (skip.cause === "forked") return skip.context.why || "Work goes on in a context of its own.";
  if (skip.cause === "deferred")
    return `${occasionOf(skip)}, so a summary is started in the background while work goes on.`;
  const outcomes: Record<typeof skip.cause, string> = {
    "nothing-to-cut": "the cut would keep every message",
    cancelled: "the extension cancels",
    ignored: "a trimmer is never told of that",
    "summary-overflow": `the summary call would itself be ${plural(skip.overflow?.tokens ?? 0, "token")}, over the limit of ${formatCount(skip.overflow?.limit ?? 0)}`,
    "too-little": "the cut would remove too little",
    "would-grow": "the summary would leave the context larger",
    "gave-up": `the context refills at once every time, and ${run.setup.policy.title} ends the turn`,
  };
  return `${occasionOf(skip)}, but ${outcomes[skip.cause]}, so nothing is compacted.`;
}

function explainEvent({ event, model }: EventStep): string {
  if (event.type === "branch")
    return `The session goes back to message ${formatCount(event.to)}, and sends what it would have sent then.`;
  if (event.type === "model")
    return `The model becomes ${model.name}, with a window of ${plural(model.window, "token")} and an empty cache.`;
  if (event.type === "pause")
    return `The user steps away for ${formatDuration(event.seconds)}. Nothing is asked of the model, and the cache ages.`;
  return "The cache is reset, as when the agent restarts or a setting changes.";
}
