import { blocksRead } from "../engine/provider/cache.ts";
import type { Model } from "../engine/provider/model.ts";
import { lifetimeOf } from "../engine/provider/model.ts";
import type { Usage } from "../engine/provider/prices.ts";
import { costAt, priceListOf } from "../engine/provider/prices.ts";
import { sharedChars } from "../figures/verdict.ts";
import { promptOf } from "../logs/replay.ts";
import { NameTable } from "../logs/values.ts";
import type { Block, WirePrompt } from "./protocol.ts";
// The engine's cache rules, for prompts that come as text. The engine follows one line of history; a program may send
// anything, so here an entry is known by its content.

/** A prompt, with the running totals that a cache goes by. Each list has an element for each block. */
export interface Counted {
  prompt: WirePrompt;
  /** The tokens up to and including the block. */
  ends: number[];
  /** The same for prompts that are the same up to there. */
  prefixes: number[];
}

export const tokensOf = ({ ends }: Counted): number => ends.at(-1) ?? 0;

/** How many blocks two prompts have in common at their start. */
export function sharedBlocks(one: Counted, other: Counted): number {
  const differs = one.prefixes.findIndex((prefix, index) => prefix !== other.prefixes[index]);
  return differs < 0 ? one.prefixes.length : differs;
}

/** An answer's text and its calls are a position each, and so is a whole batch of results. */
function positionsOf({ role, text, calls = [] }: Block, before: Block | undefined, model: Model): number {
  if (role === "assistant") return model.answersArePositions ? Number(text !== "") + Number(calls.length > 0) : 0;
  return Number(role !== "tool" || before?.role !== "tool");
}

export interface Cached extends Omit<Usage, "output"> {
  /** The part of the write that is kept for the long lifetime. */
  longWrite: number;
}

export class PrefixCache {
  private readonly texts = new NameTable();
  /** By prefix. */
  private entries = new Map<number, { expiry: number; lifetime: number }>();
  private last: Counted | null = null;

  count(prompt: WirePrompt, tokens: readonly number[]): Counted {
    let [end, low, high] = [0, this.texts.numberOf(prompt.model), 0];
    const ends = tokens.map((each) => (end += each));
    const prefixes = prompt.blocks.map(({ role, text, calls = [], answers = "" }) => {
      for (const part of [text, role + answers + calls.map((call) => call.id + call.name + call.arguments).join()]) {
        const number = this.texts.numberOf(part);
        low = Math.imul(low ^ (low >>> 15) ^ number, 0x9e3779b1) + 1;
        high = Math.imul(high ^ (high >>> 13) ^ low, 0x85ebca6b) + number;
      }
      return (high >>> 12) * 2 ** 32 + (low >>> 0);
    });
    return { prompt, ends, prefixes };
  }

  /** What sending it would come to, leaving the cache as it is. */
  peek(counted: Counted, model: Model, time: number): Cached {
    const { entries, last } = this;
    this.entries = new Map(entries);
    const cached = this.send(counted, model, time);
    [this.entries, this.last] = [entries, last];
    return cached;
  }

  /** Reads what it can of an accepted prompt, and stores it. */
  send(counted: Counted, model: Model, time: number): Cached {
    for (const [prefix, { expiry }] of this.entries) if (expiry < time) this.entries.delete(prefix);
    const none = { cacheRead: 0, cacheWrite: 0, longWrite: 0 };
    const cached =
      model.cache === "entry"
        ? this.#byEntries(counted, model, time)
        : model.cache === "block"
          ? { ...none, cacheRead: this.#byBlocks(counted, model, time) }
          : none;
    this.last = counted;
    return { ...cached, input: tokensOf(counted) - cached.cacheRead - cached.cacheWrite };
  }

  #byEntries({ prompt: { blocks, caches }, ends, prefixes }: Counted, model: Model, time: number) {
    const head = blocks.findLastIndex(({ role }) => role === "system" || role === "definition");
    const isChosen = (index: number): boolean => index === head || index === blocks.length - 1;
    const marks = blocks.flatMap(({ mark }, index) => {
      const retention = caches ? isChosen(index) && caches : mark;
      return retention && ends[index] >= model.minimum ? { index, retention } : [];
    });
    let hit = -1;
    for (const { index: mark } of marks) {
      for (let index = mark, back = 0; index > hit && back < model.lookback; index--) {
        if (this.entries.has(prefixes[index])) hit = index;
        back += positionsOf(blocks[index], blocks[index - 1], model);
      }
    }
    const found = this.entries.get(prefixes[hit]);
    if (found) this.entries.set(prefixes[hit], { ...found, expiry: time + found.lifetime });
    const cacheRead = ends[hit] ?? 0;
    let [stored, longWrite] = [cacheRead, 0];
    for (const { index, retention } of marks) {
      const lifetime = Math.max(lifetimeOf(model, retention), this.entries.get(prefixes[index])?.lifetime ?? 0);
      this.entries.set(prefixes[index], { expiry: time + lifetime, lifetime });
      stored = Math.max(stored, ends[index]);
      if (retention === "long") longWrite = stored - cacheRead;
    }
    return model.cacheWrite === 0
      ? { cacheRead, cacheWrite: 0, longWrite: 0 }
      : { cacheRead, cacheWrite: stored - cacheRead, longWrite };
  }

  #byBlocks(counted: Counted, model: Model, time: number): number {
    const { prompt, ends, prefixes } = counted;
    const hit = prefixes.findLastIndex((prefix) => this.entries.has(prefix));
    let shared = ends[hit] ?? 0;
    // A hit may end inside a block, as when only the end of a long system prompt changes.
    const [next, old] = [prompt.blocks[hit + 1], this.last?.prompt.blocks[hit + 1]];
    if (
      next &&
      old &&
      this.last &&
      this.entries.has(this.last.prefixes[hit + 1]) &&
      sharedBlocks(counted, this.last) > hit
    )
      shared += Math.floor(
        ((ends[hit + 1] - shared) * sharedChars(next.text, old.text)) / Math.max(1, next.text.length),
      );
    const lifetime = lifetimeOf(model, prompt.caches ?? "short");
    for (const prefix of prefixes) this.entries.set(prefix, { expiry: time + lifetime, lifetime });
    return blocksRead(model, shared, tokensOf(counted));
  }
}

export function costOfCached(model: Model, cached: Cached, output: number): number {
  const [short, long] = (["short", "long"] as const).map((each) =>
    priceListOf(model, each).at(promptOf({ ...cached, output })),
  );
  return costAt(short, { ...cached, output }) + cached.longWrite * (long.cacheWrite - short.cacheWrite);
}
