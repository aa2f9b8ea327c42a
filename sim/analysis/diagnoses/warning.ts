import type { Run } from "../../engine/run.ts";
import type { ParamValue } from "../../settings/param.ts";

/** Settings to change, by name. One that starts with a slot, such as "cut.keep", is the policy's own. */
export type Fix = Record<string, ParamValue>;

export interface Warning {
  code: string;
  /** What is wrong, with the run's numbers. */
  message: string;
  /** What to change. */
  advice: string;
  fix: Fix | null;
}

export type Diagnosis = (run: Run) => Warning | null;
