import type { Conversation, Size } from "../../conversation/conversation.ts";
import { isTyped } from "../../conversation/conversation.ts";
import type { Assumptions, LossAssumptions } from "../../engine/assumptions.ts";
import type { Note, Segment } from "../../engine/context.ts";
import { type Context, holds, isNote, isRange, rangeAt, rangeOf } from "../../engine/context.ts";
import type { Cap } from "../../engine/messages.ts";
import type { Edit, Edits, MaybeAsync, Occasion, Point, Policy, View } from "../../engine/policy.ts";
import { andThen, isPromise, PolicyError } from "../../engine/policy.ts";
import type { Model } from "../../engine/provider/model.ts";
import type { ModelCall } from "../../engine/provider/provider.ts";
import { inputLimit } from "../../engine/provider/provider.ts";
import { storedText } from "../../engine/stored-text.ts";
import { formatCount, plural } from "../../format.ts";
import { InputError } from "../../input-error.ts";
import { lastWhere } from "../../search.ts";
import { outputParams } from "../summarizers/length.ts";
import type { Piece, TrimRequest, Verdict, Written } from "./caller.ts";
import { Caller } from "./caller.ts";
import type { Trimmer } from "./chat.ts";
import { holdsSummary, sketch, wordsOf } from "./chat.ts";
import { branchOf, callOf, entryAt, systemEntry } from "./entries.ts";
import type { Summarize } from "./history.ts";
import { SummaryWriter } from "./summary-writer.ts";

/** A trimmer is given every message at every request, so its time grows with the square of their number. */
const MOST_MESSAGES = 20_000;

/** Where a trimmer lives: in this program, or in the sandbox. */
export interface TrimmerHost {
  ask(request: TrimRequest, summarize: Summarize): MaybeAsync<Verdict>;
  mostMessages: number;
}

function describeThrown(error: unknown): string {
  const { name = "Error", message, stack = "" } = Object(error) as Partial<Error>;
  if (typeof message !== "string") return sketch(error);
  // What countTokens throws is the fault of its caller.
  const frames = String(stack).replace(/^[\s\S]*\n\s+at \S*countTokens .*/, "");
  const place = /\n\s+at .*?([^/\\(\s]+:\d+):\d+/.exec(frames)?.[1];
  return `${name}: ${message.replace(/\.$/, "")}${place ? ` (${place})` : ""}`;
}

export function hostHere(trimmer: Trimmer): TrimmerHost {
  const caller = new Caller(trimmer, false);
  const threw = (error: unknown): Verdict => ({ problem: `The function threw ${describeThrown(error)}.` });
  const ask: TrimmerHost["ask"] = (request, summarize) => {
    try {
      const verdict = andThen(caller.call(request, summarize), (answer) => caller.judge(answer));
      return isPromise(verdict) ? verdict.then(undefined, threw) : verdict;
    } catch (error) {
      return threw(error);
    }
  };
  return { ask, mostMessages: MOST_MESSAGES };
}

const ROLES = { system: "user", user: "user", assistant: "assistant", tool: "toolResult" } as const;
const NO_SYSTEM: Size = { chars: 0, tokens: 0 };
/** The kind of a note that stands for the system prompt, rewritten. */
const SYSTEM = "system";
/** A message that is cut shorter than this is no longer there. */
const QUOTED_CHARS = 20;

const occasionOf = (reason: Occasion["reason"], why: string, tokens: number): Occasion => ({
  reason,
  why,
  tokensBefore: tokens,
  promptBefore: tokens,
  instructions: null,
});

export type Summarizing = LossAssumptions & Pick<Assumptions, "summaryTokens">;

/** About what asks a model for a summary, and the shortest that it writes. */
const [INSTRUCTION_TOKENS, LEAST_SUMMARY] = [300, 20];

/** A function from messages to messages, as a policy. What it changed is worked out from its answer. */
export class TrimmerPolicy implements Policy {
  /** The stored position of each message of the history but the system prompt, and what that history was made from. */
  private positions: number[] = [];
  private known = { stored: 0, marks: 0, model: null as Model | null };
  /** The last answer's written messages, by id. To a cache, the same segment is the same message. */
  private written = new Map<number, Segment>();

  /** Whether the last answer held a summary that the one before did not. */
  protected hasNewSummary = false;
  /** The session's length when the newest summary was first sent. */
  private summarizedAt = 0;
  private summaries = 0;
  private summariesWritten = 0;
  private writer: SummaryWriter | null = null;
  private hasHadSystem = false;

  constructor(
    private readonly host: TrimmerHost,
    readonly cap: Cap,
    private readonly assume: Summarizing,
  ) {}

  /** What the model writes when it is shown a text. Asking twice before one request changes no fact's luck. */
  protected summaryOf(conversation: Conversation, text: string, shownTokens: number, most = Number.POSITIVE_INFINITY) {
    const usual = Math.max(LEAST_SUMMARY, Math.min(outputParams.size.default, shownTokens >> 1));
    const tokens = Math.min(this.assume.summaryTokens || usual, most);
    this.writer ??= new SummaryWriter(conversation, this.assume);
    // No two are alike, or a new one could pass for the old.
    const number = ` (${++this.summariesWritten})`;
    const size = { tokens, chars: Math.max(0, 4 * tokens - number.length) };
    return { text: this.writer.write(text, size, this.summaries) + number, tokens };
  }

  at(point: Point, view: View): MaybeAsync<Edits | undefined> {
    if (typeof point === "object") {
      if ("rejection" in point) return [{ type: "store-attempt", hidden: true }];
      return [{ type: "skip", cause: "ignored", occasion: occasionOf("manual", "", view.promptTokens) }];
    }
    if (point !== "beforeRequest") return undefined;
    const calls: ModelCall[] = [];
    const summarize: Summarize = (text, tokens) => {
      const input = tokens + INSTRUCTION_TOKENS;
      if (input > inputLimit(view.model) && this.assume.summaryTokens === 0)
        throw new RangeError(`summarize() was given ${formatCount(input)} tokens, more than the model takes.`);
      const summary = this.summaryOf(view.live.session.conversation, text, tokens);
      calls.push({ input, output: summary.tokens });
      return summary;
    };
    this.hasHadSystem ||= view.live.ledger.system.chars > 0;
    return andThen(this.host.ask(this.catchUp(view), summarize), (verdict) => {
      if ("problem" in verdict) throw new PolicyError(verdict.problem);
      const edits = this.editsFor(verdict.pieces, view);
      return calls.length > 0 ? [{ type: "call", calls }, ...(edits ?? [])] : edits;
    });
  }

  protected catchUp({ live, model, window: size }: View): TrimRequest {
    const { session } = live;
    if (session.conversation.length > this.host.mostMessages) {
      const [given, most] = [session.conversation.length, this.host.mostMessages].map(formatCount);
      throw new InputError(
        `A function from messages to messages can be run here on up to ${most} messages, not ${given}.`,
      );
    }
    const { stored, marks } = this.known;
    const afresh = model !== this.known.model || session.marks.slice(marks).some(({ type }) => type === "branch");
    const newer = afresh
      ? branchOf(session)
      : Array.from({ length: session.length - stored }, (_, offset) => stored + offset);
    this.positions = afresh ? newer : this.positions.concat(newer);
    this.known = { stored: session.length, marks: session.marks.length, model };
    const added = newer.map((position) => entryAt(live, position));
    return { afresh, added: afresh ? [systemEntry(live), ...added] : added, window: size };
  }

  protected editsFor(pieces: readonly Piece[], view: View): Edit[] | undefined {
    const { live, promptTokens } = view;
    this.hasNewSummary = pieces.some((piece) => typeof piece === "object" && "isSummary" in piece && piece.isSummary);
    if (this.hasNewSummary) [this.summarizedAt, this.summaries] = [live.session.length, this.summaries + 1];
    const earlier = this.written;
    this.written = new Map();
    const segments: Segment[] = [];
    let system: Size | null = NO_SYSTEM;
    let returned = 0;
    for (const piece of pieces) {
      if (Array.isArray(piece)) {
        if (piece[0] === 0) system = null;
        this.addRanges(Math.max(1, piece[0]) - 1, piece[1] - 1, segments);
        returned += piece[1] - piece[0];
        continue;
      }
      const id = typeof piece === "number" ? piece : piece.id;
      const segment = typeof piece === "number" ? (earlier.get(id) ?? this.written.get(id)) : this.segmentOf(piece);
      if (!segment) throw new PolicyError("The function's answer names a message that it never gave.");
      this.written.set(id, segment);
      if (isNote(segment) && segment.kind === SYSTEM) system = segment;
      else segments.push(segment);
      returned++;
    }
    const { context } = live.with(segments);
    this.noteLacks(context, system, view);
    if (system === live.context.system && isSameContext(live.context, context)) return undefined;
    const why = `The function returns ${formatCount(returned)} of ${plural(this.positions.length + 1, "message")}`;
    return [{ type: "replace", with: segments, system, occasion: occasionOf("threshold", why, promptTokens) }];
  }

  /** The user's newest words may be sent, be quoted, or lie behind a summary that was written after them. */
  private noteLacks(context: Context, system: Size | null, view: View): void {
    const { session } = view.live;
    const hasSystem = system === null || system.chars > 0;
    if (!hasSystem && this.hasHadSystem) view.noteLack("lostSystem");
    this.hasHadSystem ||= hasSystem;
    const newest = this.positions.findLast((position) => isTyped(session.kindAt(position)));
    if (newest === undefined || session.charsAt(newest) === 0) return;
    const range = rangeAt(context, newest);
    if (range && !range.form) return;
    const start = storedText(session, newest).text.slice(0, QUOTED_CHARS);
    const written = [system, ...context.written.map((each) => (isNote(each) ? each : each.form))] as (Pick<
      Note,
      "text"
    > | null)[];
    const isSummarized = this.summarizedAt > newest;
    if (written.some((each) => each?.text?.includes(start) || (isSummarized && holdsSummary(each?.text ?? "")))) return;
    // In a turn longer than a window, it goes with all that is older, and not by choice.
    const isPicked = newest === session.length - 1 || (newest > 0 && holds(context, newest - 1));
    view.noteLack(isPicked ? "lostUser" : "outgrownUser");
  }

  /** A run of the history is broken in the session where a branch was left. */
  private addRanges(from: number, to: number, segments: Segment[]): void {
    const { positions } = this;
    for (let start = from; start < to; ) {
      const last = lastWhere(start, to - 1, (index) => positions[index] - positions[start] === index - start);
      segments.push(rangeOf(positions[start], positions[last] + 1));
      start = last + 1;
    }
  }

  private segmentOf({ of, message, chars, tokens, renamed = "", isSummary }: Written): Segment {
    const text = wordsOf(message) + renamed;
    const calls = message.tool_calls?.map(({ id }) => callOf(id)) ?? [];
    if (of === null || of === 0) {
      const answers = message.tool_call_id === undefined ? undefined : callOf(message.tool_call_id);
      const note = {
        kind: of === 0 ? SYSTEM : "added",
        role: ROLES[message.role],
        chars,
        tokens,
        text,
        calls,
        answers,
      };
      const summary = { ...note, kind: "summary", generation: this.summaries, fileListChars: 0 };
      return isSummary && of === null ? summary : note;
    }
    const position = this.positions[of - 1];
    return rangeOf(position, position + 1, {
      name: "rewritten",
      chars: () => chars,
      tokens: () => tokens,
      text,
      calls,
    });
  }
}

function isSameContext({ segments: olds }: Context, { segments: nexts }: Context): boolean {
  const isSame = (old: Segment, next: Segment): boolean =>
    isRange(old) && isRange(next)
      ? old.from === next.from && old.to === next.to && old.form === next.form
      : old === next;
  return olds.length === nexts.length && olds.every((old, index) => isSame(old, nexts[index]));
}
