import { isResult, isUser } from "../../conversation/conversation.ts";
import type { Compaction, Step } from "../../engine/steps.ts";
import { InputError, refuse } from "../../input-error.ts";
import type { Run } from "../../policy/run.ts";
import type { Random } from "../../random.ts";
import { tidy } from "../../settings/param.ts";
import type { Choice, Light, Part, Prediction } from "../lessons/lesson.ts";

/** What the engine asks of a run, in plain text with the run's numbers filled in. */
export interface Question extends Omit<Prediction, "reveal"> {
  /** All that is needed to answer, besides what `show` has. */
  given: string[];
  at: Step;
  show: Part[];
  reveal: { text: string; at: Step; show: Part[]; light?: Light };
}

/** As in the table of docs/workshop.md. */
export const MISCONCEPTIONS = {
  remembers: "The model remembers what I said.",
  compression: "Compaction is compression.",
  watches: "It compacts the moment the line is crossed.",
  fewMessages: "It keeps the last few messages.",
  wholeBudget: "It always keeps at least the budget.",
  waits: "It waits until the turn is over.",
  staysCached: "Unchanged messages stay cached.",
  betterModel: "A better model would have kept that.",
};

export const naming = (misconception: keyof typeof MISCONCEPTIONS | false): string =>
  misconception ? ` **A common belief, but false:** “${MISCONCEPTIONS[misconception]}”` : "";

/** A question whose figures and rule would not lead a learner to its answer. */
export class Unfair extends InputError {}

export function insistFair(isFair: boolean, { setup }: Run, what: string): asserts isFair {
  if (!isFair)
    throw new Unfair(`Here ${setup.policy.title} goes by more than ${what}, so a learner could not work it out.`);
}

export function choicesOf<Name extends string>(
  texts: Record<Name, string>,
  right: NoInfer<Name>,
  whyNot: (wrong: Name) => string,
): Choice[] {
  return (Object.keys(texts) as Name[]).map((name) =>
    name === right ? { text: texts[name], right: true } : { text: texts[name], why: whyNot(name) },
  );
}

/** The compaction at a step, or straight after it. */
export function compactionAt({ steps, compactions, setup }: Run, index: number): Compaction {
  if (compactions.length === 0) refuse(`${setup.policy.title} never compacts in this run.`);
  return (
    steps.slice(index, index + 2).find((step) => step.type === "compaction") ??
    refuse("Move the playhead to a compaction.")
  );
}

export function roleAt({ ledger: { session } }: Run, position: number): string {
  const kind = session.kind[position];
  return isUser(kind) ? "a user's message" : isResult(kind) ? "a tool result" : "an assistant's message";
}

export function diceOf(random: Random) {
  /** From `least` to `most`, in steps of `grain`. */
  const between = (least: number, most: number, grain = 1): number =>
    tidy(least + grain * Math.floor(random() * (Math.round((most - least) / grain) + 1)));
  return { between, pick: <Item>(items: readonly Item[]): Item => items[between(0, items.length - 1)] };
}

export type Dice = ReturnType<typeof diceOf>;
