import type { Conversation, ConversationEvent } from "../conversation/conversation.ts";
import { isResult, isUser, Kind, MAX_MESSAGES } from "../conversation/conversation.ts";
import { quote } from "../settings/names.ts";
import type { Agent } from "./agent.ts";
import { charsSent } from "./loss/verbatim.ts";
import type { Want } from "./loss/wants.ts";
import { MOST_READS, Wants } from "./loss/wants.ts";
import type { Edits, InsertedKind, MaybeAsync, Point, Policy, Rejection } from "./policy.ts";
import { awaited, PolicyError } from "./policy.ts";
import { REREAD_CALL } from "./prompt.ts";
import type { Setup } from "./run.ts";

const MAX_RETRIES = 100;

/** Work that stops only where the policy hands over a promise. */
export type Work<Result = void> = Generator<Promise<void>, Result>;

/** The agent loop: store a message, ask the policy, apply its edits, send, bill. */
export class Loop {
  /** The conversation's next message. */
  next = 0;
  /** The point at which the policy was last asked. */
  point: Point | null = null;
  readonly wants: Wants;
  private readonly conversation: Conversation;
  private readonly events: ConversationEvent[];
  private nextEvent = 0;
  private stage = 0;
  /** When the message in hand is complete. */
  private completeAt = 0;
  /** Seconds of pauses that have begun and not yet passed. */
  private paused = 0;
  /** The rest of a failed turn never happens, though its time passes. */
  private failed = false;

  constructor(
    private readonly setup: Setup,
    private readonly policy: Policy,
    private readonly agent: Agent,
  ) {
    this.conversation = setup.conversation;
    this.wants = new Wants(agent.prompt.session, setup.assume);
    this.events = [...this.conversation.events, ...setup.events].sort((a, b) => a.after - b.after);
  }

  *runUpTo(end: number): Work {
    for (let work = this.runUntilWork(end); work; work = this.runUntilWork(end)) yield* work;
  }

  /** Most stages leave no work, so they run outside any generator: inside one, a run takes twice as long. */
  private runUntilWork(end: number): Work<unknown> | undefined {
    for (; this.next < end; this.next++, this.stage = 0) {
      const work = this.handle(this.next);
      if (work) return work;
    }
  }

  /** Takes a message through its stages. One that leaves work ends the call, and the next call goes on after it. */
  private handle(message: number): Work<unknown> | undefined {
    const { kind, seconds, length } = this.conversation;
    // Before a user's message, a pause and the user's own gap are one absence.
    if (this.paused > 0 && !isUser(kind[message])) return this.sitOutPause();
    if (this.reaches(1)) {
      this.agent.at = message;
      this.completeAt = this.agent.account.time + (seconds[message] + this.paused);
      this.paused = 0;
    }
    const awaitsResults = message + 1 < length && isResult(kind[message + 1]);
    let work: Work<unknown> | undefined;
    if (kind[message] === Kind.Answer) work = this.request(message);
    // Several user messages in a row open one turn.
    else if (isUser(kind[message]) && message > 0 && !isUser(kind[message - 1])) work = this.startTurn();
    if (!work && this.reaches(5)) work = this.store(message, kind[message], awaitsResults);
    while (!work && !awaitsResults && this.nextEventAfter <= message) work = this.undergoEvent();
    return work;
  }

  private reaches(stage: number): boolean {
    if (this.stage >= stage) return false;
    this.stage = stage;
    return true;
  }

  private startTurn(): Work<unknown> | undefined {
    if (this.reaches(2)) {
      this.failed = this.agent.midTurn = false;
      const work = this.passIdleTime(this.completeAt);
      if (work) return work;
    }
    this.agent.account.waitUntil(this.completeAt, true);
    return this.reaches(3) ? this.ask("turnStart") : undefined;
  }

  /** Asks the policy what to send, sees whether the agent has what it needs in that, and asks the model for its answer. */
  private request(answer: number): Work<unknown> | undefined {
    const { prompt } = this.agent;
    if (this.failed) return undefined;
    if (this.reaches(2)) {
      this.agent.midTurn = true;
      const work = this.ask("beforeRequest");
      if (work) return work;
    }
    const wants = this.reaches(3) && this.wants.before(answer, prompt.live.context, prompt.lastCappedAt);
    if (wants) return this.makeUpFor(wants);
    return this.reaches(4) ? this.send(null, prompt.outputOf(answer)) : undefined;
  }

  /** The last result of a batch ends a step, and an answer with no calls ends the turn. */
  private store(message: number, kind: number, awaitsResults: boolean): Work<unknown> | undefined {
    const { agent } = this;
    agent.account.waitUntil(this.completeAt, this.failed || isUser(kind));
    if (this.failed) return undefined;
    agent.prompt.storeMessage(message);
    const next = this.conversation.recording?.requests[message + 1];
    if (next?.dropped) agent.drop(next);
    if (isUser(kind)) agent.midTurn = true;
    if (isUser(kind) || awaitsResults) return undefined;
    if (isResult(kind)) return this.ask("afterStep");
    agent.midTurn = false;
    return this.ask("turnEnd");
  }

  /** The user who never returns still sets off an idle timer. */
  *finish(): Work {
    this.agent.midTurn = false;
    yield* this.passIdleTime(Number.POSITIVE_INFINITY) ?? [];
  }

  private *sitOutPause(): Work {
    const until = this.agent.account.time + this.paused;
    this.paused = 0;
    if (!this.failed) yield* this.passIdleTime(until) ?? [];
    this.agent.account.waitUntil(until, true);
  }

  /** A policy with an idle timer is asked if that runs out before the user returns. */
  private passIdleTime(userReturns: number): Work<unknown> | undefined {
    const { account, totals } = this.agent;
    const { idleSeconds } = this.policy;
    if (idleSeconds === undefined || totals.requests === 0) return;
    const timer = Math.max(account.time, account.lastStart + idleSeconds);
    if (timer >= userReturns) return;
    account.waitUntil(timer, true);
    account.userAwayUntil = userReturns;
    return this.ask("idle");
  }

  private send(kind: InsertedKind | null, output: number): Work | undefined {
    const rejection = this.agent.send(kind, output);
    return rejection ? this.recover(rejection, kind, output) : undefined;
  }

  private *recover(first: Rejection, kind: InsertedKind | null, output: number): Work {
    const { agent } = this;
    let rejection: Rejection | null = first;
    for (let retries = 0; rejection !== null; retries++) {
      if (retries > MAX_RETRIES)
        throw new PolicyError(`The policy retries one request more than ${MAX_RETRIES} times.`);
      const rejected = agent.requests.at(-1);
      const answer = this.ask({ rejection, retries });
      if (answer && (yield* answer) && !this.failed) rejection = agent.send(kind, output);
      else {
        if (rejected) rejected.failedTurn = true;
        return this.failTurn();
      }
    }
  }

  private ask(point: Point): Work<boolean> | undefined {
    this.point = point;
    const answer = this.policy.at(point, this.agent.view);
    return answer === undefined ? undefined : this.apply(answer);
  }

  /** Returns whether the policy asked for a retry. */
  private *apply(answer: MaybeAsync<Edits | undefined>): Work<boolean> {
    const edits = (yield* awaited(answer)) ?? [];
    if (!(Symbol.iterator in Object(edits)))
      throw new PolicyError(`The policy must return a list of edits, not ${quote(edits)}.`);
    let retries = false;
    for (const edit of edits) {
      if (edit instanceof Promise) yield edit;
      else {
        this.agent.apply(edit);
        if (edit.type === "retry") retries = true;
        if (edit.type === "fail-turn" && this.agent.midTurn) this.failTurn();
      }
    }
    this.agent.finishEdits();
    return retries;
  }

  private failTurn(): void {
    if (!this.failed) this.agent.totals.failedSpans++;
    this.failed = true;
  }

  private get nextEventAfter(): number {
    return this.nextEvent < this.events.length ? this.events[this.nextEvent].after : MAX_MESSAGES;
  }

  private undergoEvent(): Work<unknown> | undefined {
    const event = this.events[this.nextEvent];
    if (event.type === "pause") this.paused += event.seconds;
    else if (this.paused > 0) return this.sitOutPause();
    this.nextEvent++;
    if (event.type !== "compact") return void this.agent.undergo(event);
    return this.failed ? undefined : this.ask({ instructions: event.instructions ?? null });
  }

  /** What the agent lacks, it reads again if it can. The rest is lost. */
  private *makeUpFor(lacking: readonly Want[]): Work {
    const { prompt, totals } = this.agent;
    for (const want of lacking) {
      if (this.wants.isMet(want, prompt.live.context)) continue;
      const isFound = this.wants.canFetch(want, prompt.live.context) && (yield* this.reread(want));
      if (this.failed) return;
      if (!isFound) totals.lostNeeds++;
      if (!isFound && want.need.kind === "result") totals.lostResults++;
    }
  }

  /** Reads page after page until the passage shows, and returns whether it did. Uncharged reads are only counted. */
  private *reread(want: Want): Work<boolean> {
    const { prompt, totals } = this.agent;
    const { session } = prompt;
    const { need, position } = want;
    for (let reads = 1; reads <= MOST_READS; reads++) {
      totals.rereads++;
      const copyAt = session.length + 1;
      let page = this.wants.pageFor(want, prompt.live.context);
      if (this.setup.assume.rereads) {
        yield* this.send("reread", REREAD_CALL.tokens) ?? [];
        if (!this.failed) prompt.storeReread(need.kind === "fact" ? (need.message ?? 0) : need.subject, position ?? 0);
        for (const point of ["afterStep", "beforeRequest"] as const) if (!this.failed) yield* this.ask(point) ?? [];
        if (this.failed) return false;
        page = charsSent(session, prompt.live.context, copyAt);
      }
      this.wants.noteRead(want, page, copyAt);
      if (reads * page >= need.to) return true;
    }
    return false;
  }
}
