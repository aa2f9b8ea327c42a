import type { Run } from "../engine/run.ts";

/** What a policy's own code had to say during a run. */
export interface CodeReport {
  /** Its console and notifications, and the sandbox's own remarks. */
  output: string[];
  /** The line of the code that `run.error` is about, if it has one. */
  errorLine: number | null;
  /** The policy's blocks that the code stands in for. */
  replaces: ("trigger" | "cut")[];
}

export type CodeRun = Run & { code: CodeReport };

/** `null` for a run that had no code. */
export function codeReportOf(run: Run | CodeRun): CodeReport | null {
  return "code" in run ? run.code : null;
}
