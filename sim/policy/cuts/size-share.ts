import { isResult, isUser, Kind } from "../../conversation/conversation.ts";
import { keyed, lineBreaks, withoutThinking } from "../../engine/measures.ts";
import { Origin } from "../../engine/messages.ts";
import { formatPercent } from "../../format.ts";
import { chars, share } from "../../settings/param.ts";
import { defineBlock } from "../block.ts";
import type { Cut } from "../parts.ts";
import { lastTurnBoundary, pendingFrom, turnAtOrAfter } from "./boundary.ts";

// Gemini CLI weighs a message by the length of its JSON. Each part is counted with a comma, and each message less one.
const USER = '{"role":"user","parts":[]}'.length - 1;
const MODEL = '{"role":"model","parts":[]}'.length - 1;
const TEXT = '{"text":""},'.length;
const ASSUMED_ID_CHARS = 30;
const CALL = '{"functionCall":{"id":"","name":"","args":}},'.length + ASSUMED_ID_CHARS;
const RESULT = '{"functionResponse":{"id":"","name":"","response":{"output":""}}},'.length + ASSUMED_ID_CHARS;

const JSON_CHARS = keyed("as Gemini's JSON", (size, _tokens, session, position, form) => {
  const { conversation, kind } = session;
  const source = session.source[position];
  if (session.origin[position] === Origin.RereadCall) return MODEL + CALL + size;
  if (size === 0 && kind[position] === Kind.Aborted) return 0;
  const escaped = size + lineBreaks(size, session, position);
  if (isUser(kind[position])) return USER + TEXT + escaped;
  if (isResult(kind[position])) {
    const opensBatch = !isResult(kind[position - 1]);
    return (opensBatch ? USER : 0) + RESULT + session.toolAt(position).length + escaped;
  }
  // Thoughts are not kept in the history.
  const kept = withoutThinking(size, session, position, form);
  const hasText = kept > conversation.argumentChars[source];
  return MODEL + (hasText ? TEXT : 0) + CALL * conversation.toolCalls[source] + kept;
});

export const sizeShareCut = defineBlock({
  type: "size-share",
  title: "Keep a share, in whole turns",
  about: "Cuts at the first user message that leaves no more than a share of the characters. This is Gemini CLI's cut.",
  params: {
    share: share("Share kept", 0.3, "Of the history's characters as JSON, the summary included.", { basic: true }),
    opening: chars("Opening message", 0, "An environment message that starts the history, before any compaction.", {
      assumed: true,
      slider: [0, 20_000],
    }),
  },
  guarantees: () => ["pairs-intact", "whole-turns"],
  create: ({ share, opening }): Cut => ({
    rule: () => `keep at most ${formatPercent(share)} of the characters, from a user message on`,
    find(request) {
      const { live } = request;
      const end = pendingFrom(request);
      const { notes } = live;
      let total = live.sum(JSON_CHARS, 0, end) + (notes.length === 0 && opening > 0 ? USER + TEXT + opening : 0);
      for (const note of notes) total += (note.role === "user" ? USER : MODEL) + TEXT + note.chars;
      const reachedAt = live.fitBack(JSON_CHARS, total - total * (1 - share), end);
      return { firstKept: turnAtOrAfter(live, reachedAt) ?? lastTurnBoundary(request), reachedAt };
    },
  }),
});
