import type { Unpaired } from "./changes.ts";
import { unpairedIn } from "./changes.ts";
import { checkSize } from "./check-edit.ts";
import type { Frame, Segment } from "./context.ts";
import { Context, clipped, isRange, wholeSession } from "./context.ts";
import { Ledger } from "./ledger.ts";
import { Live } from "./live.ts";
import { lookbackLength, TOKENS } from "./measures.ts";
import type { Model } from "./provider/model.ts";
import type { SessionFile } from "./session.ts";
import type { Tape } from "./tape.ts";

/** Tokens that a logged agent stopped sending, from somewhere in the stored positions `from` up to `to`. */
export interface Dropped {
  from: number;
  to: number;
  tokens: number;
}

/** How many of them a context is spared. No log says which messages lost them, so each loses its share. */
function droppedIn({ context, ledger }: Live, { from, to, tokens }: Dropped): number {
  let sent = 0;
  for (const range of context.ranges) {
    if (range.from < to && range.to > from)
      sent += ledger.sum(TOKENS, range.form, Math.max(range.from, from), Math.min(range.to, to));
  }
  return sent === 0 ? 0 : Math.round((tokens * sent) / ledger.sum(TOKENS, null, from, to));
}

/** The session, the context, and running totals of the request that they make. */
export class Prompt {
  readonly session: SessionFile;
  readonly ledger: Ledger;
  live: Live;
  tokens = 0;
  /** Its length in a cache's lookback positions. */
  positions = 0;
  unpaired: Unpaired | null = null;
  /** How many tokens of `live` a logged agent had stopped sending. */
  dropped = 0;
  private readonly drops: Dropped[] = [];
  /** Each context, and the session's length when it was taken up. Kept only if the session will branch. */
  private readonly history: { stored: number; context: Context }[] | null;

  constructor(session: SessionFile, model: Model, willBranch: boolean) {
    this.session = session;
    this.ledger = new Ledger(session, model);
    this.live = new Live(this.ledger, wholeSession(model));
    this.tokens = this.live.system.tokens;
    this.history = willBranch ? [] : null;
  }

  /** As the model in use counts it. */
  get tape(): Tape {
    return this.live.ledger.tape;
  }

  /** Stores the tape's rows `from` up to `to`. */
  store(from: number, to: number): void {
    const { tape } = this;
    const tokens = tape.tokenColumn.sums;
    const positions = tape.lookbackColumn.sums;
    this.session.append(tape, from, to);
    this.tokens += tokens[to] - tokens[from];
    this.positions += positions[to] - positions[from];
  }

  /** Stores a call that reads the message `shown` again, and its result. `source` is the result that first told of it. */
  storeReread(source: number, shown: number): void {
    const row = this.tape.rows.reread(source, shown);
    this.store(row, row + 2);
  }

  /** Stores the empty answer that a rejected request for a message leaves. */
  storeAttempt(message: number): void {
    const row = this.tape.rows.attempt(message);
    this.store(row, row + 1);
  }

  /** Stops sending some tokens of the messages from one on. Returns how many tokens come before that one. */
  drop(tokens: number, message: number): number {
    const { live, session } = this;
    const from = (session.positionUpTo(message - 1) ?? -1) + 1;
    const drop = { from, to: session.length, tokens };
    const unchanged = live.promptTokens - live.sum(TOKENS, live.indexAt(drop.from)) - this.dropped;
    this.drops.push(drop);
    const spared = Math.min(droppedIn(live, drop), this.tokens);
    this.dropped += spared;
    this.tokens -= spared;
    return Math.max(live.system.tokens, unchanged);
  }

  /** What would be sent with these segments, in the present frame but for the changes. */
  draft(segments: readonly Segment[], changes: Partial<Frame>): Live {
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
