import { isUser } from "../conversation/conversation.ts";
import { estimateOf } from "../engine/measures.ts";
import { onceEach } from "../memo.ts";
import type { Run } from "../policy/run.ts";
import { lastWhere } from "../search.ts";

/** A run's turns, in order: the stored position where each starts, and its size by estimate, as a keep budget is. */
export interface Turns {
  starts: number[];
  sizes: number[];
}

export const turnsOf = onceEach((run: Run): Turns => {
  const { kind, chars, length } = run.ledger.session;
  const [starts, sizes]: number[][] = [[], []];
  for (let at = 0; at < length; at++) {
    // Several user messages in a row open one turn.
    if (at === 0 || (isUser(kind[at]) && !isUser(kind[at - 1]))) {
      starts.push(at);
      sizes.push(0);
    }
    sizes[sizes.length - 1] += estimateOf(chars[at]);
  }
  return { starts, sizes };
});

/** The turn of the last message before a stored position. */
export function turnBefore(run: Run, position: number): number {
  const { starts } = turnsOf(run);
  return lastWhere(0, starts.length - 1, (turn) => starts[turn] < position);
}

/** The tokens that a run's cut sets out to keep, if it has that setting. */
export function keepBudgetOf({ setup: { policy }, compactions, recorded }: Run): number | null {
  const hasBudget = policy.cut.type === "recent-tokens" || policy.cut.type === "whole-turns";
  // A trimmer or a strategy makes its own cuts, with no walk back.
  const walksBack = compactions.length === 0 || compactions.some(({ reachedAt }) => reachedAt !== null);
  return hasBudget && walksBack && !recorded ? Number(policy.cut.keep) : null;
}
