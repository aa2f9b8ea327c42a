import type { CacheSettings } from "./model.ts";
import type { Provider } from "./provider.ts";

const WORTH_DOLLARS = 0.05;
const WORKING = { chanceOfUse: 1, giveUpSeconds: 3600 };
const IDLE = { chanceOfUse: 0.15, giveUpSeconds: 1800 };

/** Seconds between Pi's warming requests, or `null` where it sends none. */
export function warmingInterval(
  provider: Provider,
  mode: CacheSettings["warming"],
  thinks: () => boolean,
): number | null {
  const { warmable, cache } = provider.model;
  if (mode === "off" || cache === "none" || warmable === "never") return null;
  if (warmable === "without-thinking" && thinks()) return null;
  const interval = Math.min(0.9 * provider.lifetime, provider.lifetime - 10);
  return interval >= 1 ? interval : null;
}

/** Pi's rule: warm while the miss that it may prevent outweighs the read that it costs. */
export function worthWarming(
  provider: Provider,
  promptTokens: number,
  secondsSinceRequest: number,
  idle: boolean,
): boolean {
  const { chanceOfUse, giveUpSeconds } = idle ? IDLE : WORKING;
  const prices = provider.prices.at(promptTokens);
  const read = promptTokens * prices.cacheRead;
  const saving = chanceOfUse * (promptTokens * prices.cacheWrite - read) - (read + prices.output);
  return secondsSinceRequest <= giveUpSeconds && saving >= WORTH_DOLLARS;
}
