import type { Conversation } from "../conversation/conversation.ts";
import { onceEach } from "../memo.ts";
import type { Conditions } from "./assumptions.ts";
import { Bill, lostTokens } from "./bill.ts";
import { sharedPrefixTokens } from "./changes.ts";
import type { Journal } from "./journal.ts";
import type { Live } from "./live.ts";
import type { Billed, InsertedKind, Rejection } from "./policy.ts";
import type { Prompt } from "./prompt.ts";
import { Anchor } from "./provider/anchor.ts";
import type { Model } from "./provider/model.ts";
import { priceListOf } from "./provider/prices.ts";
import type { MissCause, ModelCall, PricedCall, Receipt } from "./provider/provider.ts";
import { Provider } from "./provider/provider.ts";
import { Warmer } from "./provider/warming.ts";
import type { Stretch } from "./stretch.ts";
import { meetsReset, type Timeline } from "./timeline.ts";
import type { Totals } from "./totals.ts";

const UNBILLED: Receipt = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, sharedTokens: 0, miss: null };

const thinks = onceEach(({ thinkingChars }: Conversation) => thinkingChars.some((chars) => chars > 0));

/** Told of each request that is sent by itself, once it is billed or refused. */
export type OnRequest = (
  kind: InsertedKind | null,
  promptTokens: number,
  receipt: Receipt,
  cost: number,
  rejection: Rejection | null,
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
  /** For the next request alone. */
  told: Billed | null = null;
  private lastTokens = 0;
  private lastPositions = 0;
  /** The cache of the context that is not in use: the parent's during a fork, and a fork's between two. */
  private otherProvider: Provider | null = null;
  private warmer: Warmer;
  readonly anchor: Anchor | null;
  /** What the last request cost against the list price, by its log. */
  private priceFactor = 1;

  constructor(
    private readonly conditions: Conditions,
    private readonly timeline: Timeline,
    private readonly totals: Totals,
    systemTokens: number,
    private readonly onRequest: OnRequest | null,
    private readonly agentWarms: boolean,
  ) {
    this.provider = new Provider(conditions.model, conditions.cache, systemTokens, "first");
    this.warmer = this.#newWarmer();
    const { recording } = conditions.conversation;
    this.anchor = recording ? new Anchor(recording, conditions) : null;
    totals.otherCost = recording?.otherCost ?? 0;
  }

  /** Asks for an answer of `output` tokens, and returns why it was refused, if it was. */
  send(prompt: Prompt, at: number, kind: InsertedKind | null, output: number): Rejection | null {
    const { provider, totals, told } = this;
    const { positions } = prompt;
    const tokens = told?.promptTokens ?? prompt.tokens;
    this.told = null;
    if (tokens > totals.peakPromptTokens) totals.peakPromptTokens = tokens;
    let rejection: Rejection | null = tokens > provider.inputLimit ? "overflow" : prompt.unpaired;
    if (told) rejection = "rejection" in told ? told.rejection : null;
    if (rejection === null) {
      const isTold = told && "receipt" in told;
      const receipt = isTold ? this.#billAsTold(kind, told, output) : this.#bill(kind, tokens, positions, output, at);
      this.#tell(kind, tokens, receipt);
      this.#noteStart(tokens, positions);
    } else {
      totals.requests++;
      totals.rejected++;
      this.onRequest?.(kind, tokens, UNBILLED, 0, rejection);
    }
    return rejection;
  }

  /** Sends a stretch's requests `from` up to `to`, none of which can be refused. */
  sendAll(stretch: Stretch, from: number, to: number, journal: Journal | null): void {
    const { provider, totals } = this;
    const { answers, sentAt } = this.timeline;
    for (let request = from; request < to; ) {
      const tokens = stretch.promptAt(request);
      this.time = sentAt[request];
      const receipt = this.#bill(
        null,
        tokens,
        stretch.positionsAt(request),
        stretch.outputAt(request),
        answers[request],
      );
      journal?.addReceipt(request, receipt, this.priceFactor);
      // A log has something to say of each of its requests.
      const until = this.anchor ? request + 1 : provider.steadyUntil(stretch, request, to);
      if (until > request + 1) {
        this.#billSteady(stretch, request + 1, until, false);
        this.#billSteady(stretch, request + 1, until, true);
        provider.storeSteady(stretch, request + 1, until);
        this.time = sentAt[until - 1];
      }
      this.#noteStart(stretch.promptAt(until - 1), stretch.positionsAt(until - 1));
      request = until;
    }
    totals.peakPromptTokens = Math.max(totals.peakPromptTokens, this.lastTokens);
  }

  call(calls: readonly ModelCall[], model: Model, livePositions: number, at: number): PricedCall[] {
    const { assume, cache } = this.conditions;
    const prices = priceListOf(model, cache.retention);
    const { answers, requestsBefore } = this.timeline;
    const factor = this.anchor?.callFactor(model, answers[requestsBefore[at]]) ?? 1;
    const priced = this.provider.price(calls, model, livePositions, this.time);
    for (const call of priced) {
      // A real program's call may be dearer than the list's plain price, for its long writes.
      const paid = calls[0].billed ? call.cost / (prices.cost(call) || 1) : factor;
      call.cost *= factor;
      this.billed
        .line("summary", null, model, prices.at(call.input + call.cacheRead + call.cacheWrite))
        .add(1, call, 0, paid);
      const seconds = call.input / (model.prefillRate || assume.readRate) + call.output / assume.writeRate;
      this.busyUntil = Math.max(this.busyUntil, this.time) + seconds;
    }
    return priced;
  }

  get secondsToWarming(): number {
    return this.warmer.dueAt - this.time;
  }

  /** The first message from `next` on that may take so long that the cache is warmed, or an idle timer runs out. */
  firstLongWait(next: number, idleSeconds = Number.POSITIVE_INFINITY): number {
    const { timeline } = this;
    const patience = Math.min(idleSeconds, this.warmer.interval);
    if (patience === Number.POSITIVE_INFINITY) return timeline.answers[timeline.requests];
    const request = timeline.requestsBefore[next];
    if (timeline.sentAt[request] > this.lastStart + patience) return next;
    return timeline.answers[timeline.nextGap(request, patience)];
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
    while (this.warmer.dueAt < time) this.#warm(idle);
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
    const other = this.otherProvider ?? new Provider(context.model, this.conditions.cache, system.tokens, "fork");
    [this.provider, this.otherProvider] = [other, this.provider];
    this.anchor?.noteEdit();
    if (context.parent) other.changePrefix(system.tokens, "fork");
    this.warmer = this.#newWarmer();
  }

  switchModel({ context, system }: Live): void {
    this.provider = new Provider(context.model, this.conditions.cache, system.tokens, "model");
    this.otherProvider = null;
    this.warmer = this.#newWarmer();
  }

  #warm(idle: boolean): void {
    this.time = this.warmer.dueAt;
    const { lastTokens, lastPositions } = this;
    if (this.warmer.goesOn(idle))
      this.#tell("warming", lastTokens, this.#bill("warming", lastTokens, lastPositions, 1));
  }

  #newWarmer(): Warmer {
    const { cache, conversation } = this.conditions;
    // Whatever warming a logged agent did is in its log.
    const own = this.agentWarms && !conversation.recording ? "idle" : "off";
    return new Warmer(this.provider, cache.warming === "agent" ? own : cache.warming, () => thinks(conversation));
  }

  #noteStart(tokens: number, positions: number): void {
    this.lastStart = this.time;
    this.lastTokens = tokens;
    this.lastPositions = positions;
    this.warmer.start(tokens, this.time);
  }

  #tell(kind: InsertedKind | null, tokens: number, receipt: Receipt): void {
    this.onRequest?.(kind, tokens, receipt, this.provider.prices.cost(receipt) * this.priceFactor, null);
  }

  #billSteady(stretch: Stretch, from: number, to: number, areLate: boolean): void {
    const { provider } = this;
    const usage = provider.steadyUsage(stretch, from, to, areLate);
    if (usage.count === 0) return;
    this.billed
      .line("answer", usage.miss, provider.model, provider.prices.at(stretch.promptAt(from)))
      .add(usage.count, usage, usage.miss ? usage.sharedTokens : 0);
    this.totals.requests += usage.count;
  }

  #billAsTold(kind: InsertedKind | null, told: Extract<Billed, { receipt: Receipt }>, output: number): Receipt {
    const { prices } = this.provider;
    const receipt = { ...told.receipt, output };
    const cost = told.promptCost + output * prices.at(told.promptTokens).output;
    this.priceFactor = cost / (prices.cost(receipt) || 1);
    return this.#record(kind, told.promptTokens, receipt);
  }

  #record(kind: InsertedKind | null, tokens: number, receipt: Receipt): Receipt {
    const { provider } = this;
    this.billed
      .line(kind ?? "answer", receipt.miss, provider.model, provider.prices.at(tokens))
      .add(1, receipt, lostTokens(receipt.miss, tokens, receipt.cacheRead, this.lastTokens), this.priceFactor);
    this.totals.requests++;
    return receipt;
  }

  #bill(kind: InsertedKind | null, tokens: number, positions: number, output: number, at = -1): Receipt {
    const { provider, anchor } = this;
    if (kind !== "warming" && meetsReset(at, this.conditions.cache.resetShare)) provider.changePrefix(0, "reset");
    anchor?.prepare(provider, at, this.time - this.lastStart);
    const receipt = provider.request(tokens, positions, this.time, output);
    anchor?.correct(receipt, this.lastTokens);
    this.priceFactor = anchor?.priceFactor(provider.model, at) ?? 1;
    this.#record(kind, tokens, receipt);
    // Only these answers are stored, so no cache may keep another.
    if (kind !== null && kind !== "reread") provider.changePrefix(tokens, "reset");
    return receipt;
  }
}
