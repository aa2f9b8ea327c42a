import type { CacheOutcome, LoggedCompaction, Recording } from "../../conversation/recording.ts";
import type { Conditions } from "../assumptions.ts";
import { lifetimeOf, type Model } from "./model.ts";
import type { Usage } from "./prices.ts";
import type { Provider, Receipt } from "./provider.ts";

/** About twenty requests, in which an agent has done its reading after a compaction. */
const NEAR_MESSAGES = 40;
const EVENT_MISSES: Receipt["miss"][] = ["expiry", "reset", "model"];

/** Holds a replay to the prices and the cache outcomes that its log shows, as long as its model and kind of cache are the log's. */
export class Anchor {
  private readonly hasLoggedCache: boolean;
  /** The lifetime that is asked for in place of the log's, if one is. */
  private readonly otherLifetime: number | null;
  /** The first of the log's compactions that none of the run's has stood for. */
  private nextCompaction = 0;
  private outcome: CacheOutcome | null = null;
  private lastAt = -1;
  private isEdited = false;
  private followsEvent = false;

  constructor(
    private readonly recording: Recording,
    { model, cache }: Conditions,
  ) {
    const isPlain = (cache.warming === "off" || cache.warming === "agent") && cache.resetShare === 0;
    const lifetime = lifetimeOf(model, cache.retention);
    this.hasLoggedCache = isPlain && model.cache === recording.cache;
    this.otherLifetime = lifetime === recording.lifetime ? null : lifetime;
  }

  /** The policy changed what the cache holds, so the next request is not the logged one. */
  noteEdit(): void {
    this.isEdited = true;
  }

  /** The log knows nothing of a scenario's event, so it cannot overrule a miss that follows one. */
  noteEvent(): void {
    this.followsEvent = true;
  }

  /**
   * Only the first request for an answer meets what the logged one met. Under another lifetime, it does so only if it
   * comes so soon after the one before that neither has run out.
   */
  prepare(provider: Provider, at: number, secondsSinceLast: number): void {
    const { otherLifetime, recording } = this;
    const follows = this.hasLoggedCache && provider.model.name === recording.model && at !== this.lastAt;
    const logged = follows ? recording.requests[at] : undefined;
    if (logged && otherLifetime === null) provider.lifetime = logged.lifetime;
    const mayDiffer = otherLifetime !== null && secondsSinceLast > Math.min(otherLifetime, recording.lifetime);
    this.outcome = (!mayDiffer && logged?.outcome) || null;
    this.lastAt = at;
  }

  /** The log's compaction that one made now stands for: one that has passed without it, or is about to come. */
  claimCompaction(at: number): LoggedCompaction | null {
    const logged = this.recording.compactions[this.nextCompaction];
    if (!logged || logged.at > at + NEAR_MESSAGES) return null;
    this.nextCompaction++;
    return logged;
  }

  /** For a call that the log does not have, made on the way to an answer. */
  callFactor(model: Model, answer: number): number {
    return this.recording.requests[answer]?.isPaid === false ? 0 : this.priceFactor(model);
  }

  correct(receipt: Receipt, lastTokens: number): void {
    const predicted = receipt.cacheRead;
    if (this.followsEvent && EVENT_MISSES.includes(receipt.miss)) this.noteEdit();
    if (this.outcome) followOutcome(receipt, this.outcome, lastTokens, this.isEdited);
    if (receipt.cacheRead !== predicted && receipt.miss !== "first") {
      receipt.sharedTokens = Math.max(receipt.sharedTokens, receipt.cacheRead);
      const missed = 2 * receipt.cacheRead < receipt.sharedTokens;
      if (missed) receipt.miss ??= "reset";
      else if (receipt.miss === "expiry" || receipt.miss === "lookback") receipt.miss = null;
    }
    this.isEdited = this.followsEvent = false;
  }

  /** On another model, all that carries over is which requests the session paid for. */
  priceFactor(model: Model, at = -1): number {
    const logged = this.recording.requests[at];
    if (model.name !== this.recording.model) return Number(logged?.isPaid ?? true);
    return logged?.priceFactor ?? this.recording.callFactor;
  }
}

/**
 * Corrects what the cache rules predict by what a log shows. An untouched prompt falls as far short of the one before
 * as the logged one did. An edited one follows the rules, but reads no more than the logged one did if that missed.
 */
function followOutcome(usage: Usage, outcome: CacheOutcome, lastTokens: number, isEdited: boolean): void {
  if (outcome.followsCompaction && !isEdited) return;
  const prompt = usage.input + usage.cacheRead + usage.cacheWrite;
  const missed = outcome.followsCompaction || outcome.shortfall > outcome.cacheRead;
  const read = isEdited ? usage.cacheRead : missed ? prompt : lastTokens - outcome.shortfall;
  const writes = outcome.input !== null || (isEdited && usage.cacheWrite > 0);
  usage.cacheRead = Math.max(0, Math.min(read, missed ? outcome.cacheRead : prompt));
  usage.cacheWrite = writes ? Math.max(0, prompt - usage.cacheRead - (outcome.input ?? 0)) : 0;
  usage.input = prompt - usage.cacheRead - usage.cacheWrite;
}
