import { CodeError } from "./code-error.ts";

const SHOWN_CHARS = 60;

export function wrongAnswer(what: string, expected: string, given: unknown): CodeError {
  const shown = JSON.stringify(given) ?? "undefined";
  const short = shown.length > SHOWN_CHARS ? `${shown.slice(0, SHOWN_CHARS)}…` : shown;
  return new CodeError(`${what} must be ${expected}, not ${short}.`);
}
