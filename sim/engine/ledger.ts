import type { Size } from "../conversation/conversation.ts";
import { lastAtMost } from "../search.ts";
import type { Form } from "./context.ts";
import type { Measure } from "./measures.ts";
import { withRoom } from "./messages.ts";
import type { Model } from "./provider/model.ts";
import type { Session } from "./session.ts";
import { type Column, countSystem, type Tape, tokensInForm } from "./tape.ts";

export function charsInForm(form: Form, session: Session, position: number): number {
  return form.key ? form.chars(session.tape, session.rowAt(position)) : form.chars(session, position);
}

/** A measure's totals over one session, in one form. */
interface Tally {
  between(from: number, to: number): number;
  /** Walking back from `to`, the position at which the total reaches `budget`; before `from` if it does not by then. */
  reachBack(budget: number, from: number, to: number): number;
}

/** For a measure that the tape has added up. Each piece of the session needs only the total that came before it. */
class TapeTally implements Tally {
  /** By piece: what to add to the tape's total at a row to have the session's. */
  private readonly offsets = [0];
  private readonly column: Column;

  constructor(
    private readonly session: Session,
    tape: Tape,
    readonly measure: Measure,
    readonly form: Form | null,
  ) {
    this.column = tape.column(measure, form);
  }

  between(from: number, to: number): number {
    const { sums } = this.column;
    const { offsets, session } = this;
    const { starts, firstRows } = session;
    const first = session.pieceAt(from);
    const last = session.pieceAt(to);
    const total = sums[firstRows[last] + to - starts[last]] - sums[firstRows[first] + from - starts[first]];
    if (first === last) return total;
    for (let piece = offsets.length; piece <= last; piece++) {
      const endRow = firstRows[piece - 1] + starts[piece] - starts[piece - 1];
      offsets.push(offsets[piece - 1] + sums[endRow] - sums[firstRows[piece]]);
    }
    return total + offsets[last] - offsets[first];
  }

  reachBack(budget: number, from: number, to: number): number {
    const { sums } = this.column;
    const { starts, firstRows } = this.session;
    let left = budget;
    let end = to;
    for (let piece = this.session.pieceAt(to - 1); end > from; piece--) {
      const start = Math.max(from, starts[piece]);
      const shift = firstRows[piece] - starts[piece];
      const most = sums[end + shift] - left;
      if (sums[start + shift] <= most) return lastAtMost(sums, most, start + shift, end + shift - 1) - shift;
      left = sums[start + shift] - most;
      end = start;
    }
    return from - 1;
  }
}

/**
 * For a measure or a form that only this run knows. It gets prefix sums once walking has cost as much as they would, so
 * one that is written inline, and is a new function at each call, costs only the messages that it is asked about.
 */
class OwnTally implements Tally {
  private walked = 0;
  private sums = new Float64Array(0);
  private filled = 0;

  constructor(
    private readonly ledger: Ledger,
    private readonly measure: Measure,
    private readonly form: Form | null,
  ) {}

  between(from: number, to: number): number {
    const { ledger, measure, form } = this;
    const { length, conversation } = ledger.session;
    if (to > this.filled) {
      this.walked += to - from;
      if (this.walked <= conversation.length) return ledger.walk(measure, form, from, to);
      this.sums = withRoom(this.sums, length + 1, length);
      for (let at = this.filled; at < length; at++)
        this.sums[at + 1] = this.sums[at] + ledger.walk(measure, form, at, at + 1);
      this.filled = length;
    }
    return this.sums[to] - this.sums[from];
  }

  /** Strides double until one reaches the budget, and then halve, so the work goes with the distance walked. */
  reachBack(budget: number, from: number, to: number): number {
    let left = budget;
    let hasReached = false;
    for (let end = to, stride = 1; end > from; stride = hasReached ? Math.ceil(stride / 2) : 2 * stride) {
      const start = Math.max(from, end - stride);
      const passed = this.between(start, end);
      if (passed < left) {
        left -= passed;
        end = start;
      } else if (end - start === 1) return start;
      else hasReached = true;
    }
    return from - 1;
  }
}

const isOnTape = (measure: Measure, form: Form | null): boolean =>
  measure.key !== undefined && (form === null || form.key !== undefined);

/** A range this short is added up faster than its tally is found. */
const SHORT_RANGE = 3;
/** A run has about ten. Beyond this many, a policy is making its measures anew at each call. */
const MOST_TAPE_TALLIES = 32;

/** The sizes of a session's messages in one model's tokens, and totals of any measure over them. */
export class Ledger {
  readonly system: Size;
  readonly tape: Tape;
  private readonly tapeTallies: TapeTally[] = [];
  private ownTallies: WeakMap<Measure, Map<Form | null, Tally>> | null = null;

  constructor(
    readonly session: Session,
    readonly model: Model,
    /** The session's ledgers under every model, this one among them. */
    private readonly all: Ledger[] = [],
  ) {
    this.system = countSystem(session.conversation, model);
    this.tape = session.tape.under(model);
    all.push(this);
  }

  /** The same session, as another model counts it. */
  under(model: Model): Ledger {
    if (model === this.model) return this;
    return this.all.find((ledger) => ledger.model === model) ?? new Ledger(this.session, model, this.all);
  }

  charsIn(form: Form | null, position: number): number {
    return form ? charsInForm(form, this.session, position) : this.session.charsAt(position);
  }

  tokensIn(form: Form | null, position: number): number {
    const { session, tape, model } = this;
    const row = session.rowAt(position);
    const whole = tape.tokens[row];
    if (!form) return whole;
    return form.key ? tokensInForm(form, whole, tape, row, model) : tokensInForm(form, whole, session, position, model);
  }

  /** A measure's total over the stored positions `from` up to `to`. */
  sum(measure: Measure, form: Form | null, from: number, to: number): number {
    if (from >= to) return 0;
    if (isOnTape(measure, form)) return this.#tapeTally(measure, form).between(from, to);
    if (to - from <= SHORT_RANGE) return this.walk(measure, form, from, to);
    return this.#ownTally(measure, form).between(from, to);
  }

  /** Walking back from `to`, the position at which a measure's total reaches `budget`; before `from` if it never does. */
  reachBack(measure: Measure, form: Form | null, budget: number, from: number, to: number): number {
    const tally = isOnTape(measure, form) ? this.#tapeTally(measure, form) : this.#ownTally(measure, form);
    return tally.reachBack(budget, from, to);
  }

  /** Adds the messages up one by one. */
  walk(measure: Measure, form: Form | null, from: number, to: number): number {
    let total = 0;
    for (let at = from; at < to; at++)
      total += measure(this.charsIn(form, at), this.tokensIn(form, at), this.session, at, form);
    return total;
  }

  #tapeTally(measure: Measure, form: Form | null): Tally {
    const { tapeTallies } = this;
    for (let index = 0; index < tapeTallies.length; index++)
      if (tapeTallies[index].measure === measure && tapeTallies[index].form === form) return tapeTallies[index];
    const tally = new TapeTally(this.session, this.tape, measure, form);
    if (tapeTallies.length < MOST_TAPE_TALLIES) tapeTallies.push(tally);
    return tally;
  }

  #ownTally(measure: Measure, form: Form | null): Tally {
    this.ownTallies ??= new WeakMap();
    const byForm = this.ownTallies.get(measure) ?? new Map<Form | null, Tally>();
    const tally = byForm.get(form) ?? new OwnTally(this, measure, form);
    this.ownTallies.set(measure, byForm.set(form, tally));
    return tally;
  }
}
