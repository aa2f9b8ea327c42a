import type { Conversation } from "../../conversation/conversation.ts";
import { isResult } from "../../conversation/conversation.ts";
import { lastWhere } from "../../search.ts";
import type { LossAssumptions } from "../assumptions.ts";
import type { Context, Note, Source } from "../context.ts";
import type { Session } from "../session.ts";
import type { Need } from "./needs.ts";
import { draw, needsOfFacts, Purpose } from "./needs.ts";
import type { Candidate } from "./summarizing.ts";
import { luckOf, roomIn } from "./summarizing.ts";
import { isSentInPlace, placeAfterCap, quotedIn } from "./verbatim.ts";

/** A fact that a summary has room for. It is there only if every writer on its way was shown it. */
export interface Slot extends Candidate {
  readonly wasShown: boolean;
}

/** How many summaries a fact has been through to be in these slots; 0 if it is not. */
function timesOf(slots: readonly Slot[], fact: number): number {
  // With an index, Chromium compiles this anew thousands of times in a sweep.
  for (const slot of slots) if (slot.fact === fact && slot.wasShown) return slot.times;
  return 0;
}

const isNotWorkedOut = ({ source }: Note): boolean => source?.slots === null;

/** A later slot for a fact takes the place of an earlier one. */
const lastOfEach = (slots: readonly Slot[]): Slot[] => [...new Map(slots.map((slot) => [slot.fact, slot])).values()];

/** How a prompt holds a need: word for word, or in a summary, which may itself have been summarized. */
export type Sight = { state: "verbatim" } | { state: "summarized"; times: number };

const VERBATIM: Sight = { state: "verbatim" };

/**
 * The one rule for loss. A need is met only if the prompt has it word for word, or in a summary whose writer was shown
 * it. What removed it, and who wrote the summary, make no difference.
 */
export class Recall {
  private readonly conversation: Conversation;
  private readonly luck: ReturnType<typeof luckOf>;
  private readonly needs: readonly Need[];
  /** For the notes whose words are known. */
  private readonly quotes = new Map<Note, readonly Slot[]>();
  /** The first fact after those of the last summary, where the next one nearly always starts. */
  private nextFact = 0;

  constructor(
    private readonly session: Session,
    readonly assume: LossAssumptions,
  ) {
    this.conversation = session.conversation;
    this.luck = luckOf(session.conversation);
    this.needs = needsOfFacts(session.conversation);
  }

  /** `position` is where the need's message is stored; `null` for the system prompt. */
  sightOf(context: Context, need: Need, position: number | null): Sight | null {
    const { session } = this;
    if (position === null ? context.system === null : isSentInPlace(session, context, position, need)) return VERBATIM;
    // An edit must match the file letter for letter, which no summary is good for.
    for (let index = 0; position !== null && need.kind !== "file" && index < context.notes.length; index++) {
      const note = context.notes[index];
      const times = note.source ? this.#timesIn(note, note.source, need, position) : 0;
      if (times > 0) return { state: "summarized", times };
    }
    const quoting = quotedIn(session, context, position, need);
    if (!quoting) return null;
    return "kind" in quoting && quoting.kind === "summary" ? { state: "summarized", times: 1 } : VERBATIM;
  }

  /** Whether a need is for a fact that a model has written into one of a context's notes. */
  isInSummary({ notes }: Context, need: Need): boolean {
    for (let index = 0; need.kind === "fact" && index < notes.length; index++)
      if (notes[index].source && timesOf(this.#slotsIn(notes[index]), need.subject) > 0) return true;
    return false;
  }

  /** The facts that a model's note holds. */
  factsIn(note: Note): Candidate[] {
    return this.#slotsIn(note).filter(({ wasShown }) => wasShown);
  }

  /** Whether the writer of a note saw a need in its own message. */
  wasShown({ context, reach }: Source, need: Need, position: number): boolean {
    const { session } = this;
    if (position < reach.from || !isSentInPlace(session, context, position, need)) return false;
    const end = placeAfterCap(session, position, need)?.to ?? 0;
    return reach.resultChars === null || !isResult(session.kindAt(position)) || end <= reach.resultChars;
  }

  #timesIn(note: Note, source: Source, need: Need, position: number): number {
    const slots = this.#slotsIn(note);
    if (need.kind === "fact") return timesOf(slots, need.subject);
    const hasRoom = slots.length < roomIn(source.tokens, this.assume);
    const isFaded = draw(this.conversation, need.subject, Purpose.Fades) < this.assume.fade;
    return Number(
      hasRoom && !isFaded && position >= source.from && position < source.to && this.wasShown(source, need, position),
    );
  }

  #slotsIn(note: Note): readonly Slot[] {
    if (note.source) return note.source.slots ?? this.#workOut(note.source);
    const slots = this.quotes.get(note) ?? this.#quoted(note);
    this.quotes.set(note, slots);
    return slots;
  }

  /** A summary may rest on thousands of earlier ones, which is too deep to recurse. */
  #workOut(source: Source): readonly Slot[] {
    const pending = [source];
    while (!source.slots) {
      const last = pending[pending.length - 1];
      const earlier = last.notes.find(isNotWorkedOut)?.source;
      if (earlier) pending.push(earlier);
      else (pending.pop() as Source).slots = this.#fill(last);
    }
    return source.slots;
  }

  /** Room is shared out as if the writer had seen everything, so that showing it less can never leave more. */
  #fill(source: Source): readonly Slot[] {
    const { session, needs, assume } = this;
    const { reach, notes } = source;
    const { ranges } = source.context;
    const earlier = notes.length === 1 ? this.#slotsIn(notes[0]) : notes.flatMap((note) => this.#slotsIn(note));
    const carried = reach.keepsPrevious ? earlier : [];
    const candidates = reach.keepsPrevious ? [] : notes.length > 1 ? lastOfEach(earlier) : earlier.slice();
    for (let index = 0; reach.from > 0 && index < candidates.length; index++)
      candidates[index] = { fact: candidates[index].fact, times: candidates[index].times, wasShown: false };

    // Facts and ranges are both in the session's order, so one pass goes through both.
    const offered = candidates.length;
    let newest = -1;
    for (let place = 0; place < offered; place++) newest = Math.max(newest, candidates[place].fact);
    let range = 0;
    let fact = this.nextFact;
    if (fact > 0 && this.#placeOf(fact - 1) >= source.from)
      fact = lastWhere(0, fact, (count) => count === 0 || this.#placeOf(count - 1) < source.from);
    for (; fact < needs.length; fact++) {
      const position = this.#placeOf(fact);
      if (position >= source.to) break;
      if (position < source.from) continue;
      while (ranges[range].to <= position) range++;
      if (position < ranges[range].from || session.messageAt(position) !== needs[fact].message) continue;
      // A message that stayed beside an earlier summary may be in that one too.
      let place = fact > newest ? offered : 0;
      while (place < offered && candidates[place].fact !== fact) place++;
      const wasShown = this.wasShown(source, needs[fact], position) || (place < offered && candidates[place].wasShown);
      candidates[place < offered ? place : candidates.length] = { fact, times: 0, wasShown };
    }
    this.nextFact = fact;
    const room = roomIn(source.tokens, assume) - carried.length;
    const slots = carried.slice();
    for (const { fact: each, times, wasShown } of this.luck.writtenDown(
      candidates,
      room,
      assume.fade,
      source.instructions,
    ))
      slots.push({ fact: each, times: times + 1, wasShown });
    return slots;
  }

  /** Where a fact's message is stored, or the next one if a failed turn skipped it; -1 for the system prompt. */
  #placeOf(fact: number): number {
    const { message } = this.needs[fact];
    return message === null ? -1 : this.session.positionFrom(message);
  }

  #quoted({ text }: Note): Slot[] {
    if (!text) return [];
    return this.conversation.facts.flatMap((each, fact) =>
      text.includes(each.text) ? { fact, times: 1, wasShown: true } : [],
    );
  }
}
