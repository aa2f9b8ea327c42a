import { PolicyError } from "../engine/policy.ts";
import { clip } from "./output.ts";

const SHOWN_CHARS = 60;

/** A fault in sandboxed code, at a line of it if one is known. */
export class CodeError extends PolicyError {
  constructor(
    problem: string,
    readonly line: number | null = null,
    lead = "Line",
  ) {
    super(clip(line === null ? problem : `${lead} ${line}: ${problem}`));
  }
}

export function wrongAnswer(what: string, expected: string, given: unknown): CodeError {
  const shown = JSON.stringify(given) ?? "undefined";
  const short = shown.length > SHOWN_CHARS ? `${shown.slice(0, SHOWN_CHARS)}…` : shown;
  return new CodeError(`${what} must be ${expected}, not ${short}.`);
}
