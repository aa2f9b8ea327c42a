import { Kind } from "../conversation/conversation.ts";
import { ESTIMATE, estimateOf, type Measure, TOKENS } from "./measures.ts";
import type { Session } from "./session.ts";

/** How a stored result is sent. The stored message itself never changes. */
export const Form = { Whole: 0, Trimmed: 1, Masked: 2 } as const;
export type Form = (typeof Form)[keyof typeof Form];

/** The characters left of a stored result in some form. */
export type Shrink = (session: Session, position: number) => number;

/** Text cut short is counted in proportion; its framing stays. */
export function shortenedTokens(chars: number, tokens: number, keptChars: number, framing: number): number {
  if (keptChars >= chars) return tokens;
  const fixed = Math.min(framing, tokens);
  return fixed + Math.ceil(((tokens - fixed) * keptChars) / chars);
}

interface PrefixSums {
  sums: Float64Array;
  /** `sums` is filled up to this position. */
  filled: number;
}

/** Integer prefix sums over a session, for any measure and form. Each is extended only when it is asked for. */
export class Ledger {
  private readonly byForm = [Form.Whole, Form.Trimmed, Form.Masked].map(() => new Map<Measure, PrefixSums>());

  constructor(
    readonly session: Session,
    private readonly trim: Shrink,
    private readonly mask: Shrink,
    private readonly resultFraming: number,
  ) {}

  chars(position: number, form: Form): number {
    const { session } = this;
    const whole = session.chars[position];
    if (form === Form.Whole || session.kind[position] < Kind.FileRead) return whole;
    return Math.min(whole, (form === Form.Masked ? this.mask : this.trim)(session, position));
  }

  tokens(position: number, form: Form): number {
    const { chars, tokens } = this.session;
    return shortenedTokens(chars[position], tokens[position], this.chars(position, form), this.resultFraming);
  }

  /** Element `p` is the total over the positions before `p`. */
  sums(measure: Measure, form: Form): Float64Array {
    const { session } = this;
    let prefix = this.byForm[form].get(measure);
    if (!prefix) {
      prefix = { sums: session.arena.take(Float64Array, session.kind.length + 1), filled: 0 };
      this.byForm[form].set(measure, prefix);
    }
    if (prefix.filled < session.length) this.extend(prefix, measure, form);
    return prefix.sums;
  }

  private extend(prefix: PrefixSums, measure: Measure, form: Form): void {
    const { session } = this;
    const { chars, tokens, length } = session;
    if (prefix.sums.length <= length) {
      const larger = session.arena.take(Float64Array, session.kind.length + 1);
      larger.set(prefix.sums);
      prefix.sums = larger;
    }
    const { sums } = prefix;
    let position = prefix.filled;
    let total = sums[position];
    // Nearly every run asks for the first two. With loops of their own they cost no call a message.
    if (form === Form.Whole && measure === TOKENS) {
      for (; position < length; sums[++position] = total) total += tokens[position];
    } else if (form === Form.Whole && measure === ESTIMATE) {
      for (; position < length; sums[++position] = total) total += estimateOf(chars[position]);
    } else if (form === Form.Whole) {
      for (; position < length; sums[++position] = total)
        total += measure(chars[position], tokens[position], session, position);
    } else {
      for (; position < length; sums[++position] = total)
        total += measure(this.chars(position, form), this.tokens(position, form), session, position);
    }
    prefix.filled = length;
  }
}
