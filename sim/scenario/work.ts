// The kind of work in a session, as sums that add up over sessions. Logs and generated runs are measured alike.

import { type Conversation, isTyped, isUser, Kind } from "../conversation/conversation.ts";
import type { CacheSettings, Model } from "../engine/provider/model.ts";
import { costAt } from "../engine/provider/prices.ts";
import { callsOf, promptOf, type Replay, type Usage } from "../logs/replay.ts";
import type { Run } from "../policy/run.ts";
import { simulate } from "../policy/run.ts";
import { sum } from "../sum.ts";
import { findPreset } from "./presets.ts";
import { loggedModel, loggedRetention, withLoggedModel } from "./replay/logged-model.ts";
import { type Tariff, tariffOfLog } from "./replay/tariff.ts";
import { hasRecordedRun } from "./replay/what-if.ts";
import { setupOf } from "./setup.ts";

/** Beyond this a cache is gone anyway, and one night away would outweigh every other break. */
const LONGEST_BREAK_SECONDS = 3600;

export class Work {
  requests = 0;
  turns = 0;
  /** Each turn's requests, squared: with their mean, it tells how much turns differ. */
  squaredSteps = 0;
  /** The answers that call tools, and their calls. */
  calling = 0;
  calls = 0;
  /** Tokens. */
  typed = 0;
  output = 0;
  prompts = 0;
  uncached = 0;
  /** The requests whose growth is known, and the tokens that they added. A prompt that shrank hides its own. */
  rises = 0;
  growth = 0;
  /** Between turns. */
  breaks = 0;
  breakSeconds = 0;
  /** Each session's, once for each of its requests: a long session counts for more. */
  systemTokens = 0;
  sessionTurns = 0;
  /** USD, and the requests of the sessions whose cost is known. */
  cost = 0;
  pricedRequests = 0;
}

export function sumWork(all: readonly Work[]): Work {
  const total = new Work();
  for (const name of Object.keys(total) as (keyof Work)[]) for (const work of all) total[name] += work[name];
  return total;
}

function workIn(conversation: Conversation, requests: readonly (Usage & { message: number })[]): Work {
  const { kind, tokens, toolCalls, seconds } = conversation;
  const work = new Work();
  const steps: number[] = [];
  requests.forEach((request, index) => {
    const { message } = request;
    const previous = requests[index - 1];
    const from = previous?.message ?? kind.subarray(0, message).lastIndexOf(Kind.Answer) + 1;
    let [opensTurn, typed, away] = [!previous, 0, 0];
    for (let each = from; each < message; each++) {
      opensTurn ||= isTyped(kind[each]);
      if (isTyped(kind[each])) typed += tokens[each];
      if (isUser(kind[each])) away += seconds[each];
    }
    if (opensTurn) steps.push(0);
    steps[steps.length - 1]++;
    work.calling += Math.min(1, toolCalls[message]);
    work.calls += toolCalls[message];
    work.typed += typed;
    work.output += request.output;
    work.prompts += promptOf(request);
    work.uncached += promptOf(request) - request.cacheRead;
    if (!previous) {
      // What an agent puts before the first request, such as a project's rules, is as good as its system prompt.
      const opening = from === 0 ? promptOf(request) - typed : conversation.system.tokens;
      work.systemTokens = Math.max(0, opening) * requests.length;
      return;
    }
    if (opensTurn) work.breakSeconds += Math.min(away, LONGEST_BREAK_SECONDS);
    if (promptOf(request) < promptOf(previous)) return;
    work.rises++;
    work.growth += promptOf(request) - promptOf(previous);
  });
  work.requests = requests.length;
  work.turns = steps.length;
  work.breaks = Math.max(0, steps.length - 1);
  work.sessionTurns = steps.length * requests.length;
  for (const count of steps) work.squaredSteps += count * count;
  return work;
}

export function workOfRun({ setup, ledger, requests, totals: { cost } }: Run): Work {
  const answered = requests.filter(
    (each): each is typeof each & { message: number } => each.accepted && each.message !== null,
  );
  // In a small window every large result brings a compaction, so the prompts alone would hide most of the growth.
  const added = ledger.session.tokens.subarray(answered.at(0)?.stored ?? 0, answered.at(-1)?.stored ?? 0);
  const grown = { growth: sum(added), rises: Math.max(0, answered.length - 1) };
  return { ...workIn(setup.conversation, answered), ...grown, cost, pricedRequests: cost > 0 ? answered.length : 0 };
}

/** All that a fit needs of a log. It holds no text, path or id. */
export interface LoggedWork extends Work {
  model: Model | null;
  retention: CacheSettings["retention"];
}

/** `model` is the log's own, as the user has it. */
export function workOfLog(replay: Replay, model = loggedModel(replay)): LoggedWork {
  const work = hasRecordedRun(replay) ? recordedWork(replay, tariffOfLog(replay, model)) : simulatedWork(replay);
  return { ...work, model, retention: loggedRetention(replay) };
}

function recordedWork(replay: Replay, tariff: Tariff): Work {
  const { conversation, recorded, totals } = replay;
  let { cost } = tariff.bill;
  // A subscription logs a cost of nothing, and generated work is at list prices.
  if (cost === 0) {
    for (const call of callsOf(recorded)) {
      const prices = !call.payer && tariff.listPricesOf(call);
      if (prices) cost += costAt(prices, call);
    }
  }
  const work = workIn(
    conversation,
    recorded.requests.filter(({ payer }) => payer !== "parent"),
  );
  return { ...work, cost: cost ?? 0, pricedRequests: cost ? totals.requests : 0 };
}

/** A log without usage has sizes all the same, but no bill. */
function simulatedWork(replay: Replay): Work {
  const scenario = withLoggedModel(findPreset(), replay);
  const run = simulate(setupOf(scenario, scenario.policies[0], replay.conversation));
  return { ...workOfRun(run), cost: 0, pricedRequests: 0 };
}
