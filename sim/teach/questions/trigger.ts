import { isUser } from "../../conversation/conversation.ts";
import { countMessage } from "../../engine/tape.ts";
import { explainStep } from "../../figures/explain.ts";
import { formatCount, formatList } from "../../format.ts";
import { refuse } from "../../input-error.ts";
import type { Run } from "../../policy/run.ts";
import { choicesOf, naming, type Question } from "./question.ts";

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
  const last = steps.slice(0, index + 1).findLast((step) => step.type === "request");
  if (!last?.accepted || last.kind) refuse("Move the playhead to one of the conversation's accepted requests.");
  const { threshold, model } = last;
  const estimated = meter.type === "estimate" ? last.meterTokens : null;
  const promptTokens = estimated ?? last.promptTokens;
  if (threshold === null) refuse(`${title} has no threshold in tokens to work it out from.`);
  const next = steps.slice(steps.indexOf(last) + 1).find((step) => step.type !== "event");
  if (!next) refuse("No request follows this one.");
  const sent = run.requests[run.requests.indexOf(last) + 1] ?? next;
  if (sent.model.name !== model.name)
    refuse("The model changes here, and the threshold and the counts change with it.");
  if (next.type === "skip") refuse("The trigger fires here, but no compaction follows at once.");
  const compacts = next.type === "compaction";
  if (compacts && next.reason === "manual") refuse("The user asks for this compaction, so the trigger has no say.");

  const { kind, chars } = setup.conversation;
  let typed = 0;
  for (let message = last.at + 1; isUser(kind[message]); message++)
    typed += countMessage(setup.conversation, model, message, chars[message]);
  const endsTurn = typed > 0 || last.at + 1 === setup.conversation.length;
  const read = compacts ? next.tokensBefore : (next.meterTokens ?? next.promptTokens);
  const added = endsTurn ? last.output : read - promptTokens;
  const [count, total] = [promptTokens + added, promptTokens + added + typed];
  const isChecked = endsTurn ? timing.turnEnd || timing.turnStart : timing.afterStep;
  const checked = timing.beforeRequest ? total : isChecked ? count : 0;
  if (added < 0 || checked > threshold !== compacts)
    refuse(`Here ${title} goes by more than a sum of sizes, so a learner could not work it out.`);

  const line = `the threshold of ${formatCount(threshold)}`;
  const sum = `${formatCount(promptTokens)} + ${formatCount(added)} = ${formatCount(count)}`;
  const withTyped = typed > 0 ? `, or ${formatCount(total)} with the user's message` : "";
  const right = compacts ? "yes" : total > threshold ? "unchecked" : "within";
  const why = {
    yes: `The count is ${sum}${withTyped}. That is over ${line} at a check.`,
    within: `The count is ${sum}${withTyped}. That is not over ${line}.`,
    unchecked: `The count is ${sum}${withTyped}. It passes ${line}, but no check comes between that and the request.`,
  }[right];
  const checks = Object.entries(CHECKS).flatMap(([name, when]) => (timing[name] ? [when] : []));
  const rule =
    trigger.type === "reserve" && threshold === model.window - Number(trigger.reserve)
      ? `The window is **${formatCount(model.window)}** tokens and the reserve is **${formatCount(Number(trigger.reserve))}**.`
      : `The threshold is **${formatCount(threshold)}** tokens.`;
  return {
    given: [
      `${rule} ${title} ${checks.length > 0 ? `checks its count ${formatList(checks)}` : "never checks its count"}.`,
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
