import type { Size } from "../conversation/conversation.ts";
import { lastWhere } from "./live.ts";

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

export function holds({ closed, openFrom }: Context, position: number): boolean {
  if (position >= openFrom) return true;
  if (closed.length === 0 || position < closed[0].from) return false;
  return position < closed[lastWhere(0, closed.length - 1, (range) => closed[range].from <= position)].to;
}

/** Joins ranges that touch. The last must end at `stored` to stay open; otherwise an empty one opens there. */
export function joinRanges(ranges: readonly Range[], stored: number): Pick<Context, "closed" | "openFrom"> {
  const closed: Range[] = [];
  let last: Range | null = null;
  for (const range of ranges) {
    if (range.to <= range.from) continue;
    if (last !== null && last.to === range.from) last = { from: last.from, to: range.to };
    else {
      if (last !== null) closed.push(last);
      last = range;
    }
  }
  if (last?.to === stored) return { closed, openFrom: last.from };
  if (last !== null) closed.push(last);
  return { closed, openFrom: stored };
}

/** The part of `ranges` that lies from `from` up to `to`. */
export function clipRanges(ranges: readonly Range[], from: number, to: number): Range[] {
  return ranges
    .filter((range) => range.to > from && range.from < to)
    .map((range) => ({ from: Math.max(range.from, from), to: Math.min(range.to, to) }));
}
