import { onceEach } from "../../memo.ts";
import type { CacheSettings, Model } from "./model.ts";

/** USD a token. */
export interface Prices {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export interface Usage {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export const scaled = ({ input, cacheRead, cacheWrite, output }: Prices, times: number): Prices => ({
  input: input * times,
  cacheRead: cacheRead * times,
  cacheWrite: cacheWrite * times,
  output: output * times,
});

export const costAt = (prices: Prices, { input, cacheRead, cacheWrite, output }: Usage): number =>
  input * prices.input + cacheRead * prices.cacheRead + cacheWrite * prices.cacheWrite + output * prices.output;

export class PriceList {
  private readonly base: Prices;
  private readonly tier: Prices;
  readonly tierAbove: number;

  constructor(model: Model, retention: CacheSettings["retention"]) {
    const feeWrite = retention === "long" ? model.input * model.longWrite : model.cacheWrite;
    const write = model.cacheWrite === 0 ? model.input : feeWrite;
    const perToken = (prompt: number, output: number): Prices => ({
      input: (model.input * prompt) / 1e6,
      output: (model.output * output) / 1e6,
      cacheRead: (model.cacheRead * prompt) / 1e6,
      cacheWrite: (write * prompt) / 1e6,
    });
    this.base = perToken(1, 1);
    this.tier = model.tierAbove > 0 ? perToken(model.tierInput, model.tierOutput) : this.base;
    this.tierAbove = model.tierAbove;
  }

  at(promptTokens: number): Prices {
    return promptTokens > this.tierAbove ? this.tier : this.base;
  }

  cost(usage: Usage): number {
    return costAt(this.at(usage.input + usage.cacheRead + usage.cacheWrite), usage);
  }
}

const listsOf = onceEach((model: Model) => ({
  short: new PriceList(model, "short"),
  long: new PriceList(model, "long"),
}));

export const priceListOf = (model: Model, retention: CacheSettings["retention"]): PriceList =>
  listsOf(model)[retention];
