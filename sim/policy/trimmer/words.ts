import type { Cap } from "../../engine/messages.ts";
import type { Policy } from "../../engine/policy.ts";
import type { WordsAt } from "../../engine/session.ts";
import { storedWords } from "../../engine/stored-text.ts";
import type { Trimmer } from "./chat.ts";
import type { Summarizing } from "./trimmer.ts";
import { hostHere, TrimmerPolicy } from "./trimmer.ts";

/** What it takes to run code that reads or writes messages' words. The built-in blocks work with sizes alone. */
export interface Words {
  at: WordsAt;
  policyOf(trimmer: Trimmer, cap: Cap, assume: Summarizing): Policy;
}

export const WORDS: Words = {
  at: storedWords,
  policyOf: (trimmer, cap, assume) => new TrimmerPolicy(hostHere(trimmer), cap, assume),
};

/** For a setup that was made without them, by the page or by a program's own hand. */
export const withWords = <Setup extends { words?: Words }>(setup: Setup): Setup =>
  setup.words ? setup : { ...setup, words: WORDS };
