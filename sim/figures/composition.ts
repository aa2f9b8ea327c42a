import { isAssistant, isUser, Kind } from "../conversation/conversation.ts";
import type { Live } from "../engine/live.ts";
import { ARGUMENTS, keyed, type Measure, THINKING, TOKENS } from "../engine/measures.ts";

/** The kinds of content in a prompt, from the bottom of the stack up. */
export const CONTENT_LABELS = {
  system: "System prompt",
  summary: "Summary",
  user: "User",
  answers: "Answers",
  thinking: "Thinking",
  calls: "Tool calls",
  files: "File reads",
  output: "Logs and output",
};
export type Content = keyof typeof CONTENT_LABELS;
export const CONTENTS = Object.keys(CONTENT_LABELS) as Content[];

/** What a message of some kind mostly is. An answer's thinking and calls are split out only in `compositionOf`. */
export function contentOf(kind: number): Content {
  if (isUser(kind)) return "user";
  if (isAssistant(kind)) return "answers";
  return kind === Kind.FileRead ? "files" : "output";
}

const ofContent = (content: Content): Measure =>
  keyed(`tokens of ${content}`, (_chars, tokens, session, position) =>
    contentOf(session.kind[position]) === content ? tokens : 0,
  );
const USER = ofContent("user");
const FILES = ofContent("files");
const OUTPUT = ofContent("output");

/** A prompt's true tokens by kind of content. They add up to its size. */
export function compositionOf(live: Live): Record<Content, number> {
  const [user, thinking, calls, files, output] = [USER, THINKING, ARGUMENTS, FILES, OUTPUT].map((measure) =>
    live.sum(measure),
  );
  const answers = live.sum(TOKENS) - user - thinking - calls - files - output;
  return {
    system: live.system.tokens,
    summary: live.sumNotes((note) => note.tokens),
    user,
    answers,
    thinking,
    calls,
    files,
    output,
  };
}
