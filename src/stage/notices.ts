import { createStore } from "zustand";

export interface Notice {
  tone: "error" | "info";
  text: string;
}

interface Told {
  notice: Notice | null;
  /** Work in the background. `share` is how much of it is done, where that is known. */
  task: { label: string; share?: number; cancel?(): void } | null;
}

/** One place for messages and progress. The page has one for all its stages, and each figure has its own. */
export function createNotices() {
  const store = createStore<Told>(() => ({ notice: null, task: null }));
  return {
    ...store,
    inform: (text: string): void => store.setState({ notice: { tone: "info", text } }),
    report(error: unknown): void {
      // By name, because an error from a worker has lost its class.
      const isInput = error instanceof Error && error.name === "InputError";
      const message = error instanceof Error ? error.message : String(error);
      store.setState({ notice: { tone: "error", text: isInput ? message : `Cutpoint could not do that: ${message}` } });
    },
  };
}

export type Notices = ReturnType<typeof createNotices>;
