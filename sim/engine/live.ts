import type { RoleName, Size } from "../conversation/conversation.ts";
import { isResult, isTyped, ROLE_NAMES, roleOf } from "../conversation/conversation.ts";
import { lastWhere } from "../search.ts";
import type { Form, Note, Range, Segment } from "./context.ts";
import { Context, clipped, isRange, OPEN, rangeIndexAt, rangeOf } from "./context.ts";
import type { Ledger } from "./ledger.ts";
import type { Measure } from "./measures.ts";
import { ESTIMATE, estimateOf, TOKENS } from "./measures.ts";
import type { Session } from "./session.ts";

/**
 * The messages that a context sends, numbered from 0, oldest first.
 * The system prompt and notes such as a summary are sent too, but are not among the numbered messages.
 */
export class Live {
  readonly session: Session;
  readonly ledger: Ledger;
  readonly system: Size;
  readonly notes: readonly Note[];
  /** The index at which each range starts. */
  private readonly starts: number[] = [];
  /** From this index on, messages are in the open range, at their index plus `shift`. */
  private readonly openAt: number;
  private readonly shift: number;
  private lastRange = 0;
  private totalsByMeasure: WeakMap<Measure, number[]> | null = null;

  /** With `stored`, it is of the moment when the session held that many messages; without, it follows the session. */
  constructor(
    ledger: Ledger,
    readonly context: Context,
    public stored: number | null = null,
  ) {
    this.session = ledger.session;
    this.ledger = ledger.under(context.model);
    this.system = context.system ?? this.ledger.system;
    this.notes = context.notes;
    let count = 0;
    let shift = 0;
    for (let range = 0; range < context.ranges.length; range++) {
      const { from, to } = context.ranges[range];
      this.starts.push(count);
      shift = from - count;
      if (to !== OPEN) count += to - from;
    }
    this.openAt = count;
    this.shift = shift;
  }

  get count(): number {
    return (this.stored ?? this.session.length) - this.shift;
  }

  /** The stored position of a live message. `count` gives the position that the next message will take. */
  position(index: number): number {
    if (index >= this.openAt) return index + this.shift;
    const range = this.#rangeIndexOf(index);
    return this.context.ranges[range].from + index - this.starts[range];
  }

  /** How many live messages were stored before a position. */
  indexAt(position: number): number {
    const { ranges } = this.context;
    if (position <= ranges[0].from) return 0;
    const range = rangeIndexAt(this.context, position);
    return Math.min(this.count, this.starts[range] + Math.min(position, ranges[range].to) - ranges[range].from);
  }

  kind(index: number): number {
    return this.session.kindAt(this.position(index));
  }

  role(index: number): RoleName {
    return ROLE_NAMES[roleOf(this.kind(index))];
  }

  /** A user message that someone typed or pasted. */
  isTyped(index: number): boolean {
    return isTyped(this.kind(index));
  }

  isResult(index: number): boolean {
    return index < this.count && isResult(this.kind(index));
  }

  form(index: number): Form | null {
    return index >= this.openAt ? null : this.context.ranges[this.#rangeIndexOf(index)].form;
  }

  /** What has been done to a message, such as "masked"; `null` if it is sent as it was stored. */
  changeOf(index: number): string | null {
    const form = this.form(index);
    return form && (form.text !== undefined || this.chars(index) !== this.session.charsAt(this.position(index)))
      ? form.name
      : null;
  }

  chars(index: number): number {
    return this.ledger.charsIn(this.form(index), this.position(index));
  }

  tokens(index: number): number {
    return this.ledger.tokensIn(this.form(index), this.position(index));
  }

  estimate(index: number): number {
    return estimateOf(this.chars(index));
  }

  /** A measure's total over the messages `from` up to but not including `to`. */
  sum(measure: Measure, from = 0, to = this.count): number {
    if (from >= to) return 0;
    if (from >= this.openAt) return this.ledger.sum(measure, null, this.shift + from, this.shift + to);
    const first = this.#rangeIndexOf(from);
    const last = this.#rangeIndexOf(to - 1);
    if (first === last) return this.#sumIn(first, measure, from, to);
    const ends =
      this.#sumIn(first, measure, from, this.starts[first + 1]) + this.#sumIn(last, measure, this.starts[last], to);
    if (last === first + 1) return ends;
    const totals = this.#totalsBeforeRanges(measure);
    return ends + totals[last] - totals[first + 1];
  }

  /** Walking back from `end`, the message at which the total reaches `budget`; `null` if it never does. */
  reachBack(measure: Measure, budget: number, end = this.count): number | null {
    const { ranges } = this.context;
    let left = budget;
    for (let index = end, range = end > 0 ? this.#rangeIndexOf(end - 1) : 0; index > 0; range--) {
      const { from, form } = ranges[range];
      const start = this.starts[range];
      const reached = this.ledger.reachBack(measure, form, left, from, from + index - start);
      if (reached >= from) return start + reached - from;
      if (start > 0) left -= this.#sumIn(range, measure, start, index);
      index = start;
    }
    return null;
  }

  /** The start of the longest tail whose total is within `budget`. */
  fitBack(measure: Measure, budget: number, end = this.count): number {
    const over = this.reachBack(measure, Math.floor(budget) + 1, end);
    return over === null ? 0 : over + 1;
  }

  /** The total over the notes, such as a summary. */
  sumNotes(measure: (note: Size) => number): number {
    let total = 0;
    for (const note of this.notes) total += measure(note);
    return total;
  }

  /** The whole request, as the provider counts it. */
  get promptTokens(): number {
    return this.system.tokens + this.context.noteTokens + this.sum(TOKENS);
  }

  /** The whole request, by estimate. */
  get promptEstimate(): number {
    return estimateOf(this.system.chars) + this.sumNotes((note) => estimateOf(note.chars)) + this.sum(ESTIMATE);
  }

  /** The messages `first` up to but not including `last` as ranges, each in its present form, to build an edit from. */
  slice(first: number, last = this.count): Range[] {
    const from = Math.max(0, first);
    const to = Math.min(this.count, last);
    if (from >= to) return [];
    const start = this.position(from);
    const end = this.position(to - 1) + 1;
    const ranges: Range[] = [];
    for (let range = this.#rangeIndexOf(from), last = this.#rangeIndexOf(to - 1); range <= last; range++)
      ranges.push(clipped(this.context.ranges[range], start, end));
    return ranges;
  }

  /** The same for one message. */
  single(index: number): Range {
    const position = this.position(index);
    return clipped(this.context.ranges[this.#rangeIndexOf(index)], position, position + 1);
  }

  /** All the segments, notes included, with the messages `from` up to `to` in another form. */
  reshaped(from: number, to: number, form: Form | null): Segment[] {
    const start = this.position(from);
    const end = this.position(to);
    const segments: Segment[] = [];
    for (const segment of this.context.segments) {
      if (!isRange(segment) || segment.to <= start || segment.from >= end) segments.push(segment);
      else {
        const inside = clipped(segment, start, end);
        if (segment.from < start) segments.push(clipped(segment, 0, start));
        segments.push(rangeOf(inside.from, inside.to, form));
        if (segment.to > end) segments.push(clipped(segment, end, OPEN));
      }
    }
    return segments;
  }

  /** The index after the last message that is sent in this form, or in any if none is given; 0 if there is none. */
  endOf(form?: Form): number {
    return this.starts[this.context.ranges.findLastIndex((range) => (form ? range.form === form : range.form)) + 1];
  }

  /** The same session as it would be sent with other segments. */
  with(segments: readonly Segment[]): Live {
    return new Live(this.ledger, new Context(segments, this.position(this.count), this.context), this.stored);
  }

  #rangeIndexOf(index: number): number {
    const { starts } = this;
    if (index >= this.openAt) return starts.length - 1;
    // Policies mostly walk message by message, so the range is usually the last one found or its neighbour.
    if (index < starts[this.lastRange]) this.lastRange--;
    else if (index >= starts[this.lastRange + 1]) this.lastRange++;
    if (index < starts[this.lastRange] || index >= starts[this.lastRange + 1]) {
      this.lastRange = lastWhere(0, starts.length - 2, (range) => starts[range] <= index);
    }
    return this.lastRange;
  }

  #sumIn(range: number, measure: Measure, from: number, to: number): number {
    const { from: position, form } = this.context.ranges[range];
    const shift = position - this.starts[range];
    return this.ledger.sum(measure, form, shift + from, shift + to);
  }

  #totalsBeforeRanges(measure: Measure): number[] {
    this.totalsByMeasure ??= new WeakMap();
    let totals = this.totalsByMeasure.get(measure);
    if (!totals) {
      let total = 0;
      totals = [total];
      for (const { from, to, form } of this.context.ranges) {
        if (to !== OPEN) total += this.ledger.sum(measure, form, from, to);
        totals.push(total);
      }
      this.totalsByMeasure.set(measure, totals);
    }
    return totals;
  }
}
