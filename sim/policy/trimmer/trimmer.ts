import type { Size } from "../../conversation/conversation.ts";
import type { Segment } from "../../engine/context.ts";
import { type Context, isNote, isRange, rangeOf } from "../../engine/context.ts";
import type { Cap } from "../../engine/messages.ts";
import type { Edits, MaybeAsync, Occasion, Point, Policy, View } from "../../engine/policy.ts";
import { andThen, isPromise, PolicyError } from "../../engine/policy.ts";
import type { Model } from "../../engine/provider/model.ts";
import { formatCount, plural } from "../../format.ts";
import { InputError } from "../../input-error.ts";
import { lastWhere } from "../../search.ts";
import type { Piece, TrimRequest, Verdict, Written } from "./caller.ts";
import { Caller } from "./caller.ts";
import type { Trimmer } from "./chat.ts";
import { sketch, wordsOf } from "./chat.ts";
import { branchOf, callOf, entryAt, systemEntry } from "./entries.ts";

/** A trimmer is given every message at every request, so its time grows with the square of their number. */
const MOST_MESSAGES = 20_000;

/** Where a trimmer lives: in this program, or in the sandbox. */
export interface TrimmerHost {
  ask(request: TrimRequest): MaybeAsync<Verdict>;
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
  const ask = (request: TrimRequest): MaybeAsync<Verdict> => {
    try {
      const verdict = andThen(caller.call(request), (answer) => caller.judge(answer));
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

const occasionOf = (reason: Occasion["reason"], why: string, tokens: number): Occasion => ({
  reason,
  why,
  tokensBefore: tokens,
  promptBefore: tokens,
  instructions: null,
});

/** A function from messages to messages, as a policy. What it changed is worked out from its answer. */
export class TrimmerPolicy implements Policy {
  /** The stored position of each message of the history but the system prompt, and what that history was made from. */
  private positions: number[] = [];
  private known = { stored: 0, marks: 0, model: null as Model | null };
  /** The last answer's written messages, by id. To a cache, the same segment is the same message. */
  private written = new Map<number, Segment>();

  constructor(
    private readonly host: TrimmerHost,
    readonly cap: Cap,
  ) {}

  at(point: Point, view: View): MaybeAsync<Edits | undefined> {
    if (typeof point === "object") {
      if ("rejection" in point) return [{ type: "store-attempt", hidden: true }];
      return [{ type: "skip", cause: "ignored", occasion: occasionOf("manual", "", view.promptTokens) }];
    }
    if (point !== "beforeRequest") return undefined;
    return andThen(this.host.ask(this.catchUp(view)), (verdict) => {
      if ("problem" in verdict) throw new PolicyError(verdict.problem);
      return this.editsFor(verdict.pieces, view);
    });
  }

  private catchUp({ live, model, window: size }: View): TrimRequest {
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

  private editsFor(pieces: readonly Piece[], { live, promptTokens }: View): Edits | undefined {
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
    if (system === live.context.system && isSameContext(live.context, live.with(segments).context)) return undefined;
    const why = `The function returns ${formatCount(returned)} of ${plural(this.positions.length + 1, "message")}`;
    return [{ type: "replace", with: segments, system, occasion: occasionOf("threshold", why, promptTokens) }];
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

  private segmentOf({ of, message, chars, tokens }: Written): Segment {
    const text = wordsOf(message);
    const calls = message.tool_calls?.map(({ id }) => callOf(id)) ?? [];
    if (of === null || of === 0) {
      const answers = message.tool_call_id === undefined ? undefined : callOf(message.tool_call_id);
      return { kind: of === 0 ? SYSTEM : "added", role: ROLES[message.role], chars, tokens, text, calls, answers };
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

export function isSameContext({ segments: olds }: Context, { segments: nexts }: Context): boolean {
  const isSame = (old: Segment, next: Segment): boolean =>
    isRange(old) && isRange(next)
      ? old.from === next.from && old.to === next.to && old.form === next.form
      : old === next;
  return olds.length === nexts.length && olds.every((old, index) => isSame(old, nexts[index]));
}
