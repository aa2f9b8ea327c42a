import { MODELS } from "../catalog/models.ts";
import type { Conversation, ConversationEvent } from "../conversation/conversation.ts";
import { promptOf, type RecordedRequest, type Replay } from "../logs/replay.ts";
import type { MissCause } from "../provider/provider.ts";
import { hasNoCache, loggedModel, loggedRetention } from "./logged-model.ts";

// Providers round hits down to blocks and leave a few tokens uncached, so a small shortfall is no miss.
const SLACK_TOKENS = 4096;
const SLACK_SHARE = 0.1;

export interface RecordedMiss {
  cause: MissCause;
  /** What an intact cache would have read, and this request did not. */
  lostTokens: number;
}

/** For each recorded request, why it missed the cache; `null` where it hit. */
export function recordedMisses(replay: Replay): (RecordedMiss | null)[] {
  const { requests, compactions } = replay.recorded;
  const model = loggedModel(replay) ?? MODELS[0].model;
  const lifetime = loggedRetention(replay) === "long" ? model.longLifetime : model.lifetime;
  const uncached = hasNoCache(replay);
  let passed = 0;

  return requests.map((request, index) => {
    let compacted = false;
    for (; passed < compactions.length && compactions[passed].after < request.message; passed++) compacted = true;
    if (uncached) return { cause: "no-cache", lostTokens: 0 };
    if (index === 0) return { cause: "first", lostTokens: 0 };
    const previous = requests[index - 1];
    const expected = Math.min(promptOf(previous), promptOf(request));
    const lostTokens = expected - request.cacheRead;
    const missed = request.cacheRead === 0 || lostTokens > Math.max(SLACK_TOKENS, SLACK_SHARE * expected);
    if (!missed && !compacted) return null;
    const expired = request.start - previous.start > lifetime;
    return {
      cause: compacted ? "compaction" : causeOf(request, expired, expected < model.minimum),
      lostTokens: Math.max(0, lostTokens),
    };
  });
}

function causeOf(request: RecordedRequest, expired: boolean, belowMinimum: boolean): MissCause {
  if (request.modelChanged) return "model";
  if (expired) return "expiry";
  if (request.thinkingChanged) return "thinking";
  if (request.contextEdited) return "pruning";
  return belowMinimum ? "minimum" : "reset";
}

/** Misses that no policy caused and no clock predicts, so that any policy would have met them. */
const CARRIED: MissCause[] = ["reset", "thinking", "model"];
const withResets = new WeakMap<Replay, Conversation>();

/** The conversation that policies run on: with the log's resets as events, if they are carried over. */
export function replayedConversation(replay: Replay, carryResets: boolean): Conversation {
  const { conversation, recorded } = replay;
  if (!carryResets) return conversation;
  let carried = withResets.get(replay);
  if (!carried) {
    const resets = recordedMisses(replay).flatMap((miss, index): ConversationEvent[] => {
      const { message, cacheRead } = recorded.requests[index];
      // A request that still read most of its prompt was not reset, and treating it so would overstate the cost.
      if (!miss || !CARRIED.includes(miss.cause) || cacheRead > Math.max(miss.lostTokens, conversation.system.tokens))
        return [];
      return [{ type: "cache-reset", after: message - 1, keepsSystem: cacheRead > conversation.system.tokens / 2 }];
    });
    carried = { ...conversation, events: [...conversation.events, ...resets].sort((a, b) => a.after - b.after) };
    withResets.set(replay, carried);
  }
  return carried;
}
