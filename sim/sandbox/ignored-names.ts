// Pi ignores a name that it does not know, and so does a run. These say so.
import { didYouMean, meantName } from "../settings/misspelt.ts";
import { quote } from "../settings/nearest.ts";
import type { Output } from "./output.ts";

/** For an answer, where every field is there to be read. */
export function remarkOnFields(output: Output, where: string, answer: unknown, known: readonly string[]): void {
  if (typeof answer !== "object" || answer === null || Array.isArray(answer)) return;
  for (const name of Object.keys(answer).filter((each) => !known.includes(each))) {
    const hint = didYouMean(meantName(name, known)) || ` The fields are ${known.join(", ")}.`;
    output.remark(`${quote(name)} in ${where} is ignored.${hint}`);
  }
}

/** For a module or a block, which may hold names for its own use. */
export function remarkOnSlips(output: Output, where: string, names: readonly string[], known: readonly string[]): void {
  const missing = known.filter((name) => !names.includes(name));
  for (const name of names.filter((each) => !known.includes(each))) {
    const meant = meantName(name, missing);
    if (meant) output.remark(`${quote(name)} in ${where} is ignored.${didYouMean(meant)}`);
  }
}

export function remarkOnEvent(output: Output, name: string): void {
  const hint = didYouMean(meantName(name, ["session_before_compact"]));
  output.remark(`${quote(name)} is not simulated, so its handler is never called.${hint}`);
}
