import type { Preparation } from "../policy/interfaces.ts";
import { type Context, clipRanges, joinRanges, type Note, rangesOf, type Summary } from "./context.ts";
import { estimateOf } from "./measures.ts";
import type { RunState } from "./state.ts";

const CONTINUE_CHARS = 100;

/** The context after a cut: the head, the retained messages and the tail, with the summary laid out among them. */
export function compactedContext(
  { live, from, cut }: Preparation,
  retained: readonly number[],
  summary: Summary | null,
  state: RunState,
  automatic: boolean,
): Context {
  const { layout } = state.policy;
  const stored = live.session.length;
  const old = rangesOf(live.context, stored);
  const headEnd = live.position(from);
  const ranges = clipRanges(old, 0, headEnd);
  let holder = 0;
  for (const index of retained) {
    const position = live.position(index);
    while (old[holder].to <= position) holder++;
    // Thousands of user messages may be carried through every compaction, so their ranges are shared.
    ranges.push(old[holder].to - old[holder].from === 1 ? old[holder] : { from: position, to: position + 1 });
  }
  for (const range of clipRanges(old, live.position(cut), stored)) ranges.push(range);

  const notes: Note[] = [];
  const before = layout.place === "first" ? headEnd : stored;
  const add = (kind: Note["kind"], role: Note["role"], chars: number, tokens: number, at = before): void => {
    if (chars > 0) notes.push({ kind, role, chars, tokens, before: at });
  };
  add("reinjected", "user", 4 * layout.reinjected, layout.reinjected);
  if (summary) {
    notes.push({ kind: "summary", role: layout.role, chars: summary.chars, tokens: summary.tokens, before });
    add("acknowledgement", "assistant", layout.acknowledgement, estimateOf(layout.acknowledgement));
  }
  if (layout.continues && automatic) add("continue", "user", CONTINUE_CHARS, estimateOf(CONTINUE_CHARS), stored);

  const { closed, openFrom } = joinRanges(ranges, stored);
  const { maskedBefore, trimmedBefore } = live.context;
  return { closed, openFrom, notes, summary, madeBy: state.compactions.length, maskedBefore, trimmedBefore };
}
