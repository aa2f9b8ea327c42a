import type { Run } from "../policy/run.ts";
import type { SlotName } from "../policy/spec.ts";

/** What a policy's own code had to say during a run. */
export interface CodeReport {
  /** Its console and notifications, and the sandbox's own remarks. */
  output: string[];
  /** Those remarks alone, such as that a misspelt name is ignored. */
  remarks: string[];
  /** The line of the code that `run.error` is about, if it has one. */
  errorLine: number | null;
  /** The policy's blocks that the code stands in for. */
  replaces: SlotName[];
  /** True if it is a function from messages to messages. */
  isTrimmer: boolean;
}

export type CodeRun = Run & { code: CodeReport };

/** `null` for a run that had no code. */
export function codeReportOf(run: Run | CodeRun): CodeReport | null {
  return "code" in run ? run.code : null;
}

/** Whether a function from messages to messages was the policy, in the sandbox or out of it. */
export const usesTrimmer = (run: Run): boolean => !!(run.setup.plugins?.trimmer || codeReportOf(run)?.isTrimmer);
