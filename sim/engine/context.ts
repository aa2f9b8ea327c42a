import type { RoleName, Size } from "../conversation/conversation.ts";
import type { Slot } from "./loss/recall.ts";
import type { Messages } from "./messages.ts";
import type { Model } from "./provider/model.ts";

/** Where the newest range ends: new messages simply fall in it. Not Infinity, which V8 would box in every range. */
export const OPEN = 2 ** 30 - 1;

/** A tool call is known by the stored position of its result, or by a name if a policy made it up. */
export type CallId = number | string;

/** A way of sending stored messages other than whole. The stored messages themselves never change. */
export interface Form {
  /** What was done to them: "masked". */
  readonly name: string;
  /** As for a measure: with a key, the tape adds it up once for all runs. */
  readonly key?: string;
  /** The characters sent of a message. */
  chars(session: Messages, position: number): number;
  /** Its tokens, given the stored message's, where they do not shrink in proportion. */
  tokens?(whole: number, session: Messages, position: number): number;
  /**
   * What is left of a message that it shortens: the start, unless this says otherwise. A "stub" is a placeholder that
   * says where the message can be fetched from.
   */
  readonly leaves?: "placeholder" | "stub" | "all-but-thinking";
  /** For the form of a single rewritten message: its words now, and the calls that it has left. */
  readonly text?: string;
  readonly calls?: readonly CallId[];
}

/** The stored messages at positions `from` up to but not including `to`; whole if `form` is `null`. */
export interface Range {
  readonly from: number;
  readonly to: number;
  readonly form: Form | null;
}

/** A message that the policy wrote, such as a summary: sent, but not part of the conversation. */
export interface Note extends Size {
  /** What it is, in a word: "summary". */
  readonly kind: string;
  readonly role: RoleName;
  /** Its words, where they are known. */
  readonly text?: string | null;
  readonly calls?: readonly CallId[];
  /** The call whose result it is. */
  readonly answers?: CallId;
  /** For one that a model wrote, whose words are not known. */
  readonly source?: Source;
}

/** How much of the old messages a summarizer is shown. */
export interface Reach {
  /** Each result is cut to its first so many characters; `null` if whole. */
  resultChars: number | null;
  /** Messages stored before this position are left out, and earlier summaries with them. 0 if none is. */
  from: number;
  /** True when earlier summaries are carried over word for word, not rewritten. */
  keepsPrevious?: boolean;
}

/** What a model was given to write a note from, which is all that the note can hold. */
export class Source {
  /** The facts that it had room for, once `Recall` has worked them out. */
  slots: readonly Slot[] | null = null;

  constructor(
    /** It stands for these notes, and for what `context` sent of the positions `from` up to `to`. */
    readonly notes: readonly Note[],
    readonly context: Context,
    readonly from: number,
    readonly to: number,
    readonly reach: Reach,
    /** The part of the note that the model wrote. */
    readonly tokens: number,
    /** From `/compact <instructions>`. */
    readonly instructions: string | null = null,
  ) {}

  /** It leads back through every earlier summary, twice over at each. */
  toJSON(): undefined {}
}

export type Segment = Range | Note;

export const isRange = (segment: Segment): segment is Range => (segment as Range).from !== undefined;
export const isNote = (segment: Segment): segment is Note => !isRange(segment);
export const rangeOf = (from: number, to: number, form: Form | null = null): Range => ({ from, to, form });

const isWritten = (segment: Segment): boolean => isNote(segment) || segment.form?.text !== undefined;
const NOTHING: never[] = [];

/** All that a context has beside its segments. */
export interface Frame {
  /** The model in whose tokens it is counted. */
  readonly model: Model;
  /** What is sent in place of the conversation's system prompt, if anything is. */
  readonly system: Size | null;
  /** For a context that works apart, as a sub-agent's does: the one that it will return to. */
  readonly parent: Context | null;
  /** The index, in the run's compactions, of the last one that shaped it. */
  readonly madeBy: number | null;
  /** What the policy said of the edit that made it; "" if nothing. */
  readonly why: string;
}

/** What is sent after the system prompt, as a view of the session. It is never changed: an edit makes another. */
export class Context implements Frame {
  /** In the order sent. Ranges follow the session's order, and the last segment is a whole range that is open. */
  readonly segments: readonly Segment[];
  readonly ranges: readonly Range[];
  /** What the policy wrote: the notes and the ranges of rewritten messages, which may be few among thousands. */
  readonly written: readonly Segment[];
  readonly notes: readonly Note[];
  readonly noteTokens: number = 0;
  readonly model: Model;
  readonly system: Size | null;
  readonly parent: Context | null;
  readonly madeBy: number | null;
  readonly why: string;

  constructor(segments: readonly Segment[], stored: number, frame: Frame) {
    this.segments = joined(segments, stored);
    // A policy that masks makes a context for each request, so those without notes share their lists.
    const isPlain = !this.segments.some(isWritten);
    const written: Segment[] = isPlain ? NOTHING : [];
    const notes: Note[] = isPlain ? NOTHING : [];
    const ranges = isPlain ? (this.segments as Range[]) : [];
    for (let index = 0; !isPlain && index < this.segments.length; index++) {
      const segment = this.segments[index];
      if (isWritten(segment)) written.push(segment);
      if (isRange(segment)) ranges.push(segment);
      else {
        notes.push(segment);
        this.noteTokens += segment.tokens;
      }
    }
    this.written = written;
    this.notes = notes;
    this.ranges = ranges;
    this.model = frame.model;
    this.system = frame.system;
    this.parent = frame.parent;
    this.madeBy = frame.madeBy;
    this.why = frame.why;
  }
}

/** The context that sends every stored message. */
export function wholeSession(model: Model): Context {
  return new Context([], 0, { model, system: null, parent: null, madeBy: null, why: "" });
}

/** Joins ranges that touch, and opens the last; if that does not reach `stored` whole, an empty one opens there. */
function joined(segments: readonly Segment[], stored: number): Segment[] {
  const result: Segment[] = [];
  for (let index = 0; index < segments.length; index++) {
    const segment = segments[index];
    if (!isRange(segment)) result.push(segment);
    else if (segment.from < Math.min(segment.to, stored)) addRange(result, clipped(segment, 0, stored));
  }
  addRange(result, rangeOf(stored, OPEN));
  return result;
}

function addRange(segments: Segment[], range: Range): void {
  const last = segments.length > 0 ? segments[segments.length - 1] : null;
  if (last && isRange(last) && last.to === range.from && last.form === range.form) {
    segments[segments.length - 1] = rangeOf(last.from, range.to, range.form);
  } else segments.push(range);
}

/** The range itself if it lies within the bounds, because thousands may be carried from context to context. */
export function clipped(range: Range, from: number, to: number): Range {
  if (range.from >= from && range.to <= to && range.form !== undefined) return range;
  return rangeOf(Math.max(range.from, from), Math.min(range.to, to), range.form);
}

/** The stretches of the session that a context sends while it holds `stored` messages, whatever their forms. */
export function rangesOf({ ranges }: Context, stored: number): Range[] {
  const whole = ranges.map(({ from, to }) => rangeOf(from, to));
  return (joined(whole, stored) as Range[])
    .filter(({ from }) => from < stored)
    .map((range) => clipped(range, 0, stored));
}

/** The last range that starts at or before a position; the first if none does. */
export function rangeIndexAt({ ranges }: Context, position: number): number {
  let found = 0;
  for (let top = ranges.length - 1; found < top; ) {
    const middle = (found + top + 1) >> 1;
    if (ranges[middle].from <= position) found = middle;
    else top = middle - 1;
  }
  return found;
}

/** The range that sends the message at a position, if one does. */
export function rangeAt(context: Context, position: number): Range | null {
  const range = context.ranges[rangeIndexAt(context, position)];
  return range.from <= position && position < range.to ? range : null;
}

export const holds = (context: Context, position: number): boolean => rangeAt(context, position) !== null;
