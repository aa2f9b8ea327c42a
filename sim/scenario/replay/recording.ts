import { type Conversation, type ConversationEvent, isTyped, Kind } from "../../conversation/conversation.ts";
import type { CacheOutcome, LoggedRequest } from "../../conversation/recording.ts";
import { lifetimeOf, type Model } from "../../engine/provider/model.ts";
import { PriceList } from "../../engine/provider/prices.ts";
import type { MissCause } from "../../engine/provider/provider.ts";
import { promptOf, type RecordedRequest, type Replay } from "../../logs/replay.ts";
import { loggedRetention } from "./logged-model.ts";
import { followCompactions, lifetimesOf, recordedMisses } from "./misses.ts";
import { tariffOfLog } from "./tariff.ts";

/**
 * What a run is told of the log's cache. "nothing" leaves only how warm it began. "resets" adds where it was lost for
 * no reason that a clock or a policy gives.
 */
export type Told = "nothing" | "resets" | "everything";

const RESETS: MissCause[] = ["reset", "thinking", "model", "pruning", "tools", "system"];

/** The log's conversation, with what the log shows of each request. `model` is the log's own. */
export function withRecording(replay: Replay, model: Model, told: Told): Conversation {
  const { conversation, recorded } = replay;
  const tariff = tariffOfLog(replay, model);
  const retention = loggedRetention(replay);
  const plain = new PriceList(model, retention);
  const [drops, lifetimes, compacted] = [dropsOf(replay), lifetimesOf(replay, model), followCompactions(replay)];
  const unlogged: LoggedRequest = {
    dropped: 0,
    droppedFrom: 0,
    lifetime: lifetimeOf(model, retention),
    isPaid: false,
    priceFactor: 0,
    outcome: null,
  };
  const requests = Array.from(conversation.kind, (kind) => (kind === Kind.Answer ? unlogged : undefined));
  let [paid, listed] = [0, 0];

  recorded.requests.forEach((request, index) => {
    const cost = request.payer ? 0 : (tariff.costOf(request) ?? 0);
    const plainCost = plain.cost({ ...request, output: request.output || conversation.tokens[request.message] });
    paid += cost;
    listed += request.payer ? 0 : plainCost;
    const isTold = told === "everything" || index === 0;
    requests[request.message] = {
      dropped: drops[index].tokens,
      droppedFrom: drops[index].from,
      lifetime: lifetimes[index],
      isPaid: !request.payer,
      priceFactor: plainCost > 0 ? cost / plainCost : 0,
      outcome: isTold ? outcomeOf(request, recorded.requests[index - 1], compacted[index]) : null,
    };
  });
  const { cost } = tariff.bill;
  const prices = { callFactor: listed > 0 ? paid / listed : 1, otherCost: (cost ?? paid) - paid, isUnpriced: !cost };
  return {
    ...conversation,
    events: [...conversation.events, ...resetsOf(replay, told)].sort((a, b) => a.after - b.after),
    recording: {
      requests,
      compactions: [],
      model: model.name,
      cache: model.cache,
      lifetime: unlogged.lifetime,
      ...prices,
    },
  };
}

function outcomeOf(
  request: RecordedRequest,
  previous: RecordedRequest | undefined,
  followsCompaction: boolean,
): CacheOutcome {
  const { input, cacheRead, cacheWrite } = request;
  const shortfall = (previous ? promptOf(previous) : 0) - cacheRead;
  return { cacheRead, shortfall, input: cacheWrite > 0 ? input : null, followsCompaction };
}

/** A change of model is in the log itself. Other resets show only in its cache counts. */
function resetsOf(replay: Replay, told: Told): ConversationEvent[] {
  const { system } = replay.conversation;
  const misses = told === "nothing" ? [] : recordedMisses(replay);
  return replay.recorded.requests.flatMap(({ message, cacheRead, modelChanged }, index): ConversationEvent[] => {
    const miss = misses[index];
    if (told === "nothing") return modelChanged ? [{ type: "cache-reset", after: message - 1 }] : [];
    // A request that still read most of its prompt was not reset, and treating it so would overstate the cost.
    if (!miss || !RESETS.includes(miss.cause) || cacheRead > Math.max(miss.lostTokens, system.tokens)) return [];
    return [{ type: "cache-reset", after: message - 1, keepsSystem: cacheRead > system.tokens / 2 }];
  });
}

/**
 * For each request, what its prompt lacks of the one before and the messages since. At the start of a turn that is the
 * last turn's reasoning, if there was enough of it. Otherwise it is part of those new messages or, if they are too
 * small for that, old results from anywhere in the context.
 */
function dropsOf(replay: Replay): { tokens: number; from: number }[] {
  const { conversation, recorded } = replay;
  const compacted = followCompactions(replay);
  let [contextStart, turnStart, thinking] = [0, 0, 0];
  return recorded.requests.map((request, index) => {
    const previous = recorded.requests[index - 1];
    let added = 0;
    let opensTurn = false;
    for (let message = previous?.message ?? request.message; message < request.message; message++) {
      added += conversation.tokens[message];
      thinking += conversation.thinkingTokens[message];
      opensTurn ||= isTyped(conversation.kind[message]);
    }
    const tokens = previous ? promptOf(previous) + added - promptOf(request) : 0;
    if (compacted[index]) {
      const { firstKept, after } = recorded.compactions.findLast((each) => each.after < request.message) ?? {
        after: 0,
      };
      contextStart = firstKept ?? after + 1;
    }
    const isReasoning = opensTurn && 2 * thinking >= tokens;
    const from = isReasoning
      ? Math.max(turnStart, contextStart)
      : tokens <= added
        ? (previous?.message ?? 0)
        : contextStart;
    if (opensTurn || !previous) [turnStart, thinking] = [request.message, 0];
    return { tokens: compacted[index] ? 0 : tokens, from };
  });
}
