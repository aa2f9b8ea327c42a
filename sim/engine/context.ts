import type { Size } from "../conversation/conversation.ts";

/** Stored positions `from` up to but not including `to`. */
export interface Range {
  readonly from: number;
  readonly to: number;
}

export interface Summary extends Size {
  /** 1 for the first summary, 2 for a summary that folds it in, and so on. */
  generation: number;
  /** The part of `chars` that lists files, which later summaries inherit. */
  fileListChars: number;
  /** Known only when a hook wrote it. */
  text: string | null;
}

/** A synthetic item: sent, but not part of the conversation. */
export interface Note extends Size {
  kind: "summary" | "acknowledgement" | "reinjected" | "continue";
  role: "user" | "assistant";
  /** It is sent after the live messages stored before this position. */
  before: number;
}

/** What is sent, as a view of the session. It is never changed: new messages simply fall in its open range. */
export interface Context {
  /** In order, and before the open range. */
  readonly closed: readonly Range[];
  readonly openFrom: number;
  /** In the order sent. */
  readonly notes: readonly Note[];
  readonly summary: Summary | null;
  /** The index, in the run's compactions, of the last one that shaped it. */
  readonly madeBy: number | null;
  /** Results stored before these positions are sent masked, or else trimmed. */
  readonly maskedBefore: number;
  readonly trimmedBefore: number;
}

export const WHOLE_SESSION: Context = {
  closed: [],
  openFrom: 0,
  notes: [],
  summary: null,
  madeBy: null,
  maskedBefore: 0,
  trimmedBefore: 0,
};

/** The context's ranges while the session holds `stored` messages. */
export function rangesOf(context: Context, stored: number): Range[] {
  return stored > context.openFrom ? [...context.closed, { from: context.openFrom, to: stored }] : [...context.closed];
}

export function holds(context: Context, position: number): boolean {
  return position >= context.openFrom || context.closed.some(({ from, to }) => position >= from && position < to);
}

/** Joins ranges that touch. The last must end at `stored` to stay open; otherwise an empty one opens there. */
export function joinRanges(ranges: readonly Range[], stored: number): Pick<Context, "closed" | "openFrom"> {
  const closed: Range[] = [];
  for (const range of ranges) {
    const last = closed.at(-1);
    if (last?.to === range.from) closed[closed.length - 1] = { from: last.from, to: range.to };
    else if (range.to > range.from) closed.push(range);
  }
  const open = closed.at(-1)?.to === stored ? closed.pop() : undefined;
  return { closed, openFrom: open?.from ?? stored };
}

/** The part of `ranges` that lies from `from` up to `to`. */
export function clipRanges(ranges: readonly Range[], from: number, to: number): Range[] {
  return ranges
    .filter((range) => range.to > from && range.from < to)
    .map((range) => ({ from: Math.max(range.from, from), to: Math.min(range.to, to) }));
}
