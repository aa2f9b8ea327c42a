import { Kind, type Size } from "../conversation/conversation.ts";
import { estimateCharsOfTokens, estimateTokens } from "../conversation/estimate.ts";
import { sumOf } from "../sum.ts";
import type { LogMessage } from "./log.ts";
import { promptOf, type RecordedRequest, type RecordedRun } from "./replay.ts";

/** Real output is above the estimate about as often as below; placeholders come to a few percent of it. */
const PLACEHOLDER_SHARE = 0.25;
/** Below this the estimate is too rough to call a logged count wrong. */
const SMALLEST_JUDGED_TOKENS = 500;

/** Some versions of Claude Code log the output count from the start of the stream, and never the final one. */
export function withPlaceholderOutput(messages: LogMessage[], requests: RecordedRequest[]): Set<RecordedRequest> {
  const placeholders = requests.filter(({ message, output }) => output < messages[message].tokens * PLACEHOLDER_SHARE);
  const estimated = (some: RecordedRequest[]) => sumTokens(some.map(({ message }) => messages[message]));
  const isChance = estimated(placeholders) < Math.max(SMALLEST_JUDGED_TOKENS, estimated(requests) * PLACEHOLDER_SHARE);
  return new Set(isChance ? [] : placeholders);
}

/**
 * Corrects the messages' estimates so that they add up to each logged prompt, and returns the system prompt's size.
 * Where the context was cut or shrank, growth is unknown and the estimates stand. That also keeps the prompt after a
 * compaction out of the sizes from which it is predicted.
 */
export function applyTrueSizes(
  messages: LogMessage[],
  recorded: RecordedRun,
  systemText: string | null,
  placeholders: Set<RecordedRequest>,
): Size {
  const { requests, compactions } = recorded;
  let passed = 0;
  requests.forEach((request, index) => {
    const next = requests[index + 1];
    const answer = messages[request.message];
    const output = placeholders.has(request) ? answer.tokens : request.output;
    let compacted = false;
    for (; next && passed < compactions.length && compactions[passed].after < next.message; passed++) compacted = true;
    const growth = next ? promptOf(next) - promptOf(request) : 0;
    if (!next || compacted || growth < 0 || next.contextEdited) {
      if (output > 0) resize(answer, output);
      return;
    }
    const others = messages.slice(request.message + 1, next.message);
    // An answer usually stays in the context at its billed size, unless its reasoning was dropped.
    if (output > 0 && others.length > 0 && growth - output >= sumTokens(others) / 2) {
      resize(answer, output);
      spread(others, growth - output);
    } else spread([answer, ...others], growth);
  });
  return sizeOpening(messages, requests[0], systemText);
}

function sizeOpening(messages: LogMessage[], first: RecordedRequest | undefined, systemText: string | null): Size {
  const known = { chars: systemText?.length ?? 0, tokens: estimateTokens(systemText ?? "") };
  if (!first) return known;
  const opening = messages.slice(0, first.message);
  const prompt = promptOf(first);
  const estimate = sumTokens(opening);
  // With one request logged at the end of a whole conversation, the estimate's error is not the system prompt's.
  const shared = estimate + known.tokens > prompt || opening.some((message) => message.kind === Kind.Answer);
  if (shared && estimate > 0) spread(opening, Math.round((prompt * estimate) / (estimate + known.tokens)));
  const tokens = prompt - sumTokens(opening);
  return { chars: known.tokens * 2 > tokens ? known.chars : estimateCharsOfTokens(tokens), tokens };
}

function sumTokens(messages: LogMessage[]): number {
  return sumOf(messages, (message) => message.tokens);
}

/** Shares out `tokens` in proportion to the estimates, in whole numbers that add up exactly. */
function spread(messages: LogMessage[], tokens: number): void {
  const total = sumTokens(messages);
  let weight = 0;
  let given = 0;
  for (const message of messages) {
    weight += message.tokens;
    const share = Math.round(tokens * (weight / total)) - given;
    resize(message, share);
    given += share;
  }
}

function resize(message: LogMessage, tokens: number): void {
  const scale = tokens / message.tokens;
  message.thinkingTokens = Math.floor(message.thinkingTokens * scale);
  message.argumentTokens = Math.floor(message.argumentTokens * scale);
  message.tokens = tokens;
}
