import { Kind, type Size } from "../conversation/conversation.ts";
import type { Gauge } from "../policy/interfaces.ts";
import { createPolicy, type Policy } from "../policy/policy.ts";
import type { Model } from "../provider/model.ts";
import { type MissCause, Provider } from "../provider/provider.ts";
import { Arena } from "./arena.ts";
import { type Context, WHOLE_SESSION } from "./context.ts";
import { Ledger } from "./ledger.ts";
import { Live } from "./live.ts";
import { promptPositions } from "./lookback.ts";
import { estimateOf } from "./measures.ts";
import type { Compaction, Moment, Setup, Step, Totals } from "./run.ts";
import { type Origin, Session } from "./session.ts";
import { sharedPrefixTokens } from "./shared-prefix.ts";

/** Where a run has got to: the session, the context, and running totals of what it would send. */
export class RunState implements Gauge {
  readonly policy: Policy;
  readonly session: Session;
  readonly ledger: Ledger;
  readonly system: Size;
  readonly compactions: Compaction[] = [];
  readonly totals: Totals = emptyTotals();
  /** Each context, and the session's length when it was taken up. Kept only if the session will branch. */
  readonly history: { stored: number; context: Context }[] | null;
  provider: Provider;
  live: Live;
  at = 0;
  time = 0;
  midSpan = false;
  promptTokens: number;
  positions = 0;
  private storedPositions = 0;
  hasOrphan = false;
  lastPrompt: number | null = null;
  lastOutput = 0;
  newerEstimate = 0;
  /** False once the context has changed since the last request. */
  extendsLastRequest = false;

  /** `steps` is where the run is recorded; `null` keeps only totals and compactions. */
  constructor(
    readonly setup: Setup,
    readonly steps: Step[] | null,
    arena = new Arena(),
  ) {
    const { conversation, model } = setup;
    const { chars, tokens } = conversation.system;
    this.policy = createPolicy(setup.policy, setup.plugins);
    const { cap, mask } = this.policy;
    this.system = { chars, tokens: conversation.recorded ? tokens : Math.round(tokens * model.scale) };
    this.session = new Session(conversation, arena);
    this.ledger = new Ledger(this.session, cap.trim, mask?.shrink ?? cap.trim, model.resultFraming);
    this.live = new Live(this.ledger, this.system, WHOLE_SESSION);
    this.promptTokens = this.system.tokens;
    this.provider = new Provider(model, setup.cache, this.system.tokens, "first");
    const branches = [...conversation.events, ...setup.events].some((event) => event.type === "branch");
    this.history = branches ? [{ stored: 0, context: WHOLE_SESSION }] : null;
  }

  append(source: number, origin: Origin, kind: number, chars: number, tokens: number): void {
    const { session } = this;
    session.append(source, origin, kind, chars, tokens);
    this.promptTokens += tokens;
    const position = session.length - 1;
    const positions = promptPositions(session, position, this.provider.model.answersArePositions);
    this.positions += positions;
    this.storedPositions += positions;
    session.lookback[position] = this.storedPositions;
    this.newerEstimate = kind === Kind.Answer ? 0 : this.newerEstimate + estimateOf(chars);
  }

  /** Takes up another view of the session. The cache keeps the prefix that the two share. */
  setContext(live: Live, cause: MissCause): void {
    const { context } = live;
    this.provider.changePrefix(sharedPrefixTokens(this.live, live), cause);
    this.live = live;
    this.promptTokens = live.promptTokens;
    this.extendsLastRequest = false;
    this.history?.push({ stored: this.session.length, context });
    if (cause === "pruning") return;
    this.lastPrompt = null;
    this.positions = this.countPositions(context);
    const startsWithResult = (position: number): boolean =>
      position < this.session.length && this.session.kind[position] >= Kind.FileRead;
    this.hasOrphan = startsWithResult(context.openFrom) || context.closed.some((range) => startsWithResult(range.from));
  }

  view(context: Context): Live {
    return new Live(this.ledger, this.system, context);
  }

  switchModel(model: Model): void {
    this.provider = new Provider(model, this.setup.cache, this.system.tokens, "model");
    this.extendsLastRequest = false;
  }

  get threshold(): number | null {
    return this.policy.trigger.threshold?.(this.provider.model.window) ?? null;
  }

  moment(): Moment {
    const { time, at, threshold } = this;
    return { time, at, stored: this.session.length, context: this.live.context, model: this.provider.model, threshold };
  }

  private countPositions({ closed, openFrom, notes }: Context): number {
    const before = (position: number): number => (position === 0 ? 0 : this.session.lookback[position - 1]);
    let positions = notes.length + this.storedPositions - before(openFrom);
    for (const { from, to } of closed) positions += before(to) - before(from);
    return positions;
  }
}

function emptyTotals(): Totals {
  return {
    requests: 0,
    compactions: 0,
    splitTurns: 0,
    midSpanCuts: 0,
    failedSpans: 0,
    peakPromptTokens: 0,
    input: 0,
    cacheRead: 0,
    cacheWrite: 0,
    output: 0,
    cost: 0,
    inputCost: 0,
    cacheReadCost: 0,
    cacheWriteCost: 0,
    outputCost: 0,
    summaryCost: 0,
    summaryCalls: 0,
    summaryInput: 0,
    summaryOutput: 0,
    rejected: 0,
    skipped: 0,
    rereads: 0,
    prefillSeconds: 0,
    seconds: 0,
  };
}
