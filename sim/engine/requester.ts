import type { Receipt } from "../provider/provider.ts";
import { warmingInterval, worthWarming } from "../provider/warming.ts";
import type { InsertedKind, Request } from "./run.ts";
import type { RunState } from "./state.ts";

const UNBILLED: Receipt = { input: 0, cacheRead: 0, cacheWrite: 0, output: 0, sharedTokens: 0, miss: null };
// Its multiples, taken modulo 1, spread evenly: resets fall on the same messages under every policy.
const GOLDEN_RATIO = 0.6180339887498949;

/** The same number. One that has been a float stays one in V8, at 16 more bytes in each object that holds it. */
const unboxed = (count: number): number => ((count | 0) === count ? count | 0 : count);

/** Sends the context to the provider, and keeps the bill and the clock. */
export class Requester {
  readonly requests: Request[] = [];
  /** The meter's latest reading, to be recorded with the next request. */
  meterTokens: number | null = null;
  /** When the last accepted request of the conversation began. */
  lastStart = 0;
  private lastPromptTokens = 0;
  private lastPositions = 0;
  private warmEvery: number | null = null;
  private warmAt = Number.POSITIVE_INFINITY;

  constructor(
    private readonly state: RunState,
    private readonly recordsAll: boolean,
  ) {
    this.planWarming();
  }

  planWarming(): void {
    const { provider, setup } = this.state;
    const thinks = (): boolean => setup.conversation.thinkingChars.some((chars) => chars > 0);
    this.warmEvery = warmingInterval(provider, setup.cache.warming, thinks);
  }

  /** Asks for an answer of `output` tokens, and returns why it was refused, if it was. */
  send(kind: InsertedKind | null, output: number): Request["rejection"] {
    const { state } = this;
    const { provider, promptTokens, totals } = state;
    if (promptTokens > totals.peakPromptTokens) totals.peakPromptTokens = promptTokens;
    if (promptTokens > provider.inputLimit || state.hasOrphan) {
      const rejection = promptTokens > provider.inputLimit ? "overflow" : "orphaned-tool-result";
      totals.requests++;
      totals.rejected++;
      if (state.steps) this.record(state.steps, kind, promptTokens, UNBILLED, rejection);
      return rejection;
    }
    const { resetShare } = state.setup.cache;
    if (resetShare > 0 && (state.at * GOLDEN_RATIO) % 1 < resetShare) provider.changePrefix(0, "reset");
    this.bill(kind, promptTokens, state.positions, output);
    state.extendsLastRequest = true;
    this.lastStart = state.time;
    this.lastPromptTokens = promptTokens;
    this.lastPositions = state.positions;
    if (this.warmEvery !== null) this.warmAt = state.time + this.warmEvery;
    return null;
  }

  /** Lets time pass, warming the cache on the way if that is on. */
  waitUntil(time: number, idle: boolean): void {
    if (this.warmAt < time) this.warm(time, idle);
    this.state.time = time;
  }

  private warm(until: number, idle: boolean): void {
    const { state } = this;
    const allowed = state.extendsLastRequest && (!idle || state.setup.cache.warming === "idle");
    while (this.warmAt < until) {
      if (
        this.warmEvery === null ||
        !allowed ||
        !worthWarming(state.provider, this.lastPromptTokens, this.warmAt - this.lastStart, idle)
      ) {
        this.warmAt = Number.POSITIVE_INFINITY;
        return;
      }
      state.time = this.warmAt;
      this.bill("warming", this.lastPromptTokens, this.lastPositions, 1);
      this.warmAt += this.warmEvery;
    }
  }

  private bill(kind: InsertedKind | null, promptTokens: number, positions: number, output: number): void {
    const { provider, totals, steps, time } = this.state;
    const receipt = provider.request(promptTokens, positions, time, output);
    const prices = provider.prices.at(promptTokens);
    totals.requests++;
    totals.input += receipt.input;
    totals.cacheRead += receipt.cacheRead;
    totals.cacheWrite += receipt.cacheWrite;
    totals.output += output;
    totals.inputCost += receipt.input * prices.input;
    totals.cacheReadCost += receipt.cacheRead * prices.cacheRead;
    totals.cacheWriteCost += receipt.cacheWrite * prices.cacheWrite;
    totals.outputCost += output * prices.output;
    const { prefillRate } = provider.model;
    if (prefillRate > 0) totals.prefillSeconds += (promptTokens - receipt.cacheRead) / prefillRate;
    if (steps && (this.recordsAll || receipt.miss !== null || promptTokens > provider.model.window)) {
      this.record(steps, kind, promptTokens, receipt, null);
    }
    // These answers are never stored, so no cache may keep them.
    if (kind === "warming" || kind === "continue") provider.changePrefix(promptTokens, "reset");
  }

  private record(
    steps: NonNullable<RunState["steps"]>,
    kind: InsertedKind | null,
    promptTokens: number,
    receipt: Receipt,
    rejection: Request["rejection"],
  ): void {
    const { state, meterTokens } = this;
    const { threshold } = state;
    // Written out, not spread: a million of these must share one compact shape.
    const request: Request = {
      type: "request",
      time: state.time,
      at: state.at,
      stored: state.session.length,
      context: state.live.context,
      model: state.provider.model,
      threshold: threshold === null ? null : unboxed(threshold),
      message: kind === null ? state.at : null,
      kind,
      promptTokens: unboxed(promptTokens),
      accepted: rejection === null,
      rejection,
      failedSpan: false,
      input: unboxed(receipt.input),
      cacheRead: unboxed(receipt.cacheRead),
      cacheWrite: unboxed(receipt.cacheWrite),
      output: unboxed(receipt.output),
      sharedTokens: unboxed(receipt.sharedTokens),
      miss: receipt.miss,
      cost: state.provider.prices.cost(receipt),
      meterTokens: meterTokens === null ? null : unboxed(meterTokens),
    };
    this.meterTokens = null;
    this.requests.push(request);
    steps.push(request);
  }
}
