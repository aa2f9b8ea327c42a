import { Kind, ROLE_NAMES, type RoleName, roleOf, type Size } from "../conversation/conversation.ts";
import type { Context } from "./context.ts";
import { Form, type Ledger } from "./ledger.ts";
import { ESTIMATE, estimateOf, type Measure, TOKENS } from "./measures.ts";
import type { Session } from "./session.ts";

/**
 * The messages that a context sends, numbered from 0, oldest first. This is what policies look at.
 * The system prompt and notes such as the summary are sent too, but are not among the numbered messages.
 */
export class Live {
  readonly session: Session;
  /** The live index at which each closed range starts, then the one at which the open range starts. */
  private readonly starts: number[] = [0];
  private readonly closedCount: number;
  /** From this index on, messages are whole and in the open range, at their index plus `shift`. Under Pi, all are. */
  private readonly plainFrom: number;
  private readonly shift: number;
  private lastRange = 0;
  private totalsByMeasure: Map<Measure, number[]> | null = null;

  /** With `stored`, the view is of the moment when the session held that many messages; without, it follows the session. */
  constructor(
    readonly ledger: Ledger,
    readonly system: Size,
    readonly context: Context,
    private readonly stored: number | null = null,
  ) {
    this.session = ledger.session;
    let count = 0;
    for (const { from, to } of context.closed) {
      count += to - from;
      this.starts.push(count);
    }
    this.closedCount = count;
    this.shift = context.openFrom - count;
    this.plainFrom = Math.max(context.openFrom, context.maskedBefore, context.trimmedBefore) - this.shift;
  }

  get count(): number {
    return (this.stored ?? this.session.length) - this.shift;
  }

  /** The stored position of a live message. `count` gives the position that the next message will take. */
  position(index: number): number {
    if (index >= this.closedCount) return index + this.shift;
    const range = this.rangeOf(index);
    return this.context.closed[range].from + index - this.starts[range];
  }

  /** How many live messages were stored before a position. */
  indexAt(position: number): number {
    const { closed, openFrom } = this.context;
    if (position >= openFrom) return Math.min(this.count, position - this.shift);
    if (closed.length === 0 || position <= closed[0].from) return 0;
    const range = lastWhere(0, closed.length - 1, (candidate) => closed[candidate].from <= position);
    return this.starts[range] + Math.min(position, closed[range].to) - closed[range].from;
  }

  kind(index: number): number {
    return this.session.kind[this.position(index)];
  }

  role(index: number): RoleName {
    return ROLE_NAMES[roleOf(this.kind(index))];
  }

  /** A user message that someone typed or pasted. */
  isTyped(index: number): boolean {
    return this.kind(index) <= Kind.Pasted;
  }

  isResult(index: number): boolean {
    return index < this.count && this.kind(index) >= Kind.FileRead;
  }

  formAt(position: number): Form {
    if (position < this.context.maskedBefore) return Form.Masked;
    return position < this.context.trimmedBefore ? Form.Trimmed : Form.Whole;
  }

  chars(index: number): number {
    const position = this.position(index);
    return this.ledger.chars(position, this.formAt(position));
  }

  tokens(index: number): number {
    const position = this.position(index);
    return this.ledger.tokens(position, this.formAt(position));
  }

  estimate(index: number): number {
    return estimateOf(this.chars(index));
  }

  /** A measure's total over the messages `from` up to but not including `to`. */
  sum(measure: Measure, from = 0, to = this.count): number {
    if (from >= to) return 0;
    if (from >= this.plainFrom) {
      const sums = this.ledger.sums(measure, Form.Whole);
      return sums[this.shift + to] - sums[this.shift + from];
    }
    return this.sumBefore(measure, to) - this.sumBefore(measure, from);
  }

  /** Walking back from `end`, the message at which the total reaches `budget`; `null` if it never does. */
  reachBack(measure: Measure, budget: number, end = this.count): number | null {
    if (end === 0 || this.sum(measure, 0, end) < budget) return null;
    if (this.plainFrom > 0) return lastWhere(0, end - 1, (index) => this.sum(measure, index, end) >= budget);
    const sums = this.ledger.sums(measure, Form.Whole);
    const most = sums[this.shift + end] - budget;
    return lastWhere(this.shift, this.shift + end - 1, (position) => sums[position] <= most) - this.shift;
  }

  /** The start of the longest tail whose total is within `budget`. */
  fitBack(measure: Measure, budget: number, end = this.count): number {
    const over = this.reachBack(measure, Math.floor(budget) + 1, end);
    return over === null ? 0 : over + 1;
  }

  /** The total over the notes, such as the summary. */
  sumNotes(measure: (note: Size) => number): number {
    let total = 0;
    for (const note of this.context.notes) total += measure(note);
    return total;
  }

  /** The whole request, as the provider counts it. */
  get promptTokens(): number {
    return this.system.tokens + this.sumNotes((note) => note.tokens) + this.sum(TOKENS);
  }

  /** The whole request, as Pi estimates it. */
  get promptEstimate(): number {
    return estimateOf(this.system.chars) + this.sumNotes((note) => estimateOf(note.chars)) + this.sum(ESTIMATE);
  }

  private rangeOf(index: number): number {
    const { starts } = this;
    // Policies mostly walk message by message, so the range is usually the last one found or its neighbour.
    if (index < starts[this.lastRange]) this.lastRange--;
    else if (index >= starts[this.lastRange + 1]) this.lastRange++;
    if (index < starts[this.lastRange] || index >= starts[this.lastRange + 1]) {
      this.lastRange = lastWhere(0, starts.length - 2, (range) => starts[range] <= index);
    }
    return this.lastRange;
  }

  private sumBefore(measure: Measure, index: number): number {
    const { closed, openFrom } = this.context;
    if (index === 0) return 0;
    if (closed.length === 0) return this.sumStored(measure, openFrom, index + this.shift);
    const totals = this.closedTotals(measure);
    if (index >= this.closedCount) return totals[closed.length] + this.sumStored(measure, openFrom, index + this.shift);
    const range = this.rangeOf(index);
    return totals[range] + this.sumStored(measure, closed[range].from, this.position(index));
  }

  /** A measure's total before each closed range, and after the last. */
  private closedTotals(measure: Measure): number[] {
    this.totalsByMeasure ??= new Map();
    let totals = this.totalsByMeasure.get(measure);
    if (!totals) {
      const { closed, maskedBefore, trimmedBefore } = this.context;
      const wholeFrom = Math.max(maskedBefore, trimmedBefore);
      // Looked up once, because Codex keeps hundreds of ranges.
      const whole = this.ledger.sums(measure, Form.Whole);
      let total = 0;
      totals = [total];
      for (const { from, to } of closed) {
        total += from >= wholeFrom ? whole[to] - whole[from] : this.sumStored(measure, from, to);
        totals.push(total);
      }
      this.totalsByMeasure.set(measure, totals);
    }
    return totals;
  }

  private sumStored(measure: Measure, from: number, to: number): number {
    const { maskedBefore, trimmedBefore } = this.context;
    const wholeFrom = Math.max(from, maskedBefore, trimmedBefore);
    const whole = this.sumIn(Form.Whole, measure, wholeFrom, to);
    if (wholeFrom === from) return whole;
    const masked = this.sumIn(Form.Masked, measure, from, Math.min(to, maskedBefore));
    return (
      whole + masked + this.sumIn(Form.Trimmed, measure, Math.max(from, maskedBefore), Math.min(to, trimmedBefore))
    );
  }

  private sumIn(form: Form, measure: Measure, from: number, to: number): number {
    if (from >= to) return 0;
    const sums = this.ledger.sums(measure, form);
    return sums[to] - sums[from];
  }
}

/** The last of `low..high` that passes a test which `low` passes and which, once failed, stays failed. */
export function lastWhere(low: number, high: number, passes: (candidate: number) => boolean): number {
  let found = low;
  let limit = high;
  while (found < limit) {
    const middle = (found + limit + 1) >> 1;
    if (passes(middle)) found = middle;
    else limit = middle - 1;
  }
  return found;
}
