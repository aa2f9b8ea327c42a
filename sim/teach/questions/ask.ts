import type { Step } from "../../engine/steps.ts";
import { explainStep } from "../../figures/explain.ts";
import { refuse } from "../../input-error.ts";
import type { Run } from "../../policy/run.ts";
import type { LessonStep } from "../lessons/lesson.ts";
import { askCache } from "./cache.ts";
import { askCut, askSplit } from "./cut.ts";
import { askFact } from "./fact.ts";
import type { Question } from "./question.ts";
import { Unfair } from "./question.ts";
import { askTrigger } from "./trigger.ts";

export const KINDS = {
  trigger: { title: "Will it compact now?", ask: askTrigger },
  cut: { title: "Where is the cut?", ask: askCut },
  split: { title: "Is the turn split?", ask: askSplit },
  cache: { title: "What stays cached?", ask: askCache },
  fact: { title: "Does this fact survive?", ask: askFact },
} satisfies Record<string, { title: string; ask(run: Run, index: number, fact?: number): Question }>;
export type Kind = keyof typeof KINDS;
export const KIND_NAMES = Object.keys(KINDS) as Kind[];

export interface Asked {
  kind: Kind;
  /** An index into the run's steps. */
  step: number;
  /** Which of the conversation's facts. */
  fact?: number;
  /** A teacher's own line. */
  text?: string;
}

function placeOf({ steps }: Run, step: Step): string {
  const index = steps.indexOf(step);
  const named = steps.slice(0, index + 1).filter(({ type }) => type !== "skip");
  const { type } = named[named.length - 1];
  return `${step.type === "skip" ? "after " : ""}${type} ${named.filter((each) => each.type === type).length}`;
}

/** Titles, facts and a teacher's line may hold braces, which a lesson would take for figures. */
const plain = (text: string): string => text.replace(/[{}]/g, "$&$&");

/** A question about a run, as a lesson's step. Throws, with the reason, if it makes no sense there. */
export function ask(run: Run, { kind, step, fact, text }: Asked): LessonStep {
  if (run.error) refuse(`The policy's code failed. ${run.error}`);
  if (!run.steps[step]) refuse("This run has no such step.");
  const { given, at, show, reveal, question, choices, ...rest } = KINDS[kind].ask(run, step, fact);
  return {
    title: KINDS[kind].title,
    text: plain([text?.trim(), ...given].filter(Boolean).join("\n\n")),
    at: placeOf(run, at),
    show,
    predict: {
      ...rest,
      question: plain(question),
      choices,
      reveal: { ...reveal, text: plain(reveal.text), at: placeOf(run, reveal.at) },
    },
  };
}

/** An exercise may hold a question that is no longer offered. Its page then tells what happens, and marks nobody. */
export function askOrTell(run: Run, asked: Asked): LessonStep {
  try {
    return ask(run, asked);
  } catch (error) {
    if (!(error instanceof Unfair)) throw error;
    const step = run.steps[asked.step];
    const text = [asked.text?.trim(), `This one is not marked. ${error.message}`, explainStep(run, step)];
    return { title: KINDS[asked.kind].title, text: plain(text.filter(Boolean).join("\n\n")), at: placeOf(run, step) };
  }
}
