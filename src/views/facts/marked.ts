import { create } from "zustand";
import type { Fact } from "../../../sim/conversation/conversation.ts";
import { focusedRun, getState, setState } from "../../store/store.ts";

/** The fact that was last clicked, which the open message marks. */
export const useMarkedFact = create<{ fact: Fact | null }>(() => ({ fact: null }));

export function openFact(fact: Fact): void {
  const { session } = focusedRun(getState()).ledger;
  useMarkedFact.setState({ fact });
  setState({ inspected: fact.message === null ? "system" : session.positionUpTo(fact.message), playing: false });
}
