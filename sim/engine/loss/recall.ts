import type { Conversation } from "../../conversation/conversation.ts";
import { isResult } from "../../conversation/conversation.ts";
import { lastWhere } from "../../search.ts";
import type { LossAssumptions } from "../assumptions.ts";
import type { Context, Note, Source } from "../context.ts";
import { isNote } from "../context.ts";
import type { Session } from "../session.ts";
import type { Need } from "./needs.ts";
import { draw, needOfFact, Purpose } from "./needs.ts";
import type { Candidate } from "./summarizing.ts";
import { roomIn, writtenDown } from "./summarizing.ts";
import { isSentInPlace, placeAfterCap, quotedIn } from "./verbatim.ts";

/** A fact that a summary has room for. It is there only if every writer on its way was shown it. */
interface Slot extends Candidate {
  readonly wasShown: boolean;
}

/** How a prompt holds a need: word for word, or in a summary, which may itself have been summarized. */
export type Sight = { state: "verbatim" } | { state: "summarized"; times: number };

const VERBATIM: Sight = { state: "verbatim" };

/**
 * The one rule for loss. A need is met only if the prompt has it word for word, or in a summary whose writer was shown
 * it. What removed it, and who wrote the summary, make no difference.
 */
export class Recall {
  private readonly conversation: Conversation;
  /** By fact: where it may be among the candidates for a summary. A `Map` for each summary is much slower. */
  private places: number[] | null = null;
  private readonly slots = new Map<Note, readonly Slot[]>();

  constructor(
    private readonly session: Session,
    readonly assume: LossAssumptions,
  ) {
    this.conversation = session.conversation;
  }

  /** `position` is where the need's message is stored; `null` for the system prompt. */
  sightOf(context: Context, need: Need, position: number | null): Sight | null {
    const { session } = this;
    if (position === null ? context.system === null : isSentInPlace(session, context, position, need)) return VERBATIM;
    for (const segment of context.written) {
      const times =
        isNote(segment) && segment.source && position !== null
          ? this.timesIn(segment, segment.source, need, position)
          : 0;
      if (times > 0) return { state: "summarized", times };
    }
    const quoting = quotedIn(session, context, position, need);
    if (!quoting) return null;
    return "kind" in quoting && quoting.kind === "summary" ? { state: "summarized", times: 1 } : VERBATIM;
  }

  /** The facts that a model's note holds. */
  factsIn(note: Note): Candidate[] {
    return this.slotsIn(note).filter(({ wasShown }) => wasShown);
  }

  /** Whether the writer of a note saw a need in its own message. */
  wasShown({ context, reach }: Source, need: Need, position: number): boolean {
    const { session } = this;
    if (position < reach.from || !isSentInPlace(session, context, position, need)) return false;
    const end = placeAfterCap(session, position, need)?.to ?? 0;
    return reach.resultChars === null || !isResult(session.kindAt(position)) || end <= reach.resultChars;
  }

  private timesIn(note: Note, source: Source, need: Need, position: number): number {
    // An edit must match the file letter for letter, which no summary is good for.
    if (need.kind === "file") return 0;
    const slots = this.slotsIn(note);
    if (need.kind === "fact") return slots.find(({ fact, wasShown }) => wasShown && fact === need.subject)?.times ?? 0;
    const hasRoom = slots.length < roomIn(source.tokens, this.assume);
    const isFaded = draw(this.conversation, need.subject, Purpose.Fades) < this.assume.fade;
    return Number(
      hasRoom && !isFaded && position >= source.from && position < source.to && this.wasShown(source, need, position),
    );
  }

  private slotsIn(note: Note): readonly Slot[] {
    const known = this.slots.get(note);
    if (known) return known;
    // A summary may rest on thousands of earlier ones, which is too deep to recurse.
    const pending = [note];
    while (pending.length > 0) {
      const last = pending[pending.length - 1];
      const earlier = last.source?.notes.find((each) => !this.slots.has(each));
      if (earlier) pending.push(earlier);
      else this.slots.set(pending.pop() as Note, last.source ? this.fill(last.source) : this.quoted(last));
    }
    return this.slots.get(note) ?? [];
  }

  /** Room is shared out as if the writer had seen everything, so that showing it less can never leave more. */
  private fill(source: Source): Slot[] {
    const { conversation, assume } = this;
    const { reach, context } = source;
    const carried: Slot[] = [];
    const candidates: Slot[] = [];
    this.places ??= conversation.facts.map(() => 0);
    const { places } = this;
    const offered = (fact: number): Slot | null =>
      candidates[places[fact]]?.fact === fact ? candidates[places[fact]] : null;
    const offer = (slot: Slot): void => {
      if (!offered(slot.fact)) places[slot.fact] = candidates.length;
      candidates[places[slot.fact]] = slot;
    };
    for (const note of source.notes) {
      for (const slot of this.slots.get(note) ?? []) {
        if (reach.keepsPrevious) carried.push(slot);
        else offer(reach.from > 0 ? { fact: slot.fact, times: slot.times, wasShown: false } : slot);
      }
    }

    const { facts } = conversation;
    const { ranges } = context;
    const positionOfFact = (fact: number): number =>
      facts[fact].message === null ? -1 : this.session.positionFrom(facts[fact].message);
    // Facts and ranges are both in the session's order, so one pass goes through both.
    let range = 0;
    let fact = lastWhere(0, facts.length, (count) => count === 0 || positionOfFact(count - 1) < source.from);
    for (; fact < facts.length; fact++) {
      const position = positionOfFact(fact);
      if (position >= source.to) break;
      while (ranges[range].to <= position) range++;
      if (position < ranges[range].from || this.session.positionOf(facts[fact].message ?? 0) === null) continue;
      const wasShown = this.wasShown(source, needOfFact(conversation, fact), position) || !!offered(fact)?.wasShown;
      offer({ fact, times: 0, wasShown });
    }
    const room = roomIn(source.tokens, assume) - carried.length;
    const written = writtenDown(conversation, candidates, room, assume.fade, source.instructions);
    return carried.concat(
      written.map(({ fact: each, times, wasShown }) => ({ fact: each, times: times + 1, wasShown })),
    );
  }

  private quoted({ text }: Note): Slot[] {
    if (!text) return [];
    return this.conversation.facts.flatMap((each, fact) =>
      text.includes(each.text) ? { fact, times: 1, wasShown: true } : [],
    );
  }
}
