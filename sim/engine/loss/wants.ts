import { isResult, isUser } from "../../conversation/conversation.ts";
import type { LossAssumptions } from "../assumptions.ts";
import type { Context } from "../context.ts";
import { holds, rangeAt } from "../context.ts";
import type { Session } from "../session.ts";
import { Origin } from "../session.ts";
import type { DueNeed, Need } from "./needs.ts";
import { laterNeeds, needIn } from "./needs.ts";
import { Recall } from "./recall.ts";
import { charsSent, placeAfterCap } from "./verbatim.ts";

/** Assumed: an agent pages through a long result from its start, and gives up after so many reads. */
export const MOST_READS = 3;

/** A need that the prompt does not meet, and where its message is stored. */
export interface Want {
  need: Need;
  position: number | null;
}

/** Follows a run, and finds before each request what the agent needs for it and does not have. */
export class Wants {
  readonly recall: Recall;
  private readonly later: readonly DueNeed[];
  private next = 0;
  /** Results stored before this position have had their turn. */
  private checked = 0;
  /** At how many steps in a row the newest result was not sent at all. */
  private stepsUnsent = 0;
  /** By message: the position of a whole copy that was read again, or where one would be if re-reading were charged. */
  private readonly copies = new Map<number | null, number>();

  constructor(
    private readonly session: Session,
    assume: LossAssumptions,
  ) {
    this.recall = new Recall(session, assume);
    this.later = laterNeeds(session.conversation);
  }

  /** `lastCappedAt` is the position of the last result that was cut on arrival. */
  before(answer: number, context: Context, lastCappedAt: number): Want[] | null {
    const { session, later, checked } = this;
    this.checked = session.length;
    const isNewestWhole = lastCappedAt < checked && context.ranges[context.ranges.length - 1].from <= checked;
    if (isResult(session.kind[session.length - 1]))
      this.stepsUnsent = isNewestWhole || holds(context, session.length - 1) ? 0 : this.stepsUnsent + 1;
    if (isNewestWhole && (this.next === later.length || later[this.next].due > answer)) return null;

    const wants = isNewestWhole ? [] : this.inNewResults(checked);
    for (; this.next < later.length && later[this.next].due <= answer; this.next++) {
      const need = later[this.next];
      const position = need.message === null ? null : this.recall.positionOf(need.message);
      // A failed turn has neither needs nor content.
      if (need.due === answer && (position !== null || need.message === null)) wants.push({ need, position });
    }
    // A closure here would cost an allocation at every request.
    for (const want of wants) if (!this.isMet(want, context)) return wants;
    return null;
  }

  isMet({ need, position }: Want, context: Context): boolean {
    return this.recall.sightOf(context, need, position) !== null || this.hasCopy(need, context);
  }

  /** Files can be read again and the last command run again. Anything else can be had only from a store that a stub names. */
  canFetch({ need, position }: Want, context: Context): boolean {
    if (need.kind !== "fact") return true;
    const isStored =
      position !== null && isResult(this.session.kind[position]) && rangeAt(context, position)?.form?.leaves === "stub";
    return isStored && placeAfterCap(this.session, position, need) !== null;
  }

  /** How much a read would show, judged without making it. What the policy does to the newest result, it will do again. */
  pageFor({ need, position }: Want, context: Context): number {
    const at = position ?? 0;
    const range = rangeAt(context, at);
    // One result that goes whole was in a compaction's way. Two in a row are the policy's habit.
    const isCutAgain = need.kind === "result" && (range ? range.form?.leaves !== "stub" : this.stepsUnsent > 1);
    return isCutAgain ? charsSent(this.session, context, at) : this.session.chars[at];
  }

  /** Notes a read that showed `page` characters. If that is the whole message, it serves later needs too. */
  noteRead({ need }: Want, page: number, copyAt: number): void {
    if (page >= this.session.conversation.chars[need.message ?? 0]) this.copies.set(need.message, copyAt);
  }

  private hasCopy({ message }: Need, context: Context): boolean {
    const { session } = this;
    const position = this.copies.get(message);
    const range = position === undefined ? null : rangeAt(context, position);
    if (position === undefined || !range) return false;
    if (position < session.length && session.origin[position] === Origin.RereadResult) {
      return charsSent(session, context, position) === session.chars[position];
    }
    return range.form?.leaves !== "placeholder" && range.form?.leaves !== "stub";
  }

  private inNewResults(from: number): Want[] {
    const { session } = this;
    const wants: Want[] = [];
    for (let position = from; position < session.length; position++) {
      const message = session.messageAt(position);
      // Results from before the last user message belong to a turn that has ended.
      if (isUser(session.kind[position])) wants.length = 0;
      const need = message === null ? null : needIn(session.conversation, message, this.recall.assume.neededResults);
      if (need) wants.push({ need, position });
    }
    return wants;
  }
}
