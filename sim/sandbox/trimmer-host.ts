import type { Piece, TrimRequest, Verdict } from "../policy/trimmer/caller.ts";
import { readChatMessage } from "../policy/trimmer/chat.ts";
import type { Summarize } from "../policy/trimmer/history.ts";
import type { TrimmerHost } from "../policy/trimmer/trimmer.ts";
import type { Bridge } from "./bridge.ts";
import { CodeError } from "./code-error.ts";
import { isIndex } from "./own-blocks.ts";

const MOST_MESSAGES = 5000;
/** A trimmer goes through the whole history at each request, and may spend this much on each message of it. */
const STEPS_PER_MESSAGE_SHOWN = 2000;

export function hostInSandbox(bridge: Bridge): TrimmerHost {
  let shown = 0;
  const ask = (request: TrimRequest, summarize: Summarize): Verdict => {
    bridge.services.summarize = (text, tokens) => summarize(String(text), Math.max(0, Number(tokens)) || 0);
    shown = request.added.length + (request.afresh ? 0 : shown);
    bridge.progress = Math.max(bridge.progress, shown);
    bridge.budget.grant(STEPS_PER_MESSAGE_SHOWN * shown);
    const verdict = bridge.settle("trim", request);
    if (!isSound(verdict, shown))
      throw new CodeError("The code has changed built-in functions that its answer is read with.");
    return verdict;
  };
  return { ask, mostMessages: MOST_MESSAGES };
}

/** The answer is read inside the sandbox, where the code could tamper with that. The engine checks the rest. */
function isSound(verdict: Verdict | undefined, shown: number): boolean {
  const { problem, pieces } = Object(verdict) as { problem?: string; pieces?: Piece[] };
  const isPiece = (piece: Piece): boolean =>
    Array.isArray(piece)
      ? isIndex(piece[0], shown) && isIndex(piece[1], shown)
      : typeof piece === "number" || typeof readChatMessage(piece?.message) === "object";
  return typeof problem === "string" || (Array.isArray(pieces) && pieces.every(isPiece));
}
