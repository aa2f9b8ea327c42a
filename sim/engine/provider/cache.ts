import type { Stretch, Together } from "../stretch.ts";
import type { Model } from "./model.ts";

/** A provider's prompt cache. It follows one line of history, so an entry is just a length of the current prompt. */
export interface PromptCache {
  /**
   * Tokens that a prompt could read at this time. `positions` is its length in lookback positions. Entries that are
   * longer than it may be dropped, unless it is for a quote, and so is never sent.
   */
  lookup(promptTokens: number, positions: number, time: number, isQuote?: boolean): number;
  /** Stores an accepted prompt that read `read` tokens, and returns the tokens billed as writes. */
  store(promptTokens: number, positions: number, expiry: number, read: number, output: number): number;
  /** The prompt now differs after this many tokens. */
  keepPrefix(sharedTokens: number): void;

  // A request is steady if it reads all that the one before it left in the cache, or nothing because that has expired.

  /** The first request after `last`, the one just stored, that may not be steady. */
  steadyUntil(stretch: Stretch, last: number): number;
  /** What the steady requests `from` up to `to` read, given those that come `inTime`. What it holds now is of no account. */
  steadyReads(inTime: Together, stretch: Stretch, from: number, to: number, lifetime: number): number;
  /** Stores them. */
  storeSteady(stretch: Stretch, from: number, to: number, lifetime: number): void;
}

export const noCache: PromptCache = {
  lookup: () => 0,
  store: () => 0,
  keepPrefix: () => {},
  steadyUntil: ({ timeline }) => timeline.requests,
  steadyReads: () => 0,
  storeSteady: () => {},
};

/** The entries of the requests `from` up to `to` of a stretch, all of which have had a next request. */
interface Layers {
  stretch: Stretch;
  from: number;
  to: number;
  lifetime: number;
}

/** Anthropic's kind: each request stores an entry at its breakpoints, and only a whole entry can be read. */
export class EntryCache implements PromptCache {
  // A stack of the entries after the system prompt, shortest first.
  private readonly tokens: number[] = [];
  private readonly positions: number[] = [];
  private readonly expiries: number[] = [];
  /** Where one slot stands for a stretch's entries, which are worked out only if an edit uncovers them. Never the top. */
  private readonly layers: (Layers | null)[] = [];
  private size = 0;
  private systemExpiry = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly model: Model,
    private readonly systemTokens: number,
    private readonly renewsSystem: boolean,
  ) {}

  lookup(promptTokens: number, positions: number, time: number, isQuote?: boolean): number {
    // A cached answer can be longer than what came back in the prompt, when its reasoning was left out.
    if (this.model.cachesOutput && !isQuote) this.keepPrefix(promptTokens);
    // Shorter entries are older and further back, so they cannot hit where the longest does not.
    const top = this.size - 1;
    if (top >= 0 && time <= this.expiries[top] && positions - this.positions[top] < this.model.lookback) {
      return this.tokens[top];
    }
    return time <= this.systemExpiry ? this.systemTokens : 0;
  }

  store(promptTokens: number, positions: number, expiry: number, read: number, output: number): number {
    const { minimum, cacheWrite } = this.model;
    if (promptTokens < minimum) return 0;
    if (read > this.systemTokens) this.expiries[this.size - 1] = expiry;
    if (this.systemTokens >= minimum && (this.renewsSystem || read <= this.systemTokens)) this.systemExpiry = expiry;
    this.#pushPrompt(promptTokens, positions, expiry, output);
    return cacheWrite === 0 ? 0 : promptTokens - read;
  }

  keepPrefix(sharedTokens: number): void {
    while (this.size > 0) {
      const top = this.size - 1;
      const layers = this.layers[top];
      if (this.tokens[top] > sharedTokens) this.size--;
      else if (layers) this.#uncover(layers, sharedTokens);
      else break;
    }
    if (sharedTokens < this.systemTokens) this.systemExpiry = Number.NEGATIVE_INFINITY;
  }

  steadyUntil(stretch: Stretch, last: number): number {
    const tokens = stretch.promptAt(last);
    const hasEntry = tokens >= this.model.minimum && tokens > this.systemTokens;
    return 1 + (hasEntry ? stretch.track.nextLeap(last, this.model.lookback) : last);
  }

  steadyReads({ previous }: Together, stretch: Stretch, from: number, to: number, lifetime: number): number {
    return previous + (this.model.cachesOutput ? stretch.echoesInTime(from, to, lifetime) : 0);
  }

  storeSteady(stretch: Stretch, from: number, to: number, lifetime: number): void {
    const last = to - 1;
    // The entries of the request before them become the first of the layers.
    this.size -= this.model.cachesOutput ? 2 : 1;
    this.#push(stretch.promptAt(from - 1), 0, 0, { stretch, from: from - 1, to: last, lifetime });
    const { sentAt } = stretch.timeline;
    const renewal = this.renewsSystem ? last : stretch.lastLate(from, to, lifetime);
    if (renewal !== null && this.systemTokens >= this.model.minimum) this.systemExpiry = sentAt[renewal] + lifetime;
    this.#pushPrompt(
      stretch.promptAt(last),
      stretch.positionsAt(last),
      sentAt[last] + lifetime,
      stretch.outputAt(last),
    );
  }

  #pushPrompt(tokens: number, positions: number, expiry: number, output: number): void {
    this.#push(tokens, positions, expiry);
    if (this.model.cachesOutput) this.#push(tokens + output, positions, expiry);
  }

  /** Lays out the entries of the last request among the top layers that lies within a prefix, and drops later ones. */
  #uncover(layers: Layers, sharedTokens: number): void {
    const { stretch, from, to, lifetime } = layers;
    const request = stretch.lastWithin(sharedTokens, from, to);
    layers.to = request;
    if (request === from) this.size--;
    const { sentAt } = stretch.timeline;
    const tokens = stretch.promptAt(request);
    const positions = stretch.positionsAt(request);
    const output = stretch.outputAt(request);
    const isEchoed = this.model.cachesOutput && tokens + output <= stretch.promptAt(request + 1);
    // The next request renewed the longest entry that it could read.
    const renewedAt = sentAt[stretch.timeline.followsGap(request + 1, lifetime) ? request : request + 1];
    this.#push(tokens, positions, (isEchoed ? sentAt[request] : renewedAt) + lifetime);
    if (isEchoed) this.#push(tokens + output, positions, renewedAt + lifetime);
  }

  #push(tokens: number, positions: number, expiry: number, layers: Layers | null = null): void {
    const slot = this.size++;
    this.tokens[slot] = tokens;
    this.positions[slot] = positions;
    this.expiries[slot] = expiry;
    this.layers[slot] = layers;
  }
}

/** The kind in vLLM and older OpenAI models: any shared prefix hits, in whole blocks, and writing is free. */
export class BlockCache implements PromptCache {
  private storedTokens = 0;
  private expiry = Number.NEGATIVE_INFINITY;

  constructor(private readonly model: Model) {}

  lookup(promptTokens: number, _positions: number, time: number): number {
    return time > this.expiry ? 0 : blocksRead(this.model, this.storedTokens, promptTokens);
  }

  store(promptTokens: number, _positions: number, expiry: number, _read: number, output: number): number {
    this.storedTokens = this.model.cachesOutput ? promptTokens + output : promptTokens;
    this.expiry = expiry;
    return 0;
  }

  keepPrefix(sharedTokens: number): void {
    this.storedTokens = Math.min(this.storedTokens, sharedTokens);
  }

  steadyUntil(stretch: Stretch, last: number): number {
    const { blockSize, minimum } = this.model;
    return stretch.promptAt(last) > minimum + blockSize ? stretch.timeline.requests : last + 1;
  }

  /** Rounding down to whole blocks has no prefix sum, so this one total is made request by request. */
  steadyReads(_inTime: Together, stretch: Stretch, from: number, to: number, lifetime: number): number {
    const { cachesOutput } = this.model;
    let total = 0;
    for (let before = from - 1; before < to - 1; before++) {
      if (stretch.timeline.followsGap(before + 1, lifetime)) continue;
      const stored = stretch.promptAt(before) + (cachesOutput ? stretch.outputAt(before) : 0);
      total += blocksRead(this.model, stored, stretch.promptAt(before + 1));
    }
    return total;
  }

  storeSteady(stretch: Stretch, _from: number, to: number, lifetime: number): void {
    this.store(stretch.promptAt(to - 1), 0, stretch.timeline.sentAt[to - 1] + lifetime, 0, stretch.outputAt(to - 1));
  }
}

/** What a block cache reads of a prompt that begins with so many stored tokens. */
export function blocksRead({ blockSize, minimum }: Model, storedTokens: number, promptTokens: number): number {
  // The last token is always computed, to have something to sample from.
  const shared = Math.min(storedTokens, Math.max(0, promptTokens - 1));
  const read = Math.floor(shared / blockSize) * blockSize;
  return read < minimum ? 0 : read;
}
