import { create } from "zustand";
import type { Scenario } from "../../sim/scenario/scenario.ts";
import { getState, useStore } from "./store.ts";

/** The scenario that is on its way to the screen, while what it needs loads or its runs are made. */
export const useWanted = create<{ scenario: Scenario | null }>(() => ({ scenario: null }));

/** What the next edit builds on. */
export const newestScenario = (): Scenario => useWanted.getState().scenario ?? getState().scenario;

/** The same for a control, which must not spring back while its change is being run. */
export function useNewestScenario(): Scenario {
  const shown = useStore((state) => state.scenario);
  return useWanted((state) => state.scenario) ?? shown;
}
