import type { RoleName } from "../conversation/conversation.ts";
import type { Note, Segment } from "../engine/context.ts";
import { isNote, isRange } from "../engine/context.ts";
import type { Live } from "../engine/live.ts";
import { estimateOf } from "../engine/measures.ts";
import { chars, choice, flag, tokens, type ValuesOf } from "../settings/param.ts";
import { defineBlock } from "./block.ts";
import type { CutPoint, Preparation } from "./parts.ts";

const params = {
  role: choice("Summary's role", "user", { user: "User", assistant: "Assistant" }, "Whose message the summary is."),
  place: choice(
    "Summary's place",
    "first",
    { first: "Before the kept messages", last: "After them" },
    "A pinned head always comes first.",
  ),
  acknowledgement: chars("Acknowledgement", 0, "A fixed reply to the summary.", { slider: [0, 200] }),
  reinjected: tokens("Context added back", 0, "Environment, rules or skills sent again after a compaction.", {
    assumed: true,
    slider: [0, 30_000],
  }),
  continues: flag(
    "Ask it to continue",
    false,
    "Adds a message after an automatic compaction, which costs a request even after a final answer.",
  ),
  keepsPrompts: flag("Keep such messages", false, "Those of earlier compactions stay if they lie in the tail."),
};

export type Layout = ValuesOf<typeof params>;

export const layoutBlock = defineBlock({
  type: "standard",
  title: "Layout",
  about: "How the next request is put together around the summary.",
  params,
  create: (values): Layout => values,
});

const CONTINUE_CHARS = 100;

const noteOf = (kind: string, role: RoleName, chars: number): Note => ({
  kind,
  role,
  chars,
  tokens: estimateOf(chars),
});

/** The context after a cut: the head, the retained messages and the tail, with the summary laid out among them. */
export function layOut(
  layout: Layout,
  { live, from, firstKept, reachedAt = firstKept, repeats }: Preparation & CutPoint,
  retained: readonly number[],
  summaries: readonly Note[],
  automatic: boolean,
): Segment[] {
  const segments: Segment[] = live.slice(0, from);
  if (layout.place === "first") addSummaries(segments, layout, summaries);
  for (const index of retained) segments.push(live.single(index));
  const tail = layout.keepsPrompts ? tailWithPrompts(live, firstKept, reachedAt) : live.slice(firstKept);
  for (const segment of tail) segments.push(segment);
  if (layout.place === "last") addSummaries(segments, layout, summaries);
  if (repeats) {
    const isGone = repeats.isTyped && repeats.at < firstKept && repeats.at > (retained.at(-1) ?? from - 1);
    segments.push(isGone ? live.single(repeats.at) : repeats.note);
  } else if (layout.continues && automatic) segments.push(noteOf("continue", "user", CONTINUE_CHARS));
  return segments;
}

function addSummaries(segments: Segment[], { reinjected, acknowledgement }: Layout, summaries: readonly Note[]): void {
  if (reinjected > 0) segments.push(noteOf("reinjected", "user", 4 * reinjected));
  for (const summary of summaries) segments.push(summary);
  if (summaries.length > 0 && acknowledgement > 0)
    segments.push(noteOf("acknowledgement", "assistant", acknowledgement));
}

/** A tail that reaches back past an earlier compaction has that one's prompt in it, and its summary before that. */
function tailWithPrompts(live: Live, firstKept: number, reachedAt: number): Segment[] {
  const summary = live.notes.find((note) => note.kind === "summary");
  const stale = summary && { kind: "old summary", role: summary.role, chars: summary.chars, tokens: summary.tokens };
  const tail: Segment[] = [];
  let from = firstKept;
  for (const { at, note } of promptsIn(live)) {
    if (at < firstKept || at <= reachedAt || firstKept === live.count) continue;
    tail.push(...live.slice(from, at), ...(stale && at > firstKept ? [stale] : []), note);
    from = at;
  }
  return tail.concat(live.slice(from));
}

/** The user messages that a policy wrote among the steps, each with the index of the message that follows it. */
export function promptsIn(live: Live): { at: number; note: Note }[] {
  const { segments } = live.context;
  return segments.flatMap((note, place) => {
    const next = isNote(note) && ["continue", "repeated"].includes(note.kind) && segments.slice(place).find(isRange);
    return next ? { at: live.indexAt(next.from), note: note as Note } : [];
  });
}
