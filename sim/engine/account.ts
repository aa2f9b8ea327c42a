import type { Assumptions } from "./assumptions.ts";
import { Bill, lostTokens } from "./bill.ts";
import { sharedPrefixTokens } from "./changes.ts";
import type { Live } from "./live.ts";
import type { InsertedKind, Rejection } from "./policy.ts";
import type { Prompt } from "./prompt.ts";
import { Anchor } from "./provider/anchor.ts";
import type { Model } from "./provider/model.ts";
import { priceListOf } from "./provider/prices.ts";
import type { MissCause, ModelCall, PricedCall, Receipt } from "./provider/provider.ts";
import { Provider } from "./provider/provider.ts";
import { Warmer } from "./provider/warming.ts";
import type { Setup } from "./run.ts";
import type { Totals } from "./totals.ts";

const UNBILLED: Receipt = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, sharedTokens: 0, miss: null };
// Its multiples, taken modulo 1, spread evenly: resets fall on the same messages under every policy.
const GOLDEN_RATIO = 0.6180339887498949;

/** Told of each request once it is billed or refused. */
export type OnRequest = (
  kind: InsertedKind | null,
  promptTokens: number,
  receipt: Receipt,
  rejection: Rejection | null,
  priceFactor: number,
) => void;

/** The agent's dealings with the provider: the clock, the cache and the bill. */
export class Account {
  readonly billed = new Bill();
  time = 0;
  provider: Provider;
  /** When the last accepted request began. */
  lastStart = 0;
  /** When the calls made so far will have been answered. The conversation's own clock does not stop for them. */
  busyUntil = 0;
  userAwayUntil = 0;
  private lastTokens = 0;
  private lastPositions = 0;
  /** The cache of the context that is not in use: the parent's during a fork, and a fork's between two. */
  private otherProvider: Provider | null = null;
  private warmer: Warmer;
  readonly anchor: Anchor | null;
  private readonly speeds: Assumptions;

  constructor(
    private readonly setup: Setup,
    private readonly totals: Totals,
    systemTokens: number,
    private readonly onRequest: OnRequest | null,
  ) {
    this.provider = new Provider(setup.model, setup.cache, systemTokens, "first");
    this.speeds = setup.assume;
    this.warmer = this.newWarmer();
    const { recording } = setup.conversation;
    this.anchor = recording ? new Anchor(recording, setup) : null;
    totals.otherCost = recording?.otherCost ?? 0;
  }

  /** Asks for an answer of `output` tokens, and returns why it was refused, if it was. */
  send(prompt: Prompt, at: number, kind: InsertedKind | null, output: number): Rejection | null {
    const { provider, totals } = this;
    const { tokens, positions } = prompt;
    if (tokens > totals.peakPromptTokens) totals.peakPromptTokens = tokens;
    const rejection = tokens > provider.inputLimit ? "overflow" : prompt.unpaired;
    if (rejection !== null) {
      this.onRequest?.(kind, tokens, UNBILLED, rejection, 1);
      totals.requests++;
      totals.rejected++;
      return rejection;
    }
    const { resetShare } = this.setup.cache;
    if (resetShare > 0 && (at * GOLDEN_RATIO) % 1 < resetShare) provider.changePrefix(0, "reset");
    this.bill(kind, tokens, positions, output, at);
    this.lastStart = this.time;
    this.lastTokens = tokens;
    this.lastPositions = positions;
    this.warmer.start(tokens, this.time);
    return null;
  }

  call(calls: readonly ModelCall[], model: Model, livePositions: number): PricedCall[] {
    const { totals } = this;
    const { readRate, writeRate } = this.speeds;
    const priced = this.provider.price(calls, model, livePositions, this.time);
    for (const call of priced) {
      call.cost *= this.anchor?.priceFactor(model) ?? 1;
      this.billed
        .line("summary", null, model, priceListOf(model, this.setup.cache.retention).at(call.input + call.cacheRead))
        .add(1, call, 0, this.anchor?.priceFactor(model) ?? 1);
      totals.summaryCalls++;
      totals.summaryInput += call.input + call.cacheRead;
      totals.summaryOutput += call.output;
      totals.summaryCost += call.cost;
      if (model.prefillRate > 0) totals.prefillSeconds += call.input / model.prefillRate;
      const seconds = call.input / (model.prefillRate || readRate) + call.output / writeRate;
      this.busyUntil = Math.max(this.busyUntil, this.time) + seconds;
    }
    return priced;
  }

  /** Waits for the calls under way, and returns the seconds of that which the user is there for. */
  waitForCalls(): number {
    const seconds = Math.max(0, this.busyUntil - Math.max(this.time, this.userAwayUntil));
    this.busyUntil = 0;
    this.totals.waitSeconds += seconds;
    return seconds;
  }

  /** Lets time pass, warming the cache on the way if that is on. */
  waitUntil(time: number, idle: boolean): void {
    while (this.warmer.dueAt < time) this.warm(idle);
    this.time = time;
  }

  /** The cache keeps the prefix that two prompts share. */
  changePrompt({ live: before, dropped }: Prompt, after: Live, cause: MissCause): void {
    const shared = before.system === after.system ? sharedPrefixTokens(before, after) : null;
    if (shared === null) this.provider.changeSystem(after.system.tokens, cause);
    else this.provider.changePrefix(Math.max(after.system.tokens, shared - dropped), cause);
    if ((shared ?? 0) - dropped < this.lastTokens) this.anchor?.noteEdit();
    this.warmer.stop();
  }

  resetCache(keptTokens: number): void {
    this.provider.changePrefix(keptTokens, "reset");
    this.otherProvider?.changePrefix(keptTokens, "reset");
  }

  /** Turns from a context's cache to its fork's, or back. */
  swapCaches({ context, system }: Live): void {
    const other = this.otherProvider ?? new Provider(context.model, this.setup.cache, system.tokens, "fork");
    [this.provider, this.otherProvider] = [other, this.provider];
    this.anchor?.noteEdit();
    if (context.parent) other.changePrefix(system.tokens, "fork");
    this.warmer = this.newWarmer();
  }

  switchModel({ context, system }: Live): void {
    this.provider = new Provider(context.model, this.setup.cache, system.tokens, "model");
    this.otherProvider = null;
    this.warmer = this.newWarmer();
  }

  private warm(idle: boolean): void {
    this.time = this.warmer.dueAt;
    if (this.warmer.goesOn(idle)) this.bill("warming", this.lastTokens, this.lastPositions, 1);
  }

  private newWarmer(): Warmer {
    const { cache, conversation } = this.setup;
    return new Warmer(this.provider, cache.warming, () => conversation.thinkingChars.some((chars) => chars > 0));
  }

  private bill(kind: InsertedKind | null, promptTokens: number, positions: number, output: number, at = -1): void {
    const { provider, totals, anchor } = this;
    anchor?.prepare(provider, at);
    const receipt = provider.request(promptTokens, positions, this.time, output);
    anchor?.correct(receipt, this.lastTokens);
    const factor = anchor?.priceFactor(provider.model, at) ?? 1;
    const prices = provider.prices.at(promptTokens);
    this.onRequest?.(kind, promptTokens, receipt, null, factor);
    this.billed
      .line(kind ?? "answer", receipt.miss, provider.model, prices)
      .add(1, receipt, lostTokens(receipt.miss, promptTokens, receipt.cacheRead, this.lastTokens), factor);
    totals.requests++;
    totals.input += receipt.input;
    totals.cacheRead += receipt.cacheRead;
    totals.cacheWrite += receipt.cacheWrite;
    totals.output += output;
    totals.inputCost += receipt.input * prices.input * factor;
    totals.cacheReadCost += receipt.cacheRead * prices.cacheRead * factor;
    totals.cacheWriteCost += receipt.cacheWrite * prices.cacheWrite * factor;
    totals.outputCost += output * prices.output * factor;
    const { prefillRate } = provider.model;
    if (prefillRate > 0) totals.prefillSeconds += (promptTokens - receipt.cacheRead) / prefillRate;
    // Only these answers are stored, so no cache may keep another.
    if (kind !== null && kind !== "reread") provider.changePrefix(promptTokens, "reset");
  }
}
