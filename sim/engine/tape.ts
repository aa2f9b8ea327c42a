import type { Conversation, Size } from "../conversation/conversation.ts";
import { isResult, isUser, Kind } from "../conversation/conversation.ts";
import { shortenedTokens } from "../conversation/estimate.ts";
import { onceEach, Recent } from "../memo.ts";
import type { Form } from "./context.ts";
import type { Measure } from "./measures.ts";
import { ESTIMATE, estimateOf, lookbackOf, TOKENS } from "./measures.ts";
import { type Cap, Messages, Origin, withRoom } from "./messages.ts";
import type { Model } from "./provider/model.ts";
import type { Track } from "./stretch.ts";

// The call that asks for something again: a tool name and a path.
export const REREAD_CALL = { chars: 70, tokens: 75 };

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

/** The tokens of a message of `whole` tokens, when it is sent in a form. */
export function tokensInForm(form: Form, whole: number, messages: Messages, position: number, model: Model): number {
  if (form.tokens) return form.tokens(whole, messages, position);
  return shortenedTokens(messages.chars[position], whole, form.chars(messages, position), model.resultFraming);
}

/** A sweep may vary what makes one tape or column differ from the next, so only so many of each are kept. */
const KEPT = { caps: 4, models: 4, columns: 40 };

/** The rows of a conversation's tapes under one cap: its messages at their own index, and then what runs have inserted. */
class Rows {
  length: number;
  source: Int32Array;
  origin: Uint8Array;
  kind: Uint8Array;
  chars: Int32Array;
  /** The conversation's results that the cap cuts. */
  readonly capped: number[] = [];
  /** For each inserted row, the message whose text it shows; `null` if it has a size of its own. */
  readonly shows: (number | null)[] = [];
  readonly tapes = new Recent<string, Tape>(KEPT.models);
  private readonly rereads = new Map<number, number>();
  private readonly attempts = new Map<number, number>();

  constructor(
    readonly conversation: Conversation,
    readonly cap: Cap,
  ) {
    const { length, kind, chars } = conversation;
    this.length = length;
    const room = length + this.spare;
    this.source = new Int32Array(room);
    this.origin = new Uint8Array(room);
    this.kind = new Uint8Array(room);
    this.chars = new Int32Array(room);
    this.kind.set(kind.subarray(0, length));
    this.chars.set(chars.subarray(0, length));
    this.#cutResults();
  }

  #cutResults(): void {
    const { conversation, cap, source, kind, chars } = this;
    for (let message = 0; message < conversation.length; message++) {
      source[message] = message;
      if (!isResult(kind[message])) continue;
      const kept = cap.onArrival(conversation, message);
      if (kept < chars[message]) this.capped.push(message);
      chars[message] = kept;
    }
  }

  get spare(): number {
    return 16 + (this.length >> 4);
  }

  reread(source: number, shown: number): number {
    // Only a written file is shown by another message than its result: the call that wrote it.
    const key = shown === source ? source : ~source;
    if (!this.rereads.has(key)) {
      this.rereads.set(key, this.#insert(source, Origin.RereadCall, Kind.Answer, REREAD_CALL.chars, null));
      this.#insert(source, Origin.RereadResult, Kind.FileRead, this.chars[shown], shown);
    }
    return this.rereads.get(key) as number;
  }

  attempt(source: number): number {
    if (!this.attempts.has(source))
      this.attempts.set(source, this.#insert(source, Origin.FailedAttempt, Kind.Aborted, 0, null));
    return this.attempts.get(source) as number;
  }

  #insert(source: number, origin: Origin, kind: number, chars: number, shows: number | null): number {
    const row = this.length++;
    const { length, spare } = this;
    this.source = withRoom(this.source, length, spare);
    this.origin = withRoom(this.origin, length, spare);
    this.kind = withRoom(this.kind, length, spare);
    this.chars = withRoom(this.chars, length, spare);
    this.source[row] = source;
    this.origin[row] = origin;
    this.kind[row] = kind;
    this.chars[row] = chars;
    this.shows.push(shows);
    return row;
  }
}

const LARGEST_INT32 = 2 ** 31 - 1;

/** The running total of a measure over a tape's rows, in one form. */
export class Column {
  private filled = 0;
  /** Integers for as long as they fit: a float that is read from here would make every count downstream a boxed one. */
  private totals: Int32Array | Float64Array = new Int32Array(0);

  constructor(
    private readonly tape: Tape,
    private readonly measure: Measure,
    private readonly form: Form | null,
  ) {}

  /** Element `row` is the total over the rows before it. */
  get sums(): Int32Array | Float64Array {
    if (this.filled <= this.tape.rows.length) this.#fill();
    return this.totals;
  }

  #fill(): void {
    const { tape, measure, form } = this;
    const { length, chars, tokens, model } = tape;
    let totals = withRoom(this.totals, length + 1, tape.rows.spare);
    let row = Math.max(0, this.filled - 1);
    for (let total = totals[row]; row < length; totals[++row] = total) {
      // Every run asks for the first two, which so cost no call.
      if (form)
        total += measure(form.chars(tape, row), tokensInForm(form, tokens[row], tape, row, model), tape, row, form);
      else if (measure === TOKENS) total += tokens[row];
      else if (measure === ESTIMATE) total += estimateOf(chars[row]);
      else total += measure(chars[row], tokens[row], tape, row, null);
      if (total > LARGEST_INT32 && totals instanceof Int32Array) totals = Float64Array.from(totals);
    }
    this.totals = totals;
    this.filled = length + 1;
  }
}

/**
 * The work that no policy changes, done once for a conversation, a cap and a model's way of counting: the size of every
 * message that an agent might store, and prefix sums over them. A session is a few pieces of it.
 */
export class Tape extends Messages {
  readonly tokenColumn: Column;
  readonly lookbackColumn: Column;
  /** Made by the first stretch that is played on it. */
  track: Track | null = null;
  private counts = new Int32Array(0);
  private counted = 0;
  private readonly columns = new Recent<string, Column>(KEPT.columns);

  constructor(
    readonly rows: Rows,
    /** One of those that count in this way. Nothing else of it may be used. */
    readonly model: Model,
  ) {
    super(rows.conversation, rows.cap);
    this.tokenColumn = this.column(TOKENS);
    this.lookbackColumn = this.column(lookbackOf(model));
  }

  get length(): number {
    return this.rows.length;
  }
  get source(): Int32Array {
    return this.rows.source;
  }
  get origin(): Uint8Array {
    return this.rows.origin;
  }
  get kind(): Uint8Array {
    return this.rows.kind;
  }
  get chars(): Int32Array {
    return this.rows.chars;
  }
  get tokens(): Int32Array {
    if (this.counted < this.rows.length) this.#count();
    return this.counts;
  }

  /** The same rows, as another model counts them. */
  under(model: Model): Tape {
    return tapeOver(this.rows, model);
  }

  /** The measure and the form must have keys. */
  column(measure: Measure, form: Form | null = null): Column {
    const key = form ? `${measure.key} when ${form.key}` : (measure.key as string);
    return this.columns.get(key) ?? this.columns.keep(key, new Column(this, measure, form));
  }

  /** The tokens that a conversation's answer is billed for. */
  outputOf(answer: number): number {
    return this.conversation.outputTokens[answer] || this.tokens[answer];
  }

  #count(): void {
    const { conversation, model, rows } = this;
    const { length, chars, shows, origin } = rows;
    const counts = withRoom(this.counts, length, rows.spare);
    let row = this.counted;
    for (; row < conversation.length; row++) counts[row] = countMessage(conversation, model, row, chars[row]);
    for (; row < length; row++) {
      const shown = shows[row - conversation.length];
      counts[row] = shown !== null ? counts[shown] : origin[row] === Origin.RereadCall ? REREAD_CALL.tokens : 0;
    }
    this.counts = counts;
    this.counted = length;
  }
}

const countingOf = onceEach(({ scale, userFraming, callFraming, resultFraming, answersArePositions }: Model) =>
  [scale, userFraming, callFraming, resultFraming, answersArePositions].join(),
);

function tapeOver(rows: Rows, model: Model): Tape {
  const key = countingOf(model);
  return rows.tapes.get(key) ?? rows.tapes.keep(key, new Tape(rows, model));
}

const rowsByCap = onceEach((_conversation: Conversation) => new Recent<string | Cap, Rows>(KEPT.caps));

export function tapeOf(conversation: Conversation, cap: Cap, model: Model): Tape {
  const known = rowsByCap(conversation);
  const key = cap.key ?? cap;
  return tapeOver(known.get(key) ?? known.keep(key, new Rows(conversation, cap)), model);
}
