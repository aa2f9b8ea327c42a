import { Tiktoken } from "js-tiktoken/lite";
import ranks from "js-tiktoken/ranks/o200k_base";
import type { CountTokens } from "./tokenizer.ts";

/** js-tiktoken is quadratic in the length of an unbroken run, so longer runs than this are counted in slices. */
const LONGEST_RUN = 64;
const MAX_REMEMBERED = 100_000;

export function createCounter(): CountTokens {
  const encoder = new Tiktoken(ranks);
  // No token crosses a boundary of the tokenizer's own pattern, so each run can be counted once and remembered.
  const runs = new RegExp(ranks.pat_str, "gu");
  const slices = new RegExp(`.{1,${LONGEST_RUN}}`, "gsu");
  const remembered = new Map<string, number>();

  function countRun(run: string): number {
    let tokens = remembered.get(run);
    if (tokens === undefined) {
      tokens = encoder.encode(run, [], []).length;
      if (remembered.size >= MAX_REMEMBERED) remembered.clear();
      remembered.set(run, tokens);
    }
    return tokens;
  }

  return (text) => {
    let tokens = 0;
    for (const [run] of text.matchAll(runs)) {
      if (run.length <= LONGEST_RUN) tokens += countRun(run);
      else for (const [slice] of run.matchAll(slices)) tokens += countRun(slice);
    }
    return tokens;
  };
}
