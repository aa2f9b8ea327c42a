import { isUser, Kind, MAX_MESSAGES } from "../conversation/conversation.ts";
import { quote } from "../settings/names.ts";
import type { Agent } from "./agent.ts";
import { StretchEnd } from "./alarm.ts";
import type { Conditions } from "./assumptions.ts";
import { bearingsLost } from "./loss/bearings.ts";
import { charsSent } from "./loss/verbatim.ts";
import type { Want } from "./loss/wants.ts";
import { MOST_READS, Wants } from "./loss/wants.ts";
import { keyed, TOKENS, USER_MESSAGES } from "./measures.ts";
import type { Edit, Edits, InsertedKind, MaybeAsync, Point, Policy, Rejection } from "./policy.ts";
import { awaited, isPromise, PolicyError } from "./policy.ts";
import { REREAD_CALL } from "./tape.ts";
import type { Happening, Timeline } from "./timeline.ts";

const MAX_RETRIES = 100;
/** Assumed: an agent that is finding its feet asks for several things at once. */
const READS_A_REQUEST = 5;

/** A message after which the logged agent stopped sending something. */
const DROPS = keyed("drops", (_chars, _tokens, { conversation }, row) =>
  conversation.recording?.requests[row + 1]?.dropped ? 1 : 0,
);

/** Work that stops only where the policy hands over a promise. */
export type Work<Result = void> = Generator<Promise<void>, Result>;

/**
 * The agent loop. It plays the conversation a stretch at a time, and stops for a message only where something might
 * happen: there it asks the policy, applies its edits, and sends.
 */
export class Loop {
  /** The conversation's next message. */
  next = 0;
  /** The point at which the policy was last asked. */
  point: Point | null = null;
  readonly wants: Wants;
  private readonly timeline: Timeline;
  private readonly end: StretchEnd;
  private happened = 0;
  /** Whether the policy asked for a retry when it was last asked. */
  private retries = false;
  /** The rest of a failed turn never happens, though its time passes. */
  private failed = false;

  constructor(
    private readonly conditions: Conditions,
    private readonly policy: Policy,
    private readonly agent: Agent,
  ) {
    this.timeline = agent.timeline;
    this.wants = new Wants(agent.prompt.session, agent.timeline, agent.totals, conditions.assume);
    this.end = new StretchEnd(agent.prompt.tape, agent.timeline);
  }

  /** Most points leave no work, and a generator for each would double the time, so the helpers return one only if they must. */
  *runUpTo(end: number): Work {
    const { agent, timeline } = this;
    const { kind } = this.conditions.conversation;
    let work: Work | undefined;
    while (this.next < end) {
      const until = this.#endOfStretch(end);
      if (until > this.next) this.#playUpTo(until);
      if (this.next === end) return;

      const message = this.next;
      agent.at = message;
      if (timeline.opensTurn(message)) {
        this.failed = agent.midTurn = false;
        work = this.#passIdleTime(timeline.completeAt[message]);
        if (work) yield* work;
        agent.account.waitUntil(timeline.completeAt[message], true);
        work = this.#ask("turnStart");
        if (work) yield* work;
      } else if (kind[message] === Kind.Answer && !this.failed) {
        agent.midTurn = true;
        work = this.#ask("beforeRequest");
        if (work) yield* work;
        work = this.#findFeet();
        if (work) yield* work;
        work = this.#meetNeeds(message);
        if (work) yield* work;
        work = this.#send(null, agent.prompt.tape.outputOf(message));
        if (work) yield* work;
      }
      work = this.#store(message);
      if (work) yield* work;
      while (this.#nextHappening <= message) {
        work = this.#undergo(timeline.happenings[this.happened++]);
        if (work) yield* work;
      }
      this.next++;
    }
  }

  /** The user who never returns still sets off an idle timer. */
  *finish(): Work {
    this.agent.midTurn = false;
    yield* this.#passIdleTime(Number.POSITIVE_INFINITY) ?? [];
  }

  /** The first message from the next on at which the policy, the provider, the user or a need might change something. */
  #endOfStretch(limit: number): number {
    const { agent, policy, end, next } = this;
    const { prompt, account } = agent;
    const { conversation } = this.conditions;
    if (!this.failed && (!policy.setAlarm || prompt.unpaired || agent.unsettled)) return next;

    end.begin(prompt.tape, account.time, next, Math.min(limit, this.#nextHappening));
    if (this.failed) {
      end.after(USER_MESSAGES, 1);
      end.afterSeconds(account.secondsToWarming);
      return end.until;
    }
    policy.setAlarm?.(end, agent.view);
    if (end.until === next) return next;
    end.after(TOKENS, Math.floor(account.provider.inputLimit - prompt.tokens) + 1);
    if (conversation.recording) end.after(DROPS, 1);
    end.before(account.firstLongWait(next, policy.idleSeconds));
    return this.wants.follow(next, end.until, prompt.live.context);
  }

  #playUpTo(end: number): void {
    const { agent, next } = this;
    if (!this.failed) agent.play(next, end);
    agent.at = end - 1;
    agent.account.time = this.timeline.completeAt[end - 1];
    this.next = end;
  }

  #findFeet(): Work | undefined {
    const { agent } = this;
    const compaction = agent.unsettled;
    agent.unsettled = null;
    if (!compaction || this.failed) return undefined;
    const results = bearingsLost(compaction, agent.prompt.live, this.conditions.assume.bearings);
    return results.length > 0 ? this.#readAgain(results) : undefined;
  }

  /** Stops if that sets off another compaction, which reading on would only repeat. */
  *#readAgain(results: readonly number[]): Work {
    const { agent } = this;
    const { prompt, totals } = agent;
    for (let from = 0; from < results.length && !agent.unsettled; from += READS_A_REQUEST) {
      const batch = results.slice(from, from + READS_A_REQUEST);
      totals.rereads++;
      if (!this.conditions.assume.rereads) continue;
      let work = this.#send("reread", batch.length * REREAD_CALL.tokens);
      if (work) yield* work;
      if (this.failed) return;
      for (const result of batch) {
        this.wants.noteCopy(result, prompt.session.length + 1);
        prompt.storeReread(result, result);
      }
      work = this.#ask("afterStep");
      if (work) yield* work;
      work = this.failed ? undefined : this.#ask("beforeRequest");
      if (work) yield* work;
      if (this.failed) return;
    }
    agent.unsettled = null;
  }

  #meetNeeds(answer: number): Work | undefined {
    const wants = this.failed ? null : this.wants.before(answer, this.agent.prompt.live.context);
    return wants ? this.#makeUpFor(wants) : undefined;
  }

  #store(message: number): Work | undefined {
    const { agent, failed } = this;
    const { kind, recording } = this.conditions.conversation;
    agent.account.waitUntil(this.timeline.completeAt[message], failed || isUser(kind[message]));
    if (failed) return undefined;
    agent.store(message, message + 1);
    const logged = recording?.requests[message + 1];
    if (logged?.dropped) agent.drop(logged);
    const point = this.timeline.pointAfter(message);
    return point ? this.#ask(point) : undefined;
  }

  get #nextHappening(): number {
    const { happenings } = this.timeline;
    return this.happened < happenings.length ? happenings[this.happened].after : MAX_MESSAGES;
  }

  #undergo(happening: Happening): Work | undefined {
    if (happening.event === null) return this.#sitOutPause(happening.until);
    const { event, isAdded } = happening;
    if (event.type !== "compact") return void this.agent.undergo(event, isAdded);
    return this.failed ? undefined : this.#ask({ instructions: event.instructions ?? null });
  }

  *#sitOutPause(until: number): Work {
    if (!this.failed) yield* this.#passIdleTime(until) ?? [];
    this.agent.account.waitUntil(until, true);
  }

  /** A policy with an idle timer is asked if that runs out before the user returns. */
  #passIdleTime(userReturns: number): Work | undefined {
    const { account, totals } = this.agent;
    const { idleSeconds } = this.policy;
    if (idleSeconds === undefined || totals.requests === 0) return;
    const timer = Math.max(account.time, account.lastStart + idleSeconds);
    if (timer >= userReturns) return;
    account.waitUntil(timer, true);
    account.userAwayUntil = userReturns;
    return this.#ask("idle");
  }

  #send(kind: InsertedKind | null, output: number): Work | undefined {
    const rejection = this.failed ? null : this.agent.send(kind, output);
    return rejection ? this.#recover(rejection, kind, output) : undefined;
  }

  *#recover(first: Rejection, kind: InsertedKind | null, output: number): Work {
    const { agent } = this;
    let rejection: Rejection | null = first;
    for (let retries = 0; rejection !== null; retries++) {
      if (retries > MAX_RETRIES)
        throw new PolicyError(`The policy retries one request more than ${MAX_RETRIES} times.`);
      const rejected = agent.journal?.lastRequest;
      yield* this.#ask({ rejection, retries }) ?? [];
      if (this.retries && !this.failed) rejection = agent.send(kind, output);
      else {
        if (rejected) rejected.failedTurn = true;
        return this.#failTurn();
      }
    }
  }

  /** Does at once what the policy answers with a list, and leaves the rest as work. */
  #ask(point: Point): Work | undefined {
    this.point = point;
    this.retries = false;
    const answer = this.policy.at(point, this.agent.view);
    if (answer === undefined) return undefined;
    if (!Array.isArray(answer) || answer.some(isPromise)) return this.#applyInTime(answer);
    for (let index = 0; index < answer.length; index++) this.#apply(answer[index]);
    return void this.agent.finishEdits();
  }

  *#applyInTime(answer: MaybeAsync<Edits | undefined>): Work {
    const edits = (isPromise(answer) ? yield* awaited(answer) : answer) ?? [];
    if (!(Symbol.iterator in Object(edits)))
      throw new PolicyError(`The policy must return a list of edits, not ${quote(edits)}.`);
    for (const edit of edits as Edits) {
      if (edit instanceof Promise) yield edit;
      else this.#apply(edit);
    }
    this.agent.finishEdits();
  }

  #apply(edit: Edit): void {
    this.agent.apply(edit);
    if (edit.type === "retry") this.retries = true;
    if (edit.type === "fail-turn" && this.agent.midTurn) this.#failTurn();
  }

  #failTurn(): void {
    if (!this.failed) this.agent.totals.failedSpans++;
    this.failed = true;
  }

  /** What the agent lacks, it reads again if it can. The rest is lost. */
  *#makeUpFor(lacking: readonly Want[]): Work {
    const { prompt, totals } = this.agent;
    for (const want of lacking) {
      // Reading one thing again may bring the next back, or set off a compaction that takes it away.
      if (want !== lacking[0] && this.wants.isMet(want, prompt.live.context)) continue;
      const isFound = this.wants.canFetch(want, prompt.live.context) && (yield* this.#reread(want));
      if (this.failed) return;
      if (!isFound) totals.lostNeeds++;
      if (!isFound && want.need.kind === "result") totals.lostResults++;
    }
  }

  /** Reads page after page until the passage shows, and returns whether it did. Uncharged reads are only counted. */
  *#reread(want: Want): Work<boolean> {
    const { prompt, totals } = this.agent;
    const { session } = prompt;
    const { need } = want;
    const shown = need.message ?? 0;
    for (let reads = 1; reads <= MOST_READS; reads++) {
      totals.rereads++;
      const copyAt = session.length + 1;
      let page = this.wants.pageFor(want, prompt.live.context);
      if (this.conditions.assume.rereads) {
        let work: Work | undefined = this.#send("reread", REREAD_CALL.tokens);
        if (work) yield* work;
        if (this.failed) return false;
        prompt.storeReread(need.kind === "fact" ? shown : need.subject, shown);
        work = this.#ask("afterStep");
        if (work) yield* work;
        work = this.failed ? undefined : this.#ask("beforeRequest");
        if (work) yield* work;
        if (this.failed) return false;
        page = charsSent(session, prompt.live.context, copyAt);
      }
      this.wants.noteRead(want, page, copyAt);
      if (reads * page >= need.to) return true;
    }
    return false;
  }
}
