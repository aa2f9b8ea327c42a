import { sumOf } from "../../sum.ts";
import type { Stretch } from "../stretch.ts";
import { BlockCache, EntryCache, noCache, type PromptCache } from "./cache.ts";
import { type CacheSettings, lifetimeOf, type Model } from "./model.ts";
import { type PriceList, priceListOf, type Usage } from "./prices.ts";

/** Why a request could not read all of the one before it. */
export type MissCause =
  | "first"
  | "compaction"
  | "pruning"
  | "branch"
  | "fork"
  | "expiry"
  | "reset"
  | "model"
  | "thinking"
  | "tools"
  | "system"
  | "minimum"
  | "lookback"
  | "unmarked"
  | "no-cache";

export interface Receipt extends Usage {
  /** The prefix shared with the previous prompt: what an ideal cache would have read. */
  sharedTokens: number;
  miss: MissCause | null;
}

/** A request that is not the conversation's, such as one for a summary. */
export interface ModelCall {
  input: number;
  output: number;
  /** Which prompt it extends, and so can read from the cache. */
  extends?: "live" | "previous-call" | null;
  /** For a call that has been made already, by a real program. */
  billed?: PricedCall;
}

export interface PricedCall extends Usage {
  model: string;
  cost: number;
}

export const costOfCalls = (calls: readonly PricedCall[]): number => sumOf(calls, ({ cost }) => cost);

export function inputLimit(model: Model): number {
  return model.overflow === "input" ? model.limit : model.limit - model.requestedOutput;
}

/** One model behind its cache: what each prompt reads and writes, and why it missed. */
export class Provider {
  readonly prices: PriceList;
  readonly inputLimit: number;
  /** For the prompts stored from now on. */
  lifetime: number;
  /** Describes the last request. It is reused, so that a sweep allocates nothing per request. */
  readonly receipt: Receipt = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, sharedTokens: 0, miss: null };
  private cache: PromptCache;
  private sharedTokens = 0;
  private expiry = 0;

  constructor(
    readonly model: Model,
    private readonly settings: CacheSettings,
    systemTokens: number,
    private change: MissCause | null,
  ) {
    this.prices = priceListOf(model, settings.retention);
    this.inputLimit = inputLimit(model);
    this.lifetime = lifetimeOf(model, settings.retention);
    this.cache = this.#emptyCache(systemTokens);
  }

  request(promptTokens: number, positions: number, time: number, output: number): Receipt {
    const { receipt } = this;
    // A logged prompt can be shorter than the system prompt that the log's first request implied.
    const read = Math.min(promptTokens, this.cache.lookup(promptTokens, positions, time));
    const written = this.cache.store(promptTokens, positions, time + this.lifetime, read, output);
    receipt.cacheRead = read;
    receipt.cacheWrite = written;
    receipt.input = promptTokens - read - written;
    receipt.output = output;
    receipt.sharedTokens = this.sharedTokens;
    receipt.miss = this.change === null && read >= this.sharedTokens ? null : this.#missCause(read, time);
    this.sharedTokens = promptTokens;
    this.expiry = time + this.lifetime;
    this.change = null;
    return receipt;
  }

  /**
   * Of a stretch's requests after `last`, the one just made, and before `end`: the first that may not be steady, or
   * has other prices.
   */
  steadyUntil(stretch: Stretch, last: number, end: number): number {
    const { timeline } = stretch;
    const { resetShare } = this.settings;
    const { tierAbove } = this.prices;
    let until = Math.min(end, this.cache.steadyUntil(stretch, last));
    if (resetShare > 0) until = Math.min(until, timeline.nextReset(last + 1, resetShare));
    const crossesTier = stretch.promptAt(last) <= tierAbove && stretch.promptAt(until - 1) > tierAbove;
    return crossesTier ? stretch.lastWithin(tierAbove, last, until) + 1 : until;
  }

  /** One receipt for those of the steady requests `from` up to `to` that find the cache expired, or for the rest. */
  steadyUsage(stretch: Stretch, from: number, to: number, areLate: boolean): Receipt & { count: number } {
    const { model, lifetime } = this;
    const together = stretch.together(from, to, lifetime, areLate);
    const { count, prompts, output, previous } = together;
    const cacheRead = areLate ? 0 : this.cache.steadyReads(together, stretch, from, to, lifetime);
    const cacheWrite = model.cache === "entry" && model.cacheWrite !== 0 ? prompts - cacheRead : 0;
    const miss = model.cache === "none" ? "no-cache" : areLate ? "expiry" : null;
    return {
      input: prompts - cacheRead - cacheWrite,
      cacheRead,
      cacheWrite,
      output,
      sharedTokens: previous,
      miss,
      count,
    };
  }

  storeSteady(stretch: Stretch, from: number, to: number): void {
    this.cache.storeSteady(stretch, from, to, this.lifetime);
    this.sharedTokens = stretch.promptAt(to - 1);
    this.expiry = stretch.timeline.sentAt[to - 1] + this.lifetime;
  }

  /** What some calls would cost now. None of them writes to the cache: their prefix is about to be replaced. */
  price(
    calls: readonly ModelCall[],
    model: Model,
    livePositions: number,
    time: number,
    isQuote?: boolean,
  ): PricedCall[] {
    const isOwn = model === this.model;
    const prices = isOwn ? this.prices : priceListOf(model, this.settings.retention);
    return calls.map((call, index) => {
      if (call.billed) return { ...call.billed };
      const previous = call.extends === "previous-call" && model.cache !== "none" ? (calls[index - 1]?.input ?? 0) : 0;
      let cacheRead = previous >= model.minimum ? previous : 0;
      const { input, output } = call;
      if (call.extends === "live" && isOwn)
        cacheRead = Math.min(input, this.cache.lookup(input, livePositions + 1, time, isQuote));
      const priced = { input: input - cacheRead, cacheRead, cacheWrite: 0, output, model: model.name, cost: 0 };
      priced.cost = prices.cost(priced);
      return priced;
    });
  }

  /** The system prompt is now another, so nothing cached is of use. */
  changeSystem(tokens: number, cause: MissCause): void {
    this.changePrefix(0, cause);
    this.cache = this.#emptyCache(tokens);
  }

  /** The prompt now differs from the last one after `sharedTokens`. */
  changePrefix(sharedTokens: number, cause: MissCause): void {
    this.cache.keepPrefix(sharedTokens);
    if (sharedTokens >= this.sharedTokens) return;
    this.sharedTokens = sharedTokens;
    if (this.change === null || this.change === "pruning") this.change = cause;
  }

  #emptyCache(systemTokens: number): PromptCache {
    const { model } = this;
    if (model.cache === "entry") return new EntryCache(model, systemTokens, this.settings.renewsSystem);
    return model.cache === "block" ? new BlockCache(model) : noCache;
  }

  #missCause(read: number, time: number): MissCause | null {
    const { model, change } = this;
    if (model.cache === "none") return "no-cache";
    if (change === "first" || change === "model") return change;
    // A cache that had expired was lost whatever else happened.
    if (time > this.expiry) return "expiry";
    if (change !== null) return change;
    if (model.cache === "block") return read > 0 ? null : "minimum";
    return this.sharedTokens < model.minimum ? "minimum" : "lookback";
  }
}
