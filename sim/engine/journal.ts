import type { Context } from "./context.ts";
import type { Ledger } from "./ledger.ts";
import { Live } from "./live.ts";
import type { CheckPoint, InsertedKind, Policy, Rejection, Reported } from "./policy.ts";
import type { Provider, Receipt } from "./provider/provider.ts";
import { type Moment, Request, type Step } from "./steps.ts";
import type { Stretch } from "./stretch.ts";

/** A size that the policy read and let pass. It says nothing of a request that is sent in another context. */
interface Look {
  tokens: number;
  context: Context;
}

/** The messages `from` up to `to`, which were played as one stretch. */
interface Played {
  type: "stretch";
  stretch: Stretch;
  from: number;
  to: number;
  /** How things stood when it began. */
  start: Moment;
  ledger: Ledger;
  provider: Provider;
  reported: Reported | null;
  look: Look | null;
  /** Of its requests, in order, those that the provider had to look at. The rest were steady. */
  receipts: { request: number; receipt: Receipt; priceFactor: number }[];
}

/** What a run did: its edits, and the stretches between them. Its steps are worked out when they are looked at. */
export class Journal {
  lastRequest: Request | null = null;
  /** `null` stands for requests that are left out. */
  private entries: (Step | Played | null)[] = [];
  private playing: Played | null = null;
  /** The last look since the last request or stretch. */
  private look: Look | null = null;
  /** The same while the entries are worked out, with the looks that a sleeping policy would have taken. */
  private missedLook: Look | null = null;
  private readonly worked = { steps: [] as Step[], requests: [] as Request[] };

  constructor(
    private readonly policy: Policy,
    /** Leaves out the requests that went well. */
    private readonly onlyTrouble: boolean,
  ) {}

  add(step: Step): void {
    this.entries.push(step);
  }

  noteLook(tokens: number, context: Context): void {
    this.look = { tokens, context };
  }

  addRequest(
    moment: Moment,
    kind: InsertedKind | null,
    promptTokens: number,
    receipt: Receipt,
    cost: number,
    rejection: Rejection | null,
  ): void {
    const { look, entries } = this;
    this.look = null;
    if (rejection || this.#wants(receipt, promptTokens, moment)) {
      const reading = look?.context === moment.context ? look.tokens : null;
      this.lastRequest = new Request(moment, kind, promptTokens, receipt, cost, rejection, reading);
      entries.push(this.lastRequest);
    } else if (entries.at(-1) !== null) entries.push(null);
  }

  addStretch(played: Omit<Played, "type" | "look" | "receipts">): void {
    const { stretch, from, to, start, ledger, provider, reported } = played;
    const { look } = this;
    this.look = null;
    this.playing = { type: "stretch", stretch, from, to, start, ledger, provider, reported, look, receipts: [] };
    this.entries.push(this.playing);
  }

  /** For a request of the last stretch. */
  addReceipt(request: number, receipt: Receipt, priceFactor: number): void {
    this.playing?.receipts.push({ request, receipt: { ...receipt }, priceFactor });
  }

  /** Every step so far. */
  read(): { steps: Step[]; requests: Request[] } {
    for (const entry of this.entries) {
      if (entry === null) this.missedLook = null;
      else if (entry.type === "stretch") this.#workOut(entry);
      else if (entry.type === "request") this.#list(entry);
      else this.worked.steps.push(entry);
    }
    this.entries = [];
    return this.worked;
  }

  #wants({ miss }: Receipt, promptTokens: number, { model }: Moment): boolean {
    return !this.onlyTrouble || miss !== null || promptTokens > model.window;
  }

  #list(request: Request): void {
    if (this.missedLook?.context === request.context) request.meterTokens ??= this.missedLook.tokens;
    this.missedLook = null;
    this.worked.requests.push(request);
    this.worked.steps.push(request);
  }

  #workOut({ stretch, from, to, start, ledger, provider, reported, look, receipts }: Played): void {
    const { timeline } = stretch;
    const { context } = start;
    const shift = start.stored - from;
    const live = new Live(ledger, context, start.stored);
    const seen = { live, reported, promptTokens: 0 };
    const looks = (point: CheckPoint | null, beforeMessage: number): boolean => {
      if (point === null) return false;
      live.stored = beforeMessage + shift;
      seen.promptTokens = stretch.tokensBefore(beforeMessage);
      const tokens = this.policy.reading?.(point, seen) ?? null;
      if (tokens !== null) this.missedLook = { tokens, context };
      return tokens !== null;
    };
    const lookBack = (first: number, end: number): void => {
      for (let message = end - 1; message >= first; message--) {
        if (looks(timeline.opensTurn(message) ? "turnStart" : null, message)) return;
        if (looks(timeline.pointAfter(message), message + 1)) return;
      }
    };

    this.missedLook = look ?? this.missedLook;
    const moment = { ...start };
    let [looked, listed] = [from, 0];
    for (let request = timeline.requestsBefore[from]; request < timeline.requestsBefore[to]; request++) {
      const answer = timeline.answers[request];
      const promptTokens = stretch.promptAt(request);
      const billed = receipts[listed]?.request === request ? receipts[listed++] : null;
      const receipt =
        billed?.receipt ??
        provider.steadyUsage(stretch, request, request + 1, timeline.followsGap(request, provider.lifetime));
      if (this.#wants(receipt, promptTokens, start)) {
        if (!looks("beforeRequest", answer)) lookBack(looked, answer);
        moment.time = timeline.sentAt[request];
        moment.at = answer;
        moment.stored = answer + shift;
        const cost = provider.prices.cost(receipt) * (billed?.priceFactor ?? 1);
        this.#list(new Request(moment, null, promptTokens, receipt, cost, null, null));
      }
      this.missedLook = null;
      seen.reported = { promptTokens, output: stretch.outputAt(request), answerAt: answer + shift };
      looked = answer;
    }
    lookBack(looked, to);
  }
}
