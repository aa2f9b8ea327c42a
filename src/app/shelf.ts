import { create } from "zustand";
import type { LogFile } from "../../sim/agents/session-files.ts";
import type { SkippedFile } from "../../sim/compare/report/survey.ts";

// The logs and settings files that have been opened. They stay in this tab, and never enter its address.

export interface ShelvedLog extends LogFile {
  /** It is shelved without its words, which are read again when it is opened. */
  source: File;
}

export interface Shelf {
  logs: ShelvedLog[];
  skipped: SkippedFile[];
  /** Each agent's own file, by the name of its policy. */
  settings: Record<string, object>;
}

export const useShelf = create<Shelf>(() => ({ logs: [], skipped: [], settings: {} }));
