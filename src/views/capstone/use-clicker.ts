import { useApp } from "../../app/app.ts";
import { useKeys } from "../keys.ts";
import { clicker } from "../learn/actions.ts";

/** Only while presenting: a learner who pages down through the settings must not be told the answer. */
export function useClicker(forward: () => void, back: () => void): void {
  const isPresenting = useApp((app) => app.isPresenting);
  useKeys(isPresenting ? clicker(forward, back) : null);
}
