import type { Model } from "./model.ts";

/** A provider's prompt cache. It follows one line of history, so an entry is just a length of the current prompt. */
export interface PromptCache {
  /** Tokens that a prompt could read at this time. `positions` is its length in lookback positions. */
  lookup(promptTokens: number, positions: number, time: number): number;
  /** Stores an accepted prompt that read `read` tokens, and returns the tokens billed as writes. */
  store(promptTokens: number, positions: number, expiry: number, read: number, output: number): number;
  /** The prompt now differs after this many tokens. */
  keepPrefix(sharedTokens: number): void;
}

export const noCache: PromptCache = { lookup: () => 0, store: () => 0, keepPrefix: () => {} };

/** Anthropic's kind: each request stores an entry at its breakpoints, and only a whole entry can be read. */
export class EntryCache implements PromptCache {
  // A stack of the entries after the system prompt, shortest first.
  private readonly tokens: number[] = [];
  private readonly positions: number[] = [];
  private readonly expiries: number[] = [];
  private size = 0;
  private systemExpiry = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly model: Model,
    private readonly systemTokens: number,
    private readonly renewsSystem: boolean,
  ) {}

  lookup(promptTokens: number, positions: number, time: number): number {
    // A cached answer can be longer than what came back in the prompt, when its reasoning was left out.
    if (this.model.cachesOutput) this.keepPrefix(promptTokens);
    // Shorter entries are older and further back, so they cannot hit where the longest does not.
    const top = this.size - 1;
    if (top >= 0 && time <= this.expiries[top] && positions - this.positions[top] < this.model.lookback) {
      return this.tokens[top];
    }
    return time <= this.systemExpiry ? this.systemTokens : 0;
  }

  store(promptTokens: number, positions: number, expiry: number, read: number, output: number): number {
    const { minimum, cachesOutput, cacheWrite } = this.model;
    if (promptTokens < minimum) return 0;
    if (read > this.systemTokens) this.expiries[this.size - 1] = expiry;
    if (this.systemTokens >= minimum && (this.renewsSystem || read <= this.systemTokens)) this.systemExpiry = expiry;
    this.push(promptTokens, positions, expiry);
    if (cachesOutput) this.push(promptTokens + output, positions, expiry);
    return cacheWrite === 0 ? 0 : promptTokens - read;
  }

  keepPrefix(sharedTokens: number): void {
    while (this.size > 0 && this.tokens[this.size - 1] > sharedTokens) this.size--;
    if (sharedTokens < this.systemTokens) this.systemExpiry = Number.NEGATIVE_INFINITY;
  }

  private push(tokens: number, positions: number, expiry: number): void {
    const slot = this.size++;
    this.tokens[slot] = tokens;
    this.positions[slot] = positions;
    this.expiries[slot] = expiry;
  }
}

/** The kind in vLLM and older OpenAI models: any shared prefix hits, in whole blocks, and writing is free. */
export class BlockCache implements PromptCache {
  private storedTokens = 0;
  private expiry = Number.NEGATIVE_INFINITY;

  constructor(private readonly model: Model) {}

  lookup(promptTokens: number, _positions: number, time: number): number {
    if (time > this.expiry) return 0;
    // The last token is always computed, to have something to sample from.
    const shared = Math.min(this.storedTokens, Math.max(0, promptTokens - 1));
    const read = shared - (shared % this.model.blockSize);
    return read < this.model.minimum ? 0 : read;
  }

  store(promptTokens: number, _positions: number, expiry: number, _read: number, output: number): number {
    this.storedTokens = this.model.cachesOutput ? promptTokens + output : promptTokens;
    this.expiry = expiry;
    return 0;
  }

  keepPrefix(sharedTokens: number): void {
    this.storedTokens = Math.min(this.storedTokens, sharedTokens);
  }
}
