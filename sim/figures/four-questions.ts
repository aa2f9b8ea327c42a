import { inputLimit } from "../engine/provider/provider.ts";
import type { Compaction } from "../engine/steps.ts";
import { formatCount, formatPercent, plural } from "../format.ts";
import type { Run } from "../policy/run.ts";
import { fatedFacts, lostBy } from "./handoff.ts";
import { futileCompactions } from "./soundness.ts";
import { countFates } from "./survival.ts";

export interface Answer {
  question: string;
  answer: string;
}

function recentWork({ stored, firstKeptAt, keptTokens, promptBefore, midTurn }: Compaction): string {
  if (firstKeptAt >= stored) return "None: no recent message is kept.";
  const share = formatPercent(keptTokens / promptBefore);
  return `${plural(stored - firstKeptAt, "message")}, word for word: ${plural(keptTokens, "token")}, or ${share} of the old prompt. The cut ${midTurn ? "splits a turn" : "falls between turns"}.`;
}

function summaryKept(run: Run, compaction: Compaction): string {
  const { summary } = compaction;
  if (run.setup.conversation.facts.length === 0)
    return summary ? "Unknown: this conversation has no marked facts to follow." : "There is no summary.";
  const facts = fatedFacts(run, compaction);
  const { lost, faded } = countFates(lostBy(compaction, facts).map(({ fate }) => fate));
  if (!summary) return `There is no summary: ${plural(lost, "fact")} went with the old messages (exact).`;
  const { summarized } = countFates(facts.map(({ fate }) => fate));
  const held = `${formatCount(summarized)} of the ${plural(summarized + lost + faded, "fact")} that it replaces.`;
  return typeof summary.text !== "string"
    ? `${held} ${formatCount(lost)} never reached the summarizer (exact), and ${formatCount(faded)} faded (assumed).`
    : `${held} The extension's text leaves out ${formatCount(lost)} (exact).`;
}

function readability({ summary }: Compaction): string {
  if (!summary) return "There is nothing to read: the old messages were dropped.";
  if (typeof summary.text !== "string")
    return `Yes, if the agent stores it as plain text, as Pi does: about ${plural(summary.tokens, "token")} (assumed), which any other model can take over.`;
  return summary.text.trim() === ""
    ? "There is nothing to read: the extension's summary is empty."
    : `Yes: the extension wrote ${plural(summary.text.length, "character")} of plain text.`;
}

function timing(run: Run, compaction: Compaction): string {
  const { reason, promptBefore, promptAfter, model, afterRequests } = compaction;
  const room = inputLimit(model) - promptBefore;
  const when =
    reason === "overflow"
      ? "Late: the provider had already rejected a request."
      : room < 0
        ? `Only just: the prompt was already ${plural(-room, "token")} over the limit, though not yet sent.`
        : `${reason === "manual" ? "The user asked" : "In time"}, with ${plural(room, "token")} to spare.`;
  const next = run.compactions[run.compactions.indexOf(compaction) + 1];
  const lasts = next
    ? `the next comes ${plural(next.afterRequests - afterRequests, "request")} later`
    : "no other is needed";
  const futile = futileCompactions(run).includes(compaction) ? ", so it bought almost no room" : "";
  const request = run.requests.at(afterRequests);
  const cold = request?.accepted
    ? ` The request after it sends ${plural(request.input + request.cacheWrite, "token")} that the cache does not have.`
    : "";
  const freed = promptBefore - promptAfter;
  return `${when} It ${freed < 0 ? "adds" : "frees"} ${formatCount(Math.abs(freed))}, and ${lasts}${futile}.${cold}`;
}

/** The four things to ask of any compaction, answered with its own numbers. */
export function fourQuestions(run: Run, compaction: Compaction): Answer[] {
  return [
    { question: "How much recent work is intact?", answer: recentWork(compaction) },
    { question: "What did the summary keep?", answer: summaryKept(run, compaction) },
    { question: "Can a person read it?", answer: readability(compaction) },
    { question: "Was the timing sound?", answer: timing(run, compaction) },
  ];
}
