import type { Conversation, Size } from "../conversation/conversation.ts";
import { isResult, isUser, Kind } from "../conversation/conversation.ts";
import { shortenedTokens } from "../conversation/estimate.ts";
import type { Form } from "./context.ts";
import type { Measure } from "./measures.ts";
import { ESTIMATE, estimateOf, TOKENS } from "./measures.ts";
import type { Model } from "./provider/model.ts";
import type { Session } from "./session.ts";
import { Origin } from "./session.ts";

/** The tokens that a model adds around a conversation's message. */
export function framingOf({ kind, toolCalls }: Conversation, model: Model, message: number): number {
  if (isResult(kind[message])) return model.resultFraming;
  return isUser(kind[message]) ? model.userFraming : toolCalls[message] * model.callFraming;
}

/** A model's count of a conversation's message, of which so many characters are kept. */
export function countMessage(conversation: Conversation, model: Model, message: number, keptChars: number): number {
  const given = conversation.tokens[message];
  if (conversation.recorded && keptChars === conversation.chars[message]) return given;
  const framing = framingOf(conversation, model, message);
  // Math.round takes a branch that the processor cannot foresee, and this runs for every message.
  const tokens = conversation.recorded ? given : Math.floor(given * model.scale + 0.5) + framing;
  return shortenedTokens(conversation.chars[message], tokens, keptChars, framing);
}

export function countSystem({ system: { chars, tokens }, recorded }: Conversation, model: Model): Size {
  if (recorded) return { chars, tokens };
  const added = Math.max(0, (model.leastSystem ?? 0) - tokens);
  return { chars: chars + 4 * added, tokens: Math.round((tokens + added) * model.scale) };
}

/** A model's count of a stored message, whichever model it arrived under. */
export function recount(session: Session, model: Model, position: number): number {
  const { conversation } = session;
  const origin = session.origin[position];
  let message = session.source[position];
  if (origin === Origin.RereadCall || origin === Origin.FailedAttempt) return session.tokens[position];
  // A written file that is read again is as long as the call that wrote it.
  if (origin === Origin.RereadResult && conversation.kind[message] === Kind.FileWrite) {
    while (isResult(conversation.kind[message])) message--;
  }
  return countMessage(conversation, model, message, session.chars[position]);
}

/** What is known of one measure in one form. */
interface Column {
  measure: Measure;
  form: Form | null;
  /** How many messages have been added up one by one. */
  walked: number;
  /** Element `p` is the total over the positions before `p`, up to `filled`. */
  sums: Float64Array | null;
  filled: number;
}

/** A range this short is added up faster than its column is found. */
const SHORT_RANGE = 3;

/** The sizes of a session's messages in one model's tokens, and totals of any measure over them. */
export class Ledger {
  readonly system: Size;
  private readonly columns = new WeakMap<Measure, Column[]>();
  private last: Column | null = null;
  private isOnlyModel = true;

  constructor(
    readonly session: Session,
    readonly model: Model,
    private readonly byModel = new Map<Model, Ledger>(),
  ) {
    this.system = countSystem(session.conversation, model);
    byModel.set(model, this);
    for (const ledger of byModel.values()) ledger.isOnlyModel = byModel.size === 1;
  }

  /** The same session, as another model counts it. */
  under(model: Model): Ledger {
    return model === this.model ? this : (this.byModel.get(model) ?? new Ledger(this.session, model, this.byModel));
  }

  charsIn(form: Form | null, position: number): number {
    return form ? form.chars(this.session, position) : this.session.chars[position];
  }

  tokensIn(form: Form | null, position: number): number {
    const { session, model } = this;
    const whole = this.isOnlyModel ? session.tokens[position] : recount(session, model, position);
    if (!form) return whole;
    if (form.tokens) return form.tokens(whole, session, position);
    return shortenedTokens(session.chars[position], whole, form.chars(session, position), model.resultFraming);
  }

  /**
   * A measure's total over stored positions. It gets prefix sums once walking has cost as much as they would, so a
   * measure that is written inline, and is a new function at each call, costs only the messages that it is asked about.
   */
  sum(measure: Measure, form: Form | null, from: number, to: number): number {
    if (to - from <= SHORT_RANGE) return this.walk(measure, form, from, to);
    const column = this.columnOf(measure, form);
    if (column.sums && column.filled >= to) return column.sums[to] - column.sums[from];
    column.walked += to - from;
    if (column.walked <= this.session.conversation.length) return this.walk(measure, form, from, to);
    const sums = this.extend(column);
    return sums[to] - sums[from];
  }

  /** Element `p` is the total over the positions before `p`. */
  prefixSums(measure: Measure, form: Form | null): Float64Array {
    return this.extend(this.columnOf(measure, form));
  }

  /** Adds the messages up one by one, writing the running total into `sums` if that is given. */
  private walk(measure: Measure, form: Form | null, from: number, to: number, sums?: Float64Array): number {
    const { session } = this;
    const { chars, tokens } = session;
    const isAsStored = form === null && this.isOnlyModel;
    let total = sums ? sums[from] : 0;
    for (let at = from; at < to; at++) {
      // Nearly every run asks for the first two, which so cost no call.
      if (!isAsStored) total += measure(this.charsIn(form, at), this.tokensIn(form, at), session, at, form);
      else if (measure === TOKENS) total += tokens[at];
      else if (measure === ESTIMATE) total += estimateOf(chars[at]);
      else total += measure(chars[at], tokens[at], session, at);
      if (sums) sums[at + 1] = total;
    }
    return total;
  }

  private columnOf(measure: Measure, form: Form | null): Column {
    if (this.last?.measure === measure && this.last.form === form) return this.last;
    let columns = this.columns.get(measure);
    if (!columns) {
      columns = [];
      this.columns.set(measure, columns);
    }
    let place = 0;
    while (place < columns.length && columns[place].form !== form) place++;
    if (place === columns.length) columns.push({ measure, form, walked: 0, sums: null, filled: 0 });
    this.last = columns[place];
    return this.last;
  }

  private extend(column: Column): Float64Array {
    const { measure, form } = column;
    const { length, arena, kind } = this.session;
    let { sums } = column;
    if (!sums || sums.length <= length) {
      sums = arena.take(Float64Array, kind.length + 1);
      if (column.sums) sums.set(column.sums);
      column.sums = sums;
    }
    this.walk(measure, form, column.filled, length, sums);
    column.filled = length;
    return sums;
  }
}
