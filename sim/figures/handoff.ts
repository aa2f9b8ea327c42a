import { FACT_CATEGORIES, type Fact, type FactCategory } from "../conversation/conversation.ts";
import type { Compaction, Moment } from "../engine/steps.ts";
import { type Summary, summaryIn } from "../policy/parts.ts";
import type { Run } from "../policy/run.ts";
import { type Fate, factFates } from "./facts.ts";

/** The six headings of a Pi summary. */
export const HEADINGS: Record<FactCategory, string> = {
  goal: "Goal",
  constraint: "Constraints & Preferences",
  progress: "Progress",
  decision: "Key Decisions",
  "next-step": "Next Steps",
  context: "Critical Context",
};

export interface FatedFact {
  fact: Fact;
  fate: Fate;
}

export function fatedFacts(run: Run, moment?: Pick<Moment, "context" | "stored">): FatedFact[] {
  return factFates(run, moment).map((fate, index) => ({ fact: run.setup.conversation.facts[index], fate }));
}

export interface Handoff {
  summary: Summary;
  sections: { category: FactCategory; facts: FatedFact[] }[];
  /** What the compaction that wrote it lost. */
  missing: FatedFact[];
}

/** The facts that were last seen before a compaction. */
export function lostBy(compaction: Compaction, facts: readonly FatedFact[]): FatedFact[] {
  return facts.filter(({ fate }) => fate.state === "gone" && fate.compaction === compaction);
}

/** The summary being sent at a step, as the facts that it holds; `null` if there is none. */
export function handoffAt(run: Run, moment: Moment): Handoff | null {
  const { madeBy } = moment.context;
  const summary = summaryIn(moment.context);
  if (!summary || madeBy === null) return null;
  const facts = fatedFacts(run, moment);
  const held = facts.filter(({ fate }) => fate.state === "summarized");
  return {
    summary,
    sections: FACT_CATEGORIES.map((category) => ({
      category,
      facts: held.filter(({ fact }) => fact.category === category),
    })),
    missing: lostBy(run.compactions[madeBy], facts),
  };
}
