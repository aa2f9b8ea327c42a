import { isUser } from "../../conversation/conversation.ts";
import { inputLimit } from "../../engine/provider/provider.ts";
import type { Request } from "../../engine/steps.ts";
import { formatCount, formatPercent, plural } from "../../format.ts";
import { liveAt, type Run } from "../../policy/run.ts";
import { type Diagnosis, isReplaced, type Warning } from "./warning.ts";

type Cause = { because: string; code?: string } & Pick<Warning, "advice" | "fix">;

/** A request that the provider refused as too long, or that it took although it was over the agent's own window. */
export const overflow: Diagnosis = (run) => {
  const tooLong = run.requests.filter(
    (request) => request.rejection === "overflow" || request.promptTokens > request.model.window,
  );
  if (tooLong.length === 0) return null;
  const rejected = tooLong.filter((request) => !request.accepted);
  const first = rejected.find((request) => request.failedTurn) ?? rejected[0] ?? tooLong[0];
  const { because, code = "overflow-before-trigger", ...remedy } = causeOf(run, first);
  const what =
    rejected.length > 0
      ? `${plural(rejected.length, "request")} ${rejected.length === 1 ? "is" : "are"} rejected as too long, ${rejected.length === 1 ? "" : "one "}at ${plural(first.promptTokens, "token")}`
      : `The prompt reaches ${formatPercent(run.totals.peakPromptTokens / first.model.window)} of the agent's window`;
  return { code, message: `${what}: ${because}.`, ...remedy };
};

const OCCASIONS = { overflow: "a rejection", manual: "/compact", threshold: "its strategy" };

function causeOf(run: Run, request: Request): Cause {
  const { timing, trigger, meter, agent } = run.setup.policy;
  const { model, threshold } = request;
  const limit = inputLimit(model);
  const live = liveAt(run, request);
  let largest = 0;
  for (let index = 1; index < live.count; index++) if (live.tokens(index) > live.tokens(largest)) largest = index;

  if (live.count > 0 && live.system.tokens + live.tokens(largest) > limit) {
    const because = `one message of ${plural(live.tokens(largest), "token")} does not fit beside the system prompt, whatever is summarized`;
    const code = "oversized-message";
    if (!live.isResult(largest))
      return { code, because, advice: "Put it in a file that the agent can read in parts.", fix: null };
    return {
      code,
      because,
      advice: "Cut long results as they arrive.",
      fix: {
        "cap.type": "size",
        "cap.tools": "",
        "cap.recorded": true,
        "cap.size": Math.min(51_200, Math.ceil(limit / 2)),
      },
    };
  }
  if (isReplaced(run))
    return { because: "the policy lets the prompt grow past the limit", advice: "Send less.", fix: null };
  const before = run.steps[run.steps.indexOf(request) - 1];
  if ((before?.type === "skip" || before?.type === "compaction") && request.stored - before.stored <= 1) {
    const code = "overflow-after-trigger";
    if (before.type === "skip" && before.cause === "cancelled") {
      const advice = 'Cancel only when event.reason is "manual".';
      return { code, because: "a compaction was due, but the extension cancelled it", advice, fix: null };
    }
    const because =
      before.type === "skip"
        ? "a compaction was due, but none could be made"
        : "even what the compaction kept does not fit";
    return {
      code,
      because,
      advice: "Keep less, cut inside turns, or cap long results.",
      fix: null,
    };
  }
  if (trigger.type === "never" && run.compactions.length > 0) {
    const causes = Object.entries(OCCASIONS).filter(([name]) => run.compactions.some(({ reason }) => reason === name));
    const because = `it has no threshold here, so only ${causes.map(([, words]) => words).join(" or ")} makes it compact`;
    if (agent.autoCompactWindow === undefined) return { because, advice: "Choose a trigger.", fix: null };
    const advice = `Set autoCompactWindow to ${formatCount(model.window)}.`;
    return { because, advice, fix: { "agent.autoCompactWindow": model.window } };
  }
  if (trigger.type === "never")
    return { because: "nothing ever compacts", advice: "Choose a trigger and a cut.", fix: null };
  if (threshold !== null && threshold > limit) {
    const counted = model.overflow === "input" ? "" : ", once the output asked for is counted";
    const reserve = model.window - limit + 16_384;
    const fix = trigger.reserve === undefined || reserve >= model.window ? null : { "trigger.reserve": reserve };
    const because = `the threshold of ${formatCount(threshold)} is above the provider's limit of ${formatCount(limit)}${counted}`;
    return { because, advice: fix ? `Raise reserveTokens to ${formatCount(reserve)}.` : "Compact earlier.", fix };
  }
  const afterUser = live.count > 0 && isUser(live.kind(live.count - 1));
  if (!timing.beforeRequest && afterUser) {
    const because = "the trigger is not checked after a user message, so a large paste is sent as it is";
    return { because, advice: "Check before each request, or reserve more.", fix: { "timing.beforeRequest": true } };
  }
  if (!timing.beforeRequest && !timing.afterStep) {
    const because = "the trigger is not checked while a turn is under way";
    return { because, advice: "Check between steps.", fix: { "timing.afterStep": true } };
  }
  const because = `the agent's own count${request.meterTokens === null ? "" : `, ${formatCount(request.meterTokens)},`} had not set off the trigger`;
  if (meter.type === "estimate")
    return { because, advice: "Use the provider's reported usage as the meter.", fix: { "meter.type": "usage" } };
  return { because, advice: "Compact earlier, to leave room for the largest step.", fix: null };
}

export const orphanedResult: Diagnosis = (run) => {
  const parted = run.requests.filter(({ rejection }) => rejection !== null && rejection !== "overflow");
  if (parted.length === 0) return null;
  const [{ rejection, at }] = parted;
  const rejected = `${plural(parted.length, "request")} ${parted.length === 1 ? "is" : "are"} rejected`;
  const what =
    rejection === "orphaned-tool-result" ? "a tool result and dropped its call" : "a tool call and dropped its result";
  const code = "orphaned-tool-result";
  if (isReplaced(run)) {
    const message = `${rejected}, the first at message ${formatCount(at)}, because the policy kept ${what}.`;
    return { code, message, advice: "Keep or drop a call together with all its results.", fix: null };
  }
  const fix = run.setup.policy.cut.boundary === "message" ? { "cut.boundary": "step" } : null;
  return {
    code,
    message: `${rejected} because the cut kept ${what}.`,
    advice: "Cut only between steps, never at a tool result.",
    fix,
  };
};
