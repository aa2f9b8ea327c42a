import { isUser } from "../../conversation/conversation.ts";
import type { Request, Step } from "../../engine/steps.ts";
import { countMessage } from "../../engine/tape.ts";
import { explainStep } from "../../figures/explain.ts";
import { formatCount, formatList } from "../../format.ts";
import { refuse } from "../../input-error.ts";
import type { Run } from "../../policy/run.ts";
import { choicesOf, insistFair, naming, type Question } from "./question.ts";

const CHECKS = {
  turnStart: "just before a user's message is added",
  beforeRequest: "before each request",
  afterStep: "after each batch of tool results",
  turnEnd: "after a turn's final answer",
};

/** Will it compact between the request at a step, or the last one before it, and the next? */
export function askTrigger(run: Run, index: number): Question {
  const { steps, setup } = run;
  const { title, timing, trigger, meter } = setup.policy;
  // Keeping the cache warm changes no count.
  const isSent = (step: Step): step is Request => step.type === "request" && step.kind !== "warming";
  const last = steps.slice(0, index + 1).findLast(isSent);
  if (!last?.accepted || last.kind) refuse("Move the playhead to one of the conversation's accepted requests.");
  const { threshold, model } = last;
  const estimated = meter.type === "estimate" ? last.meterTokens : null;
  const promptTokens = estimated ?? last.promptTokens;
  if (threshold === null) refuse(`${title} has no threshold in tokens to work it out from.`);
  const later = steps.slice(steps.indexOf(last) + 1);
  const next = later.find((step) => isSent(step) || step.type === "compaction" || step.type === "skip");
  if (!next) refuse("No request follows this one.");
  const sent = later.find(isSent) ?? next;
  if (sent.model.name !== model.name)
    refuse("The model changes here, and the threshold and the counts change with it.");
  if (next.type === "skip") refuse("The trigger fires here, but no compaction follows at once.");
  const compacts = next.type === "compaction";
  if (compacts && next.reason === "manual") refuse("The user asks for this compaction, so the trigger has no say.");

  const { kind, chars } = setup.conversation;
  let spoken = 0;
  for (let message = last.at + 1; isUser(kind[message]); message++)
    spoken += countMessage(setup.conversation, model, message, chars[message]);
  const endsTurn = spoken > 0 || last.at + 1 === setup.conversation.length;
  const read = compacts ? next.tokensBefore : (next.meterTokens ?? next.promptTokens);
  // Some meters do not see what has come since the provider last reported.
  const lags = meter.type === "usage" && !meter.newer;
  const grown = (compacts ? next.promptBefore : next.promptTokens) - last.promptTokens;
  const added = endsTurn ? last.output : lags ? grown : read - promptTokens;
  const count = promptTokens + added;
  const hasReadUser = timing.beforeRequest && !lags && next.stored > last.stored + 1;
  const typed = spoken > 0 && hasReadUser ? read - count : spoken;
  const total = count + typed;
  const isChecked = endsTurn ? timing.turnEnd || timing.turnStart : timing.afterStep;
  const reported = promptTokens + (meter.output ? last.output : 0);
  const checked = !timing.beforeRequest && !isChecked ? 0 : lags ? reported : timing.beforeRequest ? total : count;
  const isUntouched = (compacts ? next.before : next.context) === last.context;
  insistFair(isUntouched && added > 0 && typed >= 0 && checked > threshold === compacts, run, "a sum of sizes");

  const line = `the threshold of ${formatCount(threshold)}`;
  const sum = `${formatCount(promptTokens)} + ${formatCount(added)} = ${formatCount(count)}`;
  const withTyped = typed > 0 ? `, or ${formatCount(total)} with the user's message` : "";
  const right = compacts ? "yes" : total > threshold ? "unchecked" : "within";
  const reckoned = lags
    ? `The prompt comes to ${sum}${withTyped}, of which ${title} has counted ${formatCount(reported)}.`
    : `The count is ${sum}${withTyped}.`;
  const why = {
    yes: `${reckoned} That is over ${line} at a check.`,
    within: `${reckoned} That is not over ${line}.`,
    unchecked: `${reckoned} It passes ${line}, but no check ${lags ? "sees that before" : "comes between that and"} the request.`,
  }[right];
  const lag = lags
    ? ` Its count is only what the provider last reported: the last request${meter.output ? `, and its answer of **${formatCount(last.output)}**` : " alone"}.`
    : "";
  const checks = Object.entries(CHECKS).flatMap(([name, when]) => (timing[name] ? [when] : []));
  const rule =
    trigger.type === "reserve" && threshold === model.window - Number(trigger.reserve)
      ? `The window is **${formatCount(model.window)}** tokens and the reserve is **${formatCount(Number(trigger.reserve))}**.`
      : `The threshold is **${formatCount(threshold)}** tokens.`;
  return {
    given: [
      `${rule} ${title} ${checks.length > 0 ? `checks its count ${formatList(checks)}` : "never checks its count"}.${lag}`,
      `The last request sent **${formatCount(promptTokens)}** tokens${estimated === null ? "" : ", by its own estimate"}. ${endsTurn ? "The turn's final answer adds" : "The answer and its tool results add"} **${formatCount(added)}**.${typed > 0 ? ` Then the user sends **${formatCount(typed)}** more.` : ""}`,
    ],
    question: `Does ${title} compact before it sends the next request?`,
    choices: choicesOf(
      {
        yes: "Yes",
        within: "No: the count stays within the threshold",
        unchecked: "No: it passes the threshold, but is not checked in time",
      },
      right,
      (wrong) =>
        why +
        naming(
          (right === "unchecked" && wrong === "yes" && "watches") ||
            (right === "yes" && wrong === "unchecked" && !endsTurn && "waits"),
        ),
    ),
    at: last,
    show: ["messages"],
    reveal: { text: explainStep(run, next), at: next, show: ["context", "strips"] },
  };
}
