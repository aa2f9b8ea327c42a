import { lifetimeOf } from "../../engine/provider/model.ts";
import type { Step } from "../../engine/steps.ts";
import { explainStep } from "../../figures/explain.ts";
import { formatCount, formatDuration, plural } from "../../format.ts";
import { refuse } from "../../input-error.ts";
import { liveAt, type Run } from "../../policy/run.ts";
import { describeEvent } from "../../scenario/event-list.ts";
import { choicesOf, insistFair, naming, type Question } from "./question.ts";

/** In seconds. A cache without a lifetime is given one of months. */
const AS_GOOD_AS_NEVER = 30 * 86_400;

function happening(step: Step): string[] {
  if (step.type === "event") return step.event.type === "pause" ? [] : [`Then: ${describeEvent(step.event)}.`];
  if (step.type !== "compaction") return [];
  const fate = step.summary ? "replaces the older messages with a summary" : "drops the older messages";
  const estimate =
    step.keptEstimate === step.keptTokens ? "" : ` (${formatCount(step.keptEstimate)} by the agent's estimate)`;
  return [`Then a compaction ${fate}, and keeps ${plural(step.keptTokens, "token")} unchanged${estimate}.`];
}

/** What does the request at a step, or the next one after it, read from the cache? */
export function askCache(run: Run, index: number): Question {
  const { steps, requests } = run;
  const request = steps.slice(index).find((step) => step.type === "request");
  if (!request) refuse("No request follows.");
  const { cacheRead, promptTokens, miss, context } = request;
  const last = requests[requests.indexOf(request) - 1];
  if ([request, last].some((each) => each?.model.cache === "none")) refuse("This model has no cache.");
  if (!last) refuse("This is the first request, so nothing can be cached yet.");
  if (!request.accepted || !last.accepted) refuse("A request is rejected here, and that never reaches the cache.");
  // The question stands at the last request, so its figures are that model's.
  const { model } = last;
  const switches = request.model.name !== model.name;
  if (miss === "lookback" || (switches && cacheRead > 0) || context.parent !== last.context.parent)
    refuse("What is read here depends on more than the last request, so a learner could not work it out.");

  const system = liveAt(run, last).system.tokens;
  const passed = steps.slice(steps.indexOf(last) + 1, steps.indexOf(request));
  const between = passed.flatMap(happening);

  const [wait, lifetime] = [request.time - last.time, lifetimeOf(model, run.setup.cache.retention)];
  const seconds = (time: number) => (time < 600 ? `${formatCount(time)} s` : formatDuration(time));
  const expires =
    lifetime < Math.max(wait, AS_GOOD_AS_NEVER) ? `lasts **${seconds(lifetime)}** from its last use` : "never expires";
  const least = system < model.minimum ? `, and holds no prefix under ${formatCount(model.minimum)} tokens` : "";
  // A cache of blocks rounds each hit down.
  const isWhole = miss === null && cacheRead > last.promptTokens - model.blockSize;
  const right = cacheRead === 0 ? "nothing" : isWhole ? "all" : cacheRead <= system ? "system" : "some";
  const isReset = passed.some((step) => step.type === "event" && step.event.type === "cache-reset");
  const afterCompaction = system < model.minimum ? "nothing" : "system";
  const compacts = passed.some(({ type }) => type === "compaction");
  const byHand = switches || isReset || wait > lifetime ? "nothing" : compacts ? afterCompaction : "all";
  const isClear = wait === lifetime || seconds(wait) !== seconds(lifetime);
  insistFair(byHand === right && isClear, run, "the wait and what happens between the two requests");
  const cause = switches
    ? "Each model has a cache of its own."
    : miss === "expiry" || wait > lifetime
      ? `The wait of ${seconds(wait)} is longer than the cache's ${seconds(lifetime)}.`
      : isWhole
        ? `After ${seconds(wait)} the cache is still there, and the last request is the unchanged start of this one.`
        : "The cache matches only up to the first difference, however much is the same after it.";
  return {
    given: [
      `The system prompt is **${formatCount(system)}** tokens. The cache ${expires}${least}.`,
      [`The last request sent **${formatCount(last.promptTokens)}** tokens.`, ...between].join(" "),
      `The next goes out **${seconds(wait)}** after it, with **${formatCount(promptTokens)}** tokens.`,
    ],
    question: "What does the next request read from the cache?",
    choices: choicesOf(
      {
        nothing: "Nothing",
        system: "Only the system prompt",
        some: "The system prompt and some of the messages",
        all: "All that the last request sent",
      },
      right,
      (wrong) =>
        `${cause} It reads ${formatCount(cacheRead)} of its ${formatCount(promptTokens)} tokens.${naming(!isWhole && (wrong === "all" || wrong === "some") && "staysCached")}`,
    ),
    at: last,
    show: ["messages"],
    reveal: { text: explainStep(run, request), at: request, show: ["cache", "strips"], light: "cached" },
  };
}
