import { isResult, isUser } from "../../conversation/conversation.ts";
import { onceEach } from "../../memo.ts";
import type { LossAssumptions } from "../assumptions.ts";
import type { Context } from "../context.ts";
import { holds, rangeAt } from "../context.ts";
import { Origin } from "../messages.ts";
import type { Session } from "../session.ts";
import type { Tape } from "../tape.ts";
import type { Timeline } from "../timeline.ts";
import type { Totals } from "../totals.ts";
import type { DueNeed, Need } from "./needs.ts";
import { laterNeeds, needIn } from "./needs.ts";
import { Recall } from "./recall.ts";
import { charsSent, placeAfterCap, placeInCapped } from "./verbatim.ts";

/** Assumed: an agent pages through a long result from its start, and gives up after so many reads. */
export const MOST_READS = 3;

/** A need that the prompt does not meet, and where its message is stored. */
export interface Want {
  need: Need;
  position: number | null;
}

/** What is known of a tape's needs before any run. */
const doubtsOf = onceEach(({ conversation, cap, chars, capped }: Tape["rows"]) => {
  const isKept = (need: Need, message: number): boolean => {
    const place = placeInCapped(conversation, cap, message, chars[message], need);
    return place !== null && place.to <= chars[message];
  };
  const later = laterNeeds(conversation);
  return {
    dues: Int32Array.from(later, ({ due }) => due),
    /** For each later need: the message that meets it whenever that is sent whole; -1 if there is none. */
    metBy: Int32Array.from(later, ({ need }) =>
      need.message !== null && isKept(need, need.message) ? need.message : -1,
    ),
    /** The results that lose to the cap what the next step would need of them, if it needed anything. */
    spoilt: capped.filter((result) => {
      const need = needIn(conversation, result, 1);
      return need !== null && !isKept(need, result);
    }),
  };
});

/** Follows a run, and finds before each request what the agent needs for it and does not have. */
export class Wants {
  readonly recall: Recall;
  private readonly later: readonly DueNeed[];
  private readonly doubts: ReturnType<typeof doubtsOf>;
  /** The first later need, and the first spoilt result, that have not had their turn. */
  private next = 0;
  private nextSpoilt = 0;
  /** Results stored before this position have had their turn. */
  private checked = 0;
  /** At how many steps in a row the newest result was not sent at all. */
  private stepsUnsent = 0;
  /** By message: the position of a whole copy that was read again, or where one would be if re-reading were charged. */
  private readonly copies = new Map<number | null, number>();

  constructor(
    private readonly session: Session,
    private readonly timeline: Timeline,
    private readonly totals: Totals,
    assume: LossAssumptions,
  ) {
    this.recall = new Recall(session, assume);
    this.later = laterNeeds(session.conversation);
    this.doubts = doubtsOf(session.tape.rows);
  }

  /**
   * Follows a stretch from the message `from` to the first answer for which the agent must read something again, or to
   * `to`. Returns that end, up to which the stretch must then be played.
   */
  follow(from: number, to: number, context: Context): number {
    const until = this.#firstStop(from, to, context);
    const { requestsBefore, answers } = this.timeline;
    const { spoilt } = this.doubts;
    if (requestsBefore[from] === requestsBefore[until]) return until;
    const answer = answers[requestsBefore[until] - 1];
    this.checked = this.session.length + answer - from;
    while (this.nextSpoilt < spoilt.length && spoilt[this.nextSpoilt] < answer) this.nextSpoilt++;
    return until;
  }

  #firstStop(from: number, to: number, context: Context): number {
    const { session, later } = this;
    const { dues, metBy, spoilt } = this.doubts;
    const wholeAt = context.ranges[context.ranges.length - 1].from;
    if (from === to || wholeAt > this.checked || this.stepsUnsent > 0) return from;
    let until = to;
    for (let index = this.nextSpoilt; index < spoilt.length && spoilt[index] < until; index++)
      if (this.#isNeeded(spoilt[index])) until = Math.max(from, spoilt[index]);

    // From this message on, all that was stored is sent whole.
    const wholeFrom = (wholeAt < session.length ? session.messageAt(wholeAt) : null) ?? from;
    for (; this.next < dues.length && dues[this.next] < until; this.next++) {
      if (metBy[this.next] >= wholeFrom || dues[this.next] < from) continue;
      const { need, due } = later[this.next];
      if (need.message !== null && need.message >= from) return due;
      if (this.#hasCopy(need, context) || this.recall.isInSummary(context, need)) continue;
      const want = this.#wantOf(need);
      if (!want || this.recall.sightOf(context, need, want.position)) continue;
      // A fact that cannot be fetched is lost without any request, so there is nothing to stop for.
      if (this.canFetch(want, context)) return due;
      this.totals.lostNeeds++;
    }
    return until;
  }

  /** What the agent needs for an answer, from the first thing that it lacks on; `null` if it lacks nothing. */
  before(answer: number, context: Context): Want[] | null {
    const { session, later, checked } = this;
    const { spoilt } = this.doubts;
    this.checked = session.length;
    const spoiltBefore = this.nextSpoilt;
    while (this.nextSpoilt < spoilt.length && spoilt[this.nextSpoilt] < answer) this.nextSpoilt++;
    const isNewestWhole = this.nextSpoilt === spoiltBefore && context.ranges[context.ranges.length - 1].from <= checked;
    if ((this.stepsUnsent > 0 || !isNewestWhole) && session.length > 0 && isResult(session.kindAt(session.length - 1)))
      this.stepsUnsent = isNewestWhole || holds(context, session.length - 1) ? 0 : this.stepsUnsent + 1;
    if (isNewestWhole && (this.next === later.length || later[this.next].due > answer)) return null;

    const wants = isNewestWhole ? [] : this.#inNewResults(checked);
    for (; this.next < later.length && later[this.next].due <= answer; this.next++) {
      // A failed turn has no needs.
      const want = later[this.next].due === answer && this.#wantOf(later[this.next].need);
      if (want) wants.push(want);
    }
    for (let index = 0; index < wants.length; index++)
      if (!this.isMet(wants[index], context)) return wants.slice(index);
    return null;
  }

  isMet({ need, position }: Want, context: Context): boolean {
    return this.recall.sightOf(context, need, position) !== null || this.#hasCopy(need, context);
  }

  /** Files can be read again and the last command run again. Anything else can be had only from a store that a stub names. */
  canFetch({ need, position }: Want, context: Context): boolean {
    if (need.kind !== "fact") return true;
    const isStored =
      position !== null &&
      isResult(this.session.kindAt(position)) &&
      rangeAt(context, position)?.form?.leaves === "stub";
    return isStored && placeAfterCap(this.session, position, need) !== null;
  }

  /** How much a read would show, judged without making it. What the policy does to the newest result, it will do again. */
  pageFor({ need, position }: Want, context: Context): number {
    const at = position ?? 0;
    const range = rangeAt(context, at);
    // One result that goes whole was in a compaction's way. Two in a row are the policy's habit.
    const isCutAgain = need.kind === "result" && (range ? range.form?.leaves !== "stub" : this.stepsUnsent > 1);
    return isCutAgain ? charsSent(this.session, context, at) : this.session.charsAt(at);
  }

  /** Notes a read that showed `page` characters. If that is the whole message, it serves later needs too. */
  noteRead({ need }: Want, page: number, copyAt: number): void {
    if (page >= this.session.conversation.chars[need.message ?? 0]) this.copies.set(need.message, copyAt);
  }

  noteCopy(result: number, copyAt: number): void {
    if (this.session.tape.chars[result] === this.session.conversation.chars[result]) this.copies.set(result, copyAt);
  }

  #isNeeded(result: number): boolean {
    return needIn(this.session.conversation, result, this.recall.assume.neededResults) !== null;
  }

  /** `null` if a failed turn skipped the message: nothing of it is then needed. */
  #wantOf(need: Need): Want | null {
    if (need.message === null) return { need, position: null };
    const position = this.session.positionOf(need.message);
    return position === null ? null : { need, position };
  }

  #hasCopy({ message }: Need, context: Context): boolean {
    const { session } = this;
    const position = this.copies.get(message);
    const range = position === undefined ? null : rangeAt(context, position);
    if (position === undefined || !range) return false;
    if (position < session.length && session.tape.origin[session.rowAt(position)] === Origin.RereadResult) {
      return charsSent(session, context, position) === session.charsAt(position);
    }
    return range.form?.leaves !== "placeholder" && range.form?.leaves !== "stub";
  }

  #inNewResults(from: number): Want[] {
    const { session } = this;
    const wants: Want[] = [];
    for (let position = from; position < session.length; position++) {
      const message = session.messageAt(position);
      // Results from before the last user message belong to a turn that has ended.
      if (isUser(session.kindAt(position))) wants.length = 0;
      const need = message === null ? null : needIn(session.conversation, message, this.recall.assume.neededResults);
      if (need) wants.push({ need, position });
    }
    return wants;
  }
}
