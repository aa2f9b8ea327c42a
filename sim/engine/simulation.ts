import { type Conversation, type ConversationEvent, Kind } from "../conversation/conversation.ts";
import { PolicyError } from "../policy/interfaces.ts";
import type { Arena } from "./arena.ts";
import { Compactor } from "./compactor.ts";
import { applyEvent } from "./events.ts";
import { shortenedTokens } from "./ledger.ts";
import { Requester } from "./requester.ts";
import type { InsertedKind, Run, Setup } from "./run.ts";
import { Origin } from "./session.ts";
import { RunState } from "./state.ts";
import { Watcher } from "./watcher.ts";
import { WorkingFiles } from "./working-files.ts";

// The call that asks for a file again: a tool name and a path.
const REREAD_CALL = { chars: 70, tokens: 75 };

export interface RunOptions {
  /**
   * False keeps only totals and compactions, which is all that a sweep needs. "trouble" leaves out the requests that
   * went well, which is enough for warnings.
   */
  record?: boolean | "trouble";
  /** Memory to borrow. The run is good only until the arena is reclaimed. */
  arena?: Arena;
}

export function simulate(setup: Setup, options?: RunOptions): Run {
  const simulation = new Simulation(setup, options);
  simulation.advance(setup.conversation.length);
  return simulation.result();
}

/** The agent loop. It takes the conversation a message at a time, and lets the policy act between messages. */
export class Simulation {
  private readonly state: RunState;
  private readonly conversation: Conversation;
  private readonly requester: Requester;
  private readonly compactor: Compactor;
  private readonly watcher: Watcher;
  private readonly files: WorkingFiles | null;
  private readonly events: ConversationEvent[];
  private nextEvent = 0;
  private next = 0;
  private lastAnswer = 0;
  /** The rest of a failed span never happens, though its time passes. */
  private failed = false;
  private owesCompaction = false;
  private error: string | null = null;

  constructor(setup: Setup, { record = true, arena }: RunOptions = {}) {
    this.conversation = setup.conversation;
    this.state = new RunState(setup, record ? [] : null, arena);
    this.requester = new Requester(this.state, record === true);
    this.compactor = new Compactor(this.state);
    this.watcher = new Watcher(this.state, this.compactor, this.requester);
    this.files = this.conversation.files.length > 1 ? new WorkingFiles(this.state) : null;
    this.events = [...this.conversation.events, ...setup.events].sort((a, b) => a.after - b.after);
  }

  get done(): boolean {
    return this.next >= this.conversation.length || this.error !== null;
  }

  /** Handles the next `messages` messages of the conversation. */
  advance(messages = 1): void {
    if (this.done) return;
    const end = Math.min(this.conversation.length, this.next + messages);
    try {
      this.handleUpTo(end);
      // The user who never returns still sets off an idle timer.
      if (this.done) this.checkIdle(Number.POSITIVE_INFINITY);
    } catch (error) {
      if (!(error instanceof PolicyError)) throw error;
      this.error = `At message ${this.state.at}, after request ${this.state.totals.requests}: ${error.message}`;
    }
  }

  /** The run so far. */
  result(): Run {
    const { setup, system, ledger, live, steps, compactions, totals, time } = this.state;
    totals.cost =
      totals.inputCost + totals.cacheReadCost + totals.cacheWriteCost + totals.outputCost + totals.summaryCost;
    totals.seconds = time;
    const { requests } = this.requester;
    return {
      setup,
      system,
      ledger,
      context: live.context,
      steps: steps ?? [],
      requests,
      compactions,
      totals,
      error: this.error,
    };
  }

  /** On its own, because V8 compiles a loop while it runs and throws that code away on reaching lines yet untried. */
  private handleUpTo(end: number): void {
    while (this.next < end) this.handle(this.next++);
  }

  private handle(message: number): void {
    const { state, conversation } = this;
    const kind = conversation.kind[message];
    const complete = state.time + conversation.seconds[message];
    const nextKind = message + 1 < conversation.length ? conversation.kind[message + 1] : Kind.Typed;
    const awaitsResults = nextKind >= Kind.FileRead;
    state.at = message;

    if (kind < Kind.Answer) this.takeUserMessage(message, kind, complete);
    else if (kind < Kind.FileRead) this.takeAnswer(message, kind, complete, awaitsResults);
    else this.takeResult(message, kind, complete, awaitsResults);
    if (!awaitsResults && this.nextEvent < this.events.length) this.applyEvents(message);
  }

  private takeUserMessage(message: number, kind: number, complete: number): void {
    const { state, conversation } = this;
    // Several user messages in a row open one span.
    const opensSpan = message === 0 || conversation.kind[message - 1] >= Kind.Answer;
    if (opensSpan) {
      this.failed = false;
      state.midSpan = false;
      this.checkIdle(complete);
    }
    this.requester.waitUntil(complete, true);
    if (opensSpan && message > 0) {
      if (this.owesCompaction) this.compactor.compact("overflow");
      this.owesCompaction = false;
      this.watcher.pass("turnStart", state.policy.timing.turnStart);
    }
    state.midSpan = true;
    const tokens = this.modelTokens(message, state.provider.model.userFraming);
    state.append(message, Origin.Conversation, kind, conversation.chars[message], tokens);
  }

  /** Asks for an answer and stores it. One that makes no calls ends the turn. */
  private takeAnswer(message: number, kind: number, complete: number, awaitsResults: boolean): void {
    const { state, conversation } = this;
    const tokens = this.modelTokens(message, conversation.toolCalls[message] * state.provider.model.callFraming);
    if (kind === Kind.Answer && !this.failed) {
      state.midSpan = true;
      if (this.files) this.rereadForgotten(this.files, message);
      if (!this.failed) this.request(null, conversation.outputTokens[message] || tokens);
    }
    this.requester.waitUntil(complete, this.failed);
    if (this.failed) return;
    this.lastAnswer = state.session.length;
    state.append(message, Origin.Conversation, kind, conversation.chars[message], tokens);
    if (awaitsResults) return;
    state.midSpan = false;
    this.watcher.pass("turnEnd", state.policy.timing.turnEnd && kind === Kind.Answer);
  }

  /** Stores a result. The last of a batch ends the step. */
  private takeResult(message: number, kind: number, complete: number, awaitsResults: boolean): void {
    const { state, conversation } = this;
    this.requester.waitUntil(complete, this.failed);
    if (this.failed) return;
    const { timing, cap } = state.policy;
    const chars = conversation.chars[message];
    const { resultFraming } = state.provider.model;
    const kept = cap.onArrival(conversation, message);
    const tokens = shortenedTokens(chars, this.modelTokens(message, resultFraming), kept, resultFraming);
    state.append(message, Origin.Conversation, kind, kept, tokens);
    if (this.files && conversation.file[message] !== 0)
      this.files.saw(conversation.file[message], kind, this.lastAnswer);
    if (!awaitsResults && !this.watcher.pass("afterStep", timing.afterStep)) this.failSpan();
  }

  /** Sends the context, recovering from overflow as the policy's guard says. */
  private request(kind: InsertedKind | null, output: number): void {
    const { state, requester } = this;
    const { timing, guard } = state.policy;
    if (!this.watcher.pass("beforeRequest", timing.beforeRequest)) {
      this.failSpan();
      return;
    }
    for (let retries = 0; ; retries++) {
      const rejection = requester.send(kind, output);
      if (rejection === null) break;
      const recovers = rejection === "overflow" && guard.onOverflow === "retry";
      // Pi hides an attempt that it will retry. The last one stays, as an empty answer.
      if (recovers && retries === guard.retries) state.append(state.at, Origin.FailedRetry, Kind.Aborted, 0, 0);
      else state.session.mark({ type: "hidden-attempt", stored: state.session.length });
      state.lastPrompt = null;
      if (recovers && retries < guard.retries && this.compactor.compact("overflow")) continue;
      this.owesCompaction = rejection === "overflow" && guard.onOverflow === "next-turn";
      const recorded = requester.requests.at(-1);
      if (recorded) recorded.failedSpan = true;
      this.failSpan();
      return;
    }
    state.lastPrompt = state.promptTokens;
    state.lastOutput = output;
  }

  private failSpan(): void {
    this.failed = true;
    this.state.totals.failedSpans++;
  }

  /** Looks at the edits that an answer is about to make. */
  private rereadForgotten(files: WorkingFiles, answer: number): void {
    const { state, conversation } = this;
    for (
      let result = answer + 1;
      result < conversation.length && conversation.kind[result] >= Kind.FileRead;
      result++
    ) {
      const file = conversation.file[result];
      if (conversation.kind[result] !== Kind.FileEdit || !files.isForgotten(file)) continue;
      state.totals.rereads++;
      if (!state.setup.assume.rereads) {
        files.assumeKnown(file);
        continue;
      }
      this.request("reread", REREAD_CALL.tokens);
      if (this.failed) return;
      const { chars, tokens } = files.sizeOf(file);
      state.append(files.source[file], Origin.RereadCall, Kind.Answer, REREAD_CALL.chars, REREAD_CALL.tokens);
      state.append(files.source[file], Origin.RereadResult, Kind.FileRead, chars, tokens);
      files.saw(file, Kind.FileRead, state.session.length - 2);
      if (!this.watcher.pass("afterStep", state.policy.timing.afterStep)) {
        this.failSpan();
        return;
      }
    }
  }

  private checkIdle(userReturns: number): void {
    const { state, requester } = this;
    const { idleSeconds } = state.policy.trigger;
    if (idleSeconds === undefined || state.totals.requests === 0) return;
    const timer = Math.max(state.time, requester.lastStart + idleSeconds);
    if (timer >= userReturns) return;
    requester.waitUntil(timer, true);
    state.midSpan = false;
    this.watcher.pass("idle", true);
  }

  private applyEvents(message: number): void {
    for (; this.nextEvent < this.events.length && this.events[this.nextEvent].after <= message; this.nextEvent++) {
      const event = this.events[this.nextEvent];
      if (!(this.failed && event.type === "compact")) applyEvent(event, this.state, this.compactor, this.requester);
    }
  }

  private modelTokens(message: number, framing: number): number {
    const tokens = this.conversation.tokens[message];
    return this.conversation.recorded ? tokens : Math.round(tokens * this.state.provider.model.scale) + framing;
  }
}
