import type { CacheSettings } from "./model.ts";
import type { Provider } from "./provider.ts";

const WORTH_DOLLARS = 0.05;
const WORKING = { chanceOfUse: 1, giveUpSeconds: 3600 };
const IDLE = { chanceOfUse: 0.15, giveUpSeconds: 1800 };

/** Pi's cache warming: it resends the last request shortly before the cache expires, while that is likely to pay. */
export class Warmer {
  /** Infinite if it never warms. */
  readonly interval: number;
  private promptTokens = 0;
  private sentAt = 0;
  /** When the next warming request is due. */
  dueAt = Number.POSITIVE_INFINITY;

  constructor(
    private readonly provider: Provider,
    private readonly mode: CacheSettings["warming"],
    thinks: () => boolean,
  ) {
    const { lifetime, model } = provider;
    const isOff = mode === "off" || model.cache === "none" || model.warmable === "never";
    const interval =
      isOff || (model.warmable === "without-thinking" && thinks()) ? 0 : Math.min(0.9 * lifetime, lifetime - 10);
    this.interval = interval >= 1 ? interval : Number.POSITIVE_INFINITY;
  }

  start(promptTokens: number, time: number): void {
    this.promptTokens = promptTokens;
    this.sentAt = time;
    this.dueAt = time + this.interval;
  }

  stop(): void {
    this.dueAt = Number.POSITIVE_INFINITY;
  }

  /** Whether the request that is due is worth sending. If not, no later one is due either. */
  goesOn(idle: boolean): boolean {
    const { dueAt, promptTokens } = this;
    const { chanceOfUse, giveUpSeconds } = idle ? IDLE : WORKING;
    const prices = this.provider.prices.at(promptTokens);
    const read = promptTokens * prices.cacheRead;
    // The miss that it may prevent, against the read that it costs.
    const saving = chanceOfUse * (promptTokens * prices.cacheWrite - read) - (read + prices.output);
    const goesOn = (!idle || this.mode === "idle") && dueAt - this.sentAt <= giveUpSeconds && saving >= WORTH_DOLLARS;
    this.dueAt = goesOn ? dueAt + this.interval : Number.POSITIVE_INFINITY;
    return goesOn;
  }
}
