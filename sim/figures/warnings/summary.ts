import { formatCount, plural } from "../../format.ts";
import { summaryIn } from "../../policy/parts.ts";
import type { Diagnosis, Warning } from "./warning.ts";

export const summaryOverflow: Diagnosis = ({ steps }) => {
  const overflows = steps.flatMap((step) => (step.type === "skip" && step.overflow ? [step.overflow] : []));
  if (overflows.length === 0) return null;
  const [{ tokens, limit }] = overflows;
  return {
    code: "summary-overflow",
    message: `The summary call is itself too long (${plural(tokens, "token")} against ${formatCount(limit)}), so ${plural(overflows.length, "compaction")} cannot happen.`,
    advice: "Summarize in chunks, compact earlier, or summarize with a model that has a larger window.",
    fix: { "guard.onSummaryOverflow": "chunks" },
  };
};

export const growingSummary: Diagnosis = ({ compactions, setup }): Warning | null => {
  const summaries = compactions.flatMap(({ context }) => summaryIn(context) ?? []);
  const [first, last] = [summaries[0], summaries.at(-1)];
  const room = Math.max(1, compactions.at(-1)?.threshold ?? setup.model.window);
  if (!last || last.tokens < 2 * first.tokens || last.tokens < 0.15 * room) return null;
  const lists = 2 * last.fileListChars > last.chars;
  const grows = Number(setup.policy.summarizer.growth) > 0;
  const cause = lists ? ", most of it inherited lists of files" : "";
  return {
    code: "growing-summary",
    message: `The summary grows from ${formatCount(first.tokens)} to ${plural(last.tokens, "token")}${cause}, so each compaction frees less.`,
    advice: lists
      ? "Leave out the file lists, or start a new session."
      : "Rewrite the summary to a fixed length at each compaction.",
    fix: lists ? { "summarizer.fileLists": false } : grows ? { "summarizer.accumulates": false } : null,
  };
};
