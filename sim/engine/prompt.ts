import { isResult, Kind } from "../conversation/conversation.ts";
import type { Unpaired } from "./changes.ts";
import { unpairedIn } from "./changes.ts";
import { checkSize } from "./check-edit.ts";
import type { Frame, Segment } from "./context.ts";
import { Context, clipped, isRange, wholeSession } from "./context.ts";
import { Live } from "./live.ts";
import { lookbackLength, lookbackPositions, TOKENS } from "./measures.ts";
import type { Model } from "./provider/model.ts";
import { Origin, type SessionFile } from "./session.ts";
import { countMessage, Ledger } from "./tape.ts";

/** Tokens that a logged agent stopped sending, from somewhere in the stored positions `from` up to `to`. */
export interface Dropped {
  from: number;
  to: number;
  tokens: number;
}

/** How many of them a context is spared. No log says which messages lost them, so each loses its share. */
export function droppedIn({ context, ledger }: Live, { from, to, tokens }: Dropped): number {
  let sent = 0;
  for (const range of context.ranges) {
    if (range.from < to && range.to > from)
      sent += ledger.sum(TOKENS, range.form, Math.max(range.from, from), Math.min(range.to, to));
  }
  return sent === 0 ? 0 : Math.round((tokens * sent) / ledger.sum(TOKENS, null, from, to));
}

// The call that asks for something again: a tool name and a path.
export const REREAD_CALL = { chars: 70, tokens: 75 };

/** The session, the context, and running totals of the request that they make. */
export class Prompt {
  readonly session: SessionFile;
  readonly ledger: Ledger;
  live: Live;
  tokens = 0;
  /** Its length in a cache's lookback positions. */
  positions = 0;
  /** The position of the last result that was cut on arrival. */
  lastCappedAt = -1;
  unpaired: Unpaired | null = null;
  /** How many tokens of `live` a logged agent had stopped sending. */
  dropped = 0;
  private readonly drops: Dropped[] = [];
  /** By message, because finding a position is slow and many drops start at the same one. */
  private readonly dropStarts = new Map<number, number>();
  /** Each context, and the session's length when it was taken up. Kept only if the session will branch. */
  private readonly history: { stored: number; context: Context }[] | null;

  constructor(session: SessionFile, model: Model, willBranch: boolean) {
    this.session = session;
    this.ledger = new Ledger(session, model);
    this.live = new Live(this.ledger, wholeSession(model));
    this.tokens = this.live.system.tokens;
    this.history = willBranch ? [] : null;
  }

  /** The tokens that a conversation's answer is billed for. */
  outputOf(answer: number): number {
    const { conversation } = this.session;
    return (
      conversation.outputTokens[answer] ||
      countMessage(conversation, this.live.context.model, answer, conversation.chars[answer])
    );
  }

  /** Stores a conversation's message, cut to the cap if it is a result. */
  storeMessage(message: number): void {
    const { conversation, cap } = this.session;
    const kind = conversation.kind[message];
    const chars = isResult(kind) ? cap.onArrival(conversation, message) : conversation.chars[message];
    if (chars < conversation.chars[message]) this.lastCappedAt = this.session.length;
    this.store(
      message,
      Origin.Conversation,
      kind,
      chars,
      countMessage(conversation, this.live.context.model, message, chars),
    );
  }

  /** Stores a call that reads a stored message again, and its result. `source` is the result that first showed it. */
  storeReread(source: number, position: number): void {
    this.store(source, Origin.RereadCall, Kind.Answer, REREAD_CALL.chars, REREAD_CALL.tokens);
    const tokens = this.live.ledger.tokensIn(null, position);
    this.store(source, Origin.RereadResult, Kind.FileRead, this.session.chars[position], tokens);
  }

  store(source: number, origin: Origin, kind: number, chars: number, tokens: number): void {
    const { session } = this;
    session.append(source, origin, kind, chars, tokens);
    this.tokens += tokens;
    this.positions += lookbackPositions(session, session.length - 1, this.live.context.model.answersArePositions);
  }

  /** Stops sending some tokens of the messages from one on. Returns how many tokens come before that one. */
  drop(tokens: number, message: number): number {
    const { live, session } = this;
    const from = this.dropStarts.get(message) ?? (session.positionOf(message - 1) ?? -1) + 1;
    this.dropStarts.set(message, from);
    const drop = { from, to: session.length, tokens };
    const unchanged = live.promptTokens - live.sum(TOKENS, live.indexAt(drop.from)) - this.dropped;
    this.drops.push(drop);
    const spared = Math.min(droppedIn(live, drop), this.tokens);
    this.dropped += spared;
    this.tokens -= spared;
    return Math.max(live.system.tokens, unchanged);
  }

  /** What would be sent with these segments, in the present frame but for the changes. */
  draft(segments: readonly Segment[], changes: Partial<Frame> = {}): Live {
    const now = this.live.context;
    const { model = now.model, system = now.system, parent = now.parent, madeBy = now.madeBy, why = "" } = changes;
    const frame = { model, system, parent, madeBy, why };
    return new Live(this.ledger, new Context(segments, this.session.length, frame));
  }

  /** What was being sent just after the message at a position, with nothing that has been stored or cut since. */
  draftAsAt(position: number): Live {
    const then = this.history?.findLast(({ stored }) => stored <= position)?.context ?? wholeSession(this.ledger.model);
    const { segments, system, madeBy } = then.parent ?? then;
    const upToThen = segments.map((segment) => (isRange(segment) ? clipped(segment, 0, position + 1) : segment));
    return this.draft(upToThen, { system, madeBy, parent: null });
  }

  takeUp(live: Live): void {
    const { promptTokens } = live;
    checkSize(promptTokens);
    this.live = live;
    this.dropped = 0;
    for (const drop of this.drops) this.dropped = Math.min(this.dropped + droppedIn(live, drop), promptTokens);
    this.tokens = promptTokens - this.dropped;
    this.positions = lookbackLength(live);
    this.unpaired = unpairedIn(live.context, this.session);
    for (const { form } of live.context.ranges) if (form) this.session.forms.set(form.name, form);
    this.history?.push({ stored: this.session.length, context: live.context });
  }
}
