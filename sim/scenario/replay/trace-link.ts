import { Hash } from "../../hash.ts";
import { InputError } from "../../input-error.ts";
import type { Replay } from "../../logs/replay.ts";
import { replayToTrace, traceToReplay } from "../../logs/trace.ts";
import { pack, unpack } from "../packing.ts";

/** Browsers take far more, but mail and chat programs cut longer links. */
const MAX_TRACE_LINK_CHARS = 32_000;
// Even messages that are all alike unpack past the link limit by now.
const MOST_MESSAGES = 50_000;

/** A replay's sizes and times as the `trace` field of a link; `null` if that would be too long. */
export function traceField(replay: Replay): string | null {
  if (replay.conversation.length > MOST_MESSAGES) return null;
  try {
    const packed = pack(replayToTrace(replay));
    return packed.length <= MAX_TRACE_LINK_CHARS ? packed : null;
  } catch (error) {
    if (error instanceof InputError) return null;
    throw error;
  }
}

export function readTraceField(packed: string): Replay {
  return traceToReplay(unpack(packed));
}

/** The `log` field of a link that holds no trace: enough to know the log, or its trace, when it is opened again. */
export function markOf({ conversation }: Replay): string {
  const hash = new Hash().number(conversation.system.tokens);
  for (let message = 0; message < conversation.length; message++)
    hash.number(conversation.tokens[message]).number(conversation.seconds[message]);
  return hash.hex.slice(0, 8);
}
