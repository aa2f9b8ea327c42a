import type { Model } from "../engine/provider/model.ts";
import { lifetimeOf } from "../engine/provider/model.ts";
import type { MissCause } from "../engine/provider/provider.ts";
import type { AvoidableMiss } from "../figures/verdict.ts";
import { changeBetween, isDeepCut } from "../figures/verdict.ts";
import type { Cached, Counted } from "./prefix-cache.ts";
import { sharedBlocks, tokensOf } from "./prefix-cache.ts";
import type { Block } from "./protocol.ts";
import { systemOf } from "./protocol.ts";

// Why a program's request read less from the cache than the one before it had sent.

/** A note at the end of a prompt, which the next one replaces, is no loss worth naming. */
const SLACK_TOKENS = 256;

export interface Sent {
  counted: Counted;
  time: number;
}

export interface Explained {
  cause: MissCause | null;
  sharedTokens: number;
  /** Only if the program could have avoided it. */
  miss?: Omit<AvoidableMiss, "cost">;
}

const wordsOfBlock = (block: Block | undefined): string =>
  block
    ? block.text +
      (block.calls ?? []).map((call) => ` ${call.id} ${call.arguments}`).join("") +
      (block.answers ? ` ${block.answers}` : "")
    : "";

function changeAt(before: Counted, now: Counted, index: number) {
  const [old, block] = [before.prompt.blocks[index], now.prompt.blocks[index]];
  // Where a tool or a system block has gone, the place is that of the one that went.
  const { where, role } =
    !block || (old && old.role !== block.role && /definition|system/.test(old.role)) ? old : block;
  const cause: MissCause = role === "definition" ? "tools" : role === "system" ? "system" : "pruning";
  return { cause, where, change: changeBetween(wordsOfBlock(old), wordsOfBlock(block)) };
}

function hasExpired({ counted: { prompt }, time }: Sent, now: Sent, model: Model): boolean {
  const retention = prompt.caches ?? prompt.blocks.findLast(({ mark }) => mark)?.mark ?? "short";
  return now.time > time + lifetimeOf(model, retention);
}

/** For a step of the conversation, against the step before. */
export function explainMiss(
  last: Sent | null,
  now: Sent,
  { cacheRead }: Cached,
  model: Model,
  isCompacted: boolean,
): Explained {
  if (model.cache === "none") return { cause: "no-cache", sharedTokens: 0 };
  if (!last) return { cause: "first", sharedTokens: 0 };
  const [before, { counted }] = [last.counted, now];
  const { blocks, caches } = counted.prompt;
  const shared = sharedBlocks(before, counted);
  const sharedTokens = counted.ends[shared - 1] ?? 0;
  const expected = Math.min(tokensOf(before), tokensOf(counted));
  const lostTokens = expected - cacheRead;
  if (lostTokens <= SLACK_TOKENS + model.blockSize) return { cause: isCompacted ? "compaction" : null, sharedTokens };
  if (before.prompt.model !== counted.prompt.model) return { cause: "model", sharedTokens };
  if (hasExpired(last, now, model)) return { cause: "expiry", sharedTokens };
  if (isCompacted || isDeepCut(tokensOf(before), tokensOf(counted))) return { cause: "compaction", sharedTokens };
  if (expected < model.minimum + model.blockSize) return { cause: "minimum", sharedTokens };
  const lastMark = blocks.findLastIndex(({ mark }) => mark);
  const isUnmarked = !caches && model.cache === "entry" && lastMark < 0;
  if (!isUnmarked && expected - sharedTokens > SLACK_TOKENS) {
    const { cause, where, change } = changeAt(before, counted, shared);
    return { cause, sharedTokens, miss: { where, change, lostTokens } };
  }
  if (isUnmarked || model.cache !== "entry") {
    const miss = {
      where: "cache_control",
      lostTokens,
      what: "there is no cache breakpoint (put cache_control on the last block)",
    };
    return { cause: "unmarked", sharedTokens, miss: isUnmarked ? miss : undefined };
  }
  const markedBefore = before.ends[before.prompt.blocks.findLastIndex(({ mark }) => mark)] ?? 0;
  if (!caches && cacheRead >= Math.min(markedBefore, counted.ends[lastMark]) - SLACK_TOKENS) {
    const what = "the last cache breakpoint is short of the prompt's end";
    return { cause: "unmarked", sharedTokens, miss: { where: "cache_control", lostTokens, what } };
  }
  const what = `the cache breakpoint is more than ${model.lookback} blocks from the last one written, beyond the lookback`;
  return { cause: "lookback", sharedTokens, miss: { where: "lookback", lostTokens, what } };
}

/** For a summary call that sends the live messages as they are, and so could have read them. */
export function summaryMiss(last: Sent | null, now: Sent, { cacheRead }: Cached, model: Model): Explained["miss"] {
  if (!last || model.cache === "none" || hasExpired(last, now, model)) return;
  const [before, { counted }] = [last.counted, now];
  const shared = sharedBlocks(before, counted);
  const isMessage = ({ role }: Block): boolean => role !== "system" && role !== "definition";
  const [olds, news] = [before, counted].map(({ prompt }) => prompt.blocks.filter(isMessage));
  const same = olds.findIndex((block, index) => block.text !== news[index]?.text);
  const first = before.prompt.blocks.findIndex(isMessage);
  const lostTokens = (before.ends[first + (same < 0 ? olds.length : same) - 1] ?? 0) - cacheRead;
  if (
    before.prompt.model !== counted.prompt.model ||
    shared > first ||
    (same >= 0 && same < 2) ||
    lostTokens <= SLACK_TOKENS
  )
    return;
  const [was, is] = [before, counted].map(({ prompt }) => systemOf(prompt));
  return was === is
    ? {
        where: changeAt(before, counted, shared).where,
        lostTokens,
        what: "the summary call has other tools, so it reads nothing from the cache",
      }
    : {
        where: "system[0]",
        lostTokens,
        change: changeBetween(was, is),
        what: "the summary call has another system prompt, so it reads nothing from the cache",
      };
}
