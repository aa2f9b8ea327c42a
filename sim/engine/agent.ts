import type { ConversationEvent } from "../conversation/conversation.ts";
import { isUser, Kind } from "../conversation/conversation.ts";
import type { LoggedRequest } from "../conversation/recording.ts";
import type { OnRequest } from "./account.ts";
import { Account } from "./account.ts";
import type { Conditions } from "./assumptions.ts";
import { checkEdit } from "./check-edit.ts";
import { compactionOf, cutMadeBy } from "./compaction.ts";
import type { Segment } from "./context.ts";
import type { Journal } from "./journal.ts";
import type { Live } from "./live.ts";
import { NO_CAP } from "./messages.ts";
import type {
  Edit,
  InsertedKind,
  Lack,
  Occasion,
  Overflow,
  Policy,
  Rejection,
  Replace,
  Reported,
  SkipCause,
  View,
} from "./policy.ts";
import { Prompt } from "./prompt.ts";
import type { Model } from "./provider/model.ts";
import type { Prices } from "./provider/prices.ts";
import type { MissCause, ModelCall, PricedCall } from "./provider/provider.ts";
import { costOfCalls } from "./provider/provider.ts";
import type { WordsAt } from "./session.ts";
import { SessionFile } from "./session.ts";
import type { Attempt, Compaction, Moment } from "./steps.ts";
import { Stretch } from "./stretch.ts";
import { tapeOf } from "./tape.ts";
import { type Timeline, timelineOf } from "./timeline.ts";
import { Totals } from "./totals.ts";

const NO_CALLS: readonly PricedCall[] = [];

/** The window onto an agent that its policy gets. It has no way to change anything. */
class AgentView implements View {
  readonly #agent: Agent;

  constructor(agent: Agent) {
    this.#agent = agent;
  }

  get live(): Live {
    return this.#agent.prompt.live;
  }
  get promptTokens(): number {
    return this.#agent.prompt.tokens;
  }
  get model(): Model {
    return this.live.context.model;
  }
  get window(): number {
    return this.model.window;
  }
  get at(): number {
    return this.#agent.at;
  }
  get time(): number {
    return this.#agent.account.time;
  }
  get midTurn(): boolean {
    return this.#agent.midTurn;
  }
  get requests(): number {
    return this.#agent.totals.requests;
  }
  get compactions(): number {
    return this.#agent.totals.compactions;
  }
  get reported(): Reported | null {
    return this.#agent.reported;
  }
  get busySeconds(): number {
    return Math.max(0, this.#agent.account.busyUntil - this.time);
  }
  get prices(): Prices {
    return this.#agent.account.provider.prices.at(this.promptTokens);
  }

  price(calls: readonly ModelCall[], model: Model): PricedCall[] {
    const { account, prompt } = this.#agent;
    return account.provider.price(calls, model, prompt.positions, account.time, true);
  }

  noteReading(tokens: number): void {
    this.#agent.journal?.noteLook(tokens, this.live.context);
  }

  noteLack(what: Lack): void {
    this.#agent.totals[what]++;
  }
}

/** What an agent can do: store a message, send a request, and carry out an edit or an event. It records each. */
export class Agent {
  readonly prompt: Prompt;
  readonly account: Account;
  readonly view: View = new AgentView(this);
  readonly totals = new Totals();
  readonly timeline: Timeline;
  readonly compactions: Compaction[] = [];
  at = 0;
  midTurn = false;
  reported: Reported | null = null;
  /** The last compaction, until the agent has found its feet after it. */
  unsettled: Compaction | null = null;
  /** Reused, so that a request allocates nothing. */
  private readonly lastReport = { promptTokens: 0, output: 0, answerAt: 0 };
  /** Those billed since the last compaction or skip, which will list them. */
  private calls = NO_CALLS;

  constructor(
    private readonly conditions: Conditions,
    private readonly policy: Policy,
    /** `null` in a totals-only run. */
    readonly journal: Journal | null,
    wordsAt?: WordsAt,
  ) {
    const { conversation, model, events } = conditions;
    const timeline = timelineOf(conversation, events);
    const session = new SessionFile(tapeOf(conversation, policy.cap ?? NO_CAP, model), wordsAt);
    const onRequest: OnRequest | null = journal && ((...request) => journal.addRequest(this.#moment(), ...request));
    this.timeline = timeline;
    this.prompt = new Prompt(session, model, timeline.branches);
    this.account = new Account(conditions, timeline, this.totals, this.prompt.tokens, onRequest, policy.warms ?? false);
  }

  /** Plays the messages `from` up to `to`, among which nothing calls for an edit and no request can be refused. */
  play(from: number, to: number): void {
    const { prompt, account, timeline, journal } = this;
    const first = timeline.requestsBefore[from];
    const end = timeline.requestsBefore[to];
    const stretch = new Stretch(prompt.tape, timeline, from, prompt.tokens, prompt.positions);
    if (journal) {
      const start = this.#moment();
      const reported = this.reported && { ...this.reported };
      journal.addStretch({ stretch, from, to, start, ledger: prompt.ledger, provider: account.provider, reported });
    }
    if (first < end) {
      account.sendAll(stretch, first, end, journal);
      const answerAt = prompt.session.length + timeline.answers[end - 1] - from;
      this.#report(stretch.promptAt(end - 1), stretch.outputAt(end - 1), answerAt);
    }
    this.store(from, to);
  }

  /** Stores the conversation's messages `from` up to `to`. */
  store(from: number, to: number): void {
    const { timeline } = this;
    const { kind } = this.conditions.conversation;
    this.prompt.store(from, to);
    // The last message that opened a turn, was asked for or ended a turn says whether one is under way.
    for (let message = to - 1; message >= from; message--) {
      const ends = timeline.pointAfter(message) === "turnEnd";
      if (!ends && kind[message] !== Kind.Answer && !isUser(kind[message])) continue;
      this.midTurn = !ends;
      return;
    }
  }

  /** Asks for the next answer, and returns why the request was refused, if it was. */
  send(kind: InsertedKind | null, output: number): Rejection | null {
    const { prompt } = this;
    const rejection = this.account.send(prompt, this.at, kind, output);
    if (rejection) this.reported = null;
    else this.#report(prompt.tokens, output, prompt.session.length);
    return rejection;
  }

  #report(promptTokens: number, output: number, answerAt: number): void {
    const { lastReport } = this;
    lastReport.promptTokens = promptTokens;
    lastReport.output = output;
    lastReport.answerAt = answerAt;
    this.reported = lastReport;
  }

  /** Leaves out what the logged agent stopped sending, which breaks the cache from there on. */
  drop({ dropped, droppedFrom }: LoggedRequest): void {
    this.account.provider.changePrefix(this.prompt.drop(dropped, droppedFrom), "pruning");
  }

  /** "retry" and "fail-turn" are for the loop. */
  apply(edit: Edit): void {
    const { prompt, account } = this;
    const { live, session } = prompt;
    checkEdit(edit, live);
    if (edit.type === "replace") this.#replace(edit);
    else if (edit.type === "call") {
      const priced = account.call(edit.calls, edit.model ?? live.context.model, prompt.positions, this.at);
      this.calls = this.calls.length === 0 ? priced : this.calls.concat(priced);
    } else if (edit.type === "request") account.send(prompt, this.at, edit.kind, edit.output);
    else if (edit.type === "billed") account.told = edit;
    else if (edit.type === "fork") this.#fork(edit.with, edit.why);
    else if (edit.type === "join") this.#join();
    else if (edit.type === "skip") {
      if (edit.cause !== "deferred") this.totals.skipped++;
      this.#recordSkip(edit.cause, edit.occasion, edit.overflow);
    } else if (edit.type === "store-attempt") {
      if (edit.hidden) session.marks.push({ type: "hidden-attempt", stored: session.length });
      else prompt.storeAttempt(this.at);
    }
  }

  /** Calls that no compaction followed are at work in the background. */
  finishEdits(): void {
    if (this.calls.length > 0) this.#recordSkip("deferred");
  }

  /** A pause's time is for the loop to pass. */
  undergo(event: Exclude<ConversationEvent, { type: "compact" }>, isAdded: boolean): void {
    const { prompt, account } = this;
    if (event.type === "cache-reset") account.resetCache(event.keepsSystem ? prompt.live.system.tokens : 0);
    else if (event.type === "branch") this.#branch(event.to);
    else if (event.type === "model") {
      prompt.takeUp(prompt.draft(prompt.live.context.segments, { model: this.conditions.findModel(event.model) }));
      account.switchModel(prompt.live);
    }
    if (isAdded) account.anchor?.noteEvent();
    this.journal?.add({ type: "event", ...this.#moment(), event });
  }

  #replace(edit: Replace): void {
    const { prompt, totals } = this;
    const before = prompt.live;
    const cut = edit.cut ?? cutMadeBy(edit.with, before, this.midTurn);
    const madeBy = cut ? this.compactions.length : before.context.madeBy;
    const system = edit.system === undefined ? before.context.system : edit.system;
    const after = prompt.draft(edit.with, { system, madeBy, why: edit.why });
    const occasion = edit.occasion ?? this.#plainOccasion();
    this.#takeUp(after, cut ? "compaction" : "pruning");
    if (!cut) return;

    const compaction = compactionOf(this.#attempt(occasion), before, prompt, cut, this.midTurn);
    prompt.session.marks.push(compaction);
    this.compactions.push(compaction);
    this.journal?.add(compaction);
    // What was read after one of a log's own compactions is in the log.
    const logged = this.account.anchor?.claimCompaction(this.at);
    if (logged) totals.otherCost -= Math.min(logged.credit, costOfCalls(compaction.calls));
    this.unsettled = logged || this.conditions.assume.bearings === 0 ? null : compaction;
    totals.compactions++;
    if (compaction.isSplitTurn) totals.splitTurns++;
    if (compaction.midTurn) totals.midSpanCuts++;
  }

  /** Goes back to a message and its results, and to the context of that moment: what was cut since is sent again. */
  #branch(message: number): void {
    const { session } = this.prompt;
    const position = session.positionUpTo(message);
    if (position === null) return;
    const parent = session.endOfResults(position) - 1;
    this.#join();
    this.#takeUp(this.prompt.draftAsAt(parent), "branch");
    session.marks.push({ type: "branch", stored: session.length, parent });
  }

  #takeUp(live: Live, cause: MissCause): void {
    this.account.changePrompt(this.prompt, live, cause);
    this.prompt.takeUp(live);
    if (cause !== "pruning") this.reported = null;
  }

  #fork(segments: readonly Segment[], why?: string): void {
    this.#swapTo(this.prompt.draft(segments, { parent: this.prompt.live.context, why }));
    if (this.calls.length > 0) this.#recordSkip("forked");
  }

  #join(): void {
    const { parent } = this.prompt.live.context;
    if (!parent) return;
    this.#swapTo(this.prompt.draft(parent.segments, { system: parent.system, madeBy: parent.madeBy, parent: null }));
  }

  #swapTo(live: Live): void {
    this.account.swapCaches(live);
    this.prompt.takeUp(live);
    this.reported = null;
  }

  #plainOccasion(): Occasion {
    const { tokens } = this.prompt;
    return { reason: "threshold", why: "", tokensBefore: tokens, promptBefore: tokens, instructions: null };
  }

  #moment(): Moment {
    const { context, session } = this.prompt.live;
    const { model } = context;
    const threshold = this.policy.threshold?.(model.window) ?? null;
    return { time: this.account.time, at: this.at, stored: session.length, context, model, threshold };
  }

  /** Waits for the calls that were made for a compaction or in place of one, and hands them over. */
  #attempt({ reason, why, tokensBefore, promptBefore, instructions }: Occasion, waits = true): Attempt {
    const { calls } = this;
    this.calls = NO_CALLS;
    const waitSeconds = waits ? this.account.waitForCalls() : 0;
    const { time, at, stored, context, model, threshold } = this.#moment();
    const afterRequests = this.totals.requests;
    // biome-ignore format: a spread would be shorter, and several times slower
    return { time, at, stored, context, model, threshold, reason, why, tokensBefore, promptBefore, instructions, afterRequests, calls, waitSeconds };
  }

  #recordSkip(cause: SkipCause, occasion = this.#plainOccasion(), overflow: Overflow | null = null): void {
    const attempt = this.#attempt(occasion, cause !== "deferred" && this.calls.length > 0);
    this.journal?.add({ type: "skip", ...attempt, cause, overflow });
  }
}
