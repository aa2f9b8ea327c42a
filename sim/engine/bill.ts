import type { InsertedKind } from "./policy.ts";
import type { Model } from "./provider/model.ts";
import type { Prices, Usage } from "./provider/prices.ts";
import type { MissCause } from "./provider/provider.ts";

/** What a request or a call was for. */
export type BilledFor = "answer" | InsertedKind | "summary";

/** The requests that were for the same thing, met the cache in the same way, and had the same prices. */
export class BillLine implements Usage {
  count = 0;
  input = 0;
  cacheRead = 0;
  cacheWrite = 0;
  output = 0;
  /** Of the tokens not read from the cache, those that the request before had reached: what the miss lost. */
  lostTokens = 0;
  /** The tokens again, each times what its log says that it cost against the list price. The same without a log. */
  readonly paid: Usage = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0 };

  constructor(
    readonly billedFor: BilledFor,
    readonly miss: MissCause | null,
    readonly model: Model,
    readonly prices: Prices,
  ) {}

  /** `usage` is that of all `count` requests. */
  add(count: number, { input, cacheRead, cacheWrite, output }: Usage, lostTokens: number, priceFactor = 1): void {
    const { paid } = this;
    this.count += count;
    this.input += input;
    this.cacheRead += cacheRead;
    this.cacheWrite += cacheWrite;
    this.output += output;
    this.lostTokens += lostTokens;
    paid.input += input * priceFactor;
    paid.cacheRead += cacheRead * priceFactor;
    paid.cacheWrite += cacheWrite * priceFactor;
    paid.output += output * priceFactor;
  }

  /** USD. */
  costOf(part: keyof Usage): number {
    return this.paid[part] * this.prices[part];
  }

  get cost(): number {
    return this.costOf("input") + this.costOf("cacheRead") + this.costOf("cacheWrite") + this.costOf("output");
  }
}

/**
 * All that a run paid for. It adds up whole tokens and prices them at the end, so the cost is the same to the last bit
 * whether requests were billed one by one or a stretch at a time.
 */
export class Bill {
  readonly lines: BillLine[] = [];

  line(billedFor: BilledFor, miss: MissCause | null, model: Model, prices: Prices): BillLine {
    for (const line of this.lines) {
      if (line.miss === miss && line.billedFor === billedFor && line.prices === prices && line.model === model)
        return line;
    }
    const line = new BillLine(billedFor, miss, model, prices);
    // In an order that does not depend on which came first, since that is the order in which their costs are added.
    const follows = (other: BillLine): boolean =>
      other.billedFor === billedFor ? (other.miss ?? "") <= (miss ?? "") : other.billedFor < billedFor;
    this.lines.splice(this.lines.findLastIndex(follows) + 1, 0, line);
    return line;
  }
}

/** What a miss lost of the prompt before. The rest of what it did not read is new, and no cache could have had it. */
export function lostTokens(
  miss: MissCause | null,
  promptTokens: number,
  cacheRead: number,
  lastTokens: number,
): number {
  return miss === null ? 0 : Math.max(0, Math.min(promptTokens, lastTokens) - cacheRead);
}
