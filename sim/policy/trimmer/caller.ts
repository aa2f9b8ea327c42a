import { lastWhere } from "../../search.ts";
import type { ChatMessage } from "./chat.ts";
import { sketch, type Trimmer } from "./chat.ts";
import type { Summarize } from "./history.ts";
import { type Entry, History, type Recognized } from "./history.ts";

const MOST_RETURNED = 100_000;

export interface TrimRequest {
  /** True if the history starts anew with `added`. */
  afresh: boolean;
  added: Entry[];
  window: number;
}

/** A rewritten message, with the index `of` its original, or a new one. */
export type Written = Omit<Recognized, "isChanged"> & { id: number };

/** A run of the history's own messages, a written one, or the id of a written one that the last answer had too. */
export type Piece = [from: number, to: number] | Written | number;

export type Verdict = { pieces: Piece[] } | { problem: string };

/** Calls a trimmer, and tells what came back in few words, since those may have to leave the sandbox. */
export class Caller {
  private history: History;
  /** The ids of the last answer's written messages. A new one is known by its content. */
  private ids = new Map<Recognized | string, number>();
  private nextId = 0;
  /** What the model has written, which outlasts any one history. */
  private readonly summaries: ReturnType<Summarize>[] = [];

  constructor(
    private readonly trimmer: Trimmer,
    private readonly lendsFrozen: boolean,
  ) {
    this.history = new History(lendsFrozen, this.summaries);
  }

  add({ afresh, added }: TrimRequest): void {
    if (afresh) this.history = new History(this.lendsFrozen, this.summaries);
    for (const entry of added) this.history.add(entry);
  }

  call(request: TrimRequest, summarize: Summarize): ReturnType<Trimmer> {
    this.add(request);
    return this.trimmer(...this.history.argumentsFor(request.window, summarize));
  }

  noteSummary(text: string, tokens: number): void {
    this.history.noteSummary({ text, tokens });
  }

  /** For messages that are known to be sound. */
  recognize(messages: readonly ChatMessage[]): Recognized[] {
    return this.history.recognize(messages) as Recognized[];
  }

  piecesFor(found: readonly Recognized[]): Piece[] {
    return this.piecesOf(found) ?? (this.piecesOf(withMovedAsNew(found)) as Piece[]);
  }

  judge(answer: unknown): Verdict {
    if (!Array.isArray(answer))
      return { problem: `The function must return a list of messages, not ${sketch(answer)}.` };
    if (answer.length === 0) return { problem: "The function returned no messages, and a request needs one." };
    if (answer.length > MOST_RETURNED)
      return { problem: "The function returned more than 100,000 messages, which is the limit." };
    const found = this.history.recognize(answer);
    if (typeof found === "string") return { problem: `In the function's answer, ${found}.` };
    return { pieces: this.piecesFor(found) };
  }

  /** `null` if the messages are not in the history's order. */
  private piecesOf(found: readonly Recognized[]): Piece[] | null {
    const pieces: Piece[] = [];
    const ids: typeof this.ids = new Map();
    let run: [number, number] | null = null;
    let end = 0;
    for (let place = 0; place < found.length; place++) {
      const one = found[place];
      const { of } = one;
      if (of !== null) {
        if (of < end) return null;
        end = of + 1;
      }
      if (of === null || one.isChanged) {
        const key = of === null ? JSON.stringify(one.message) : one;
        const id = ids.get(key) ?? this.ids.get(key);
        ids.set(key, id ?? this.nextId);
        const { message, chars, tokens, renamed, isSummary } = one;
        pieces.push(id ?? { id: this.nextId++, of, message, chars, tokens, renamed, isSummary });
        run = null;
      } else if (run !== null && run[1] === of) run[1]++;
      else {
        run = [of, end];
        pieces.push(run);
      }
    }
    this.ids = ids;
    return pieces;
  }
}

/** A message that was moved or repeated is, to a cache, a new one. */
function withMovedAsNew(found: readonly Recognized[]): Recognized[] {
  const rising = onlyRising(found.map(({ of }) => of));
  return found.map((one, place) => (rising[place] === one.of ? one : { ...one, of: null }));
}

/** The indexes with as few as possible set to `null`, so that the rest rise. */
function onlyRising(indexes: readonly (number | null)[]): (number | null)[] {
  // `ends[k]` is the place of the lowest index that ends a rising run of k + 1.
  const ends: number[] = [];
  const previous: (number | undefined)[] = [];
  indexes.forEach((index, place) => {
    if (index === null) return;
    const follows = (length: number): boolean => length === 0 || (indexes[ends[length - 1]] as number) < index;
    const length = follows(ends.length) ? ends.length : lastWhere(0, ends.length, follows);
    if (indexes[ends[length]] === index) return;
    previous[place] = ends[length - 1];
    ends[length] = place;
  });
  const rising = indexes.map((): number | null => null);
  for (let place = ends.at(-1); place !== undefined; place = previous[place]) rising[place] = indexes[place];
  return rising;
}
