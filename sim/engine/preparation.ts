import { Kind } from "../conversation/conversation.ts";
import { PolicyError, type Preparation } from "../policy/interfaces.ts";
import type { Live } from "./live.ts";

/** Checks a cut and works out whether it splits a turn, by Pi's rule. */
export function prepare(live: Live, head: number, cut: number, midSpan: boolean): Preparation {
  if (!Number.isInteger(cut) || cut < 0 || cut > live.count) {
    throw new PolicyError(`The cut is at ${String(cut)}, but it must be a whole number from 0 to ${live.count}.`);
  }
  // Pi takes a hidden attempt just before a user message for the first kept entry, and so sees a split there.
  const betweenTurns =
    cut === live.count
      ? !midSpan
      : live.kind(cut) < Kind.Answer && !live.session.followsHiddenAttempt(live.position(cut));
  const lastUser = betweenTurns ? null : lastUserBefore(live, cut);
  return { live, from: head, cut, turnStart: lastUser === null ? null : Math.min(cut, Math.max(head, lastUser)) };
}

function lastUserBefore(live: Live, cut: number): number | null {
  for (let index = cut - 1; index >= 0; index--) if (live.kind(index) < Kind.Answer) return index;
  return null;
}
