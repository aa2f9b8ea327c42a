import type { Conversation } from "../../conversation/conversation.ts";
import { isResult, Kind } from "../../conversation/conversation.ts";
import { onceEach } from "../../memo.ts";

/** Something that the agent must have in its prompt: characters `from` up to `to` of a message's text. */
export interface Need {
  /** A planted fact; a passage of a result that has just come; or the lines of a file that are about to be edited. */
  kind: "fact" | "result" | "file";
  /** `null` for the system prompt. */
  message: number | null;
  from: number;
  to: number;
  /** For a fact, its index. For the others, the result whose call would fetch it again. */
  subject: number;
}

const PASSAGE_CHARS = 120;
/** Assumed: a fact is needed soon, again later, and again much later, within so many messages of being said. */
const FACT_HORIZONS = [100, 500, 2500];

/** A number from 0 up to 1 that depends on nothing but the conversation, so every policy meets the same needs. */
export function draw({ chars }: Conversation, message: number, purpose: number): number {
  let bits =
    Math.imul(message + 1, 0x9e3779b1) ^
    Math.imul(chars[message] ?? 0, 0x85ebca6b) ^
    Math.imul(purpose + 1, 0xc2b2ae35);
  bits = Math.imul(bits ^ (bits >>> 16), 0x7feb352d);
  bits = Math.imul(bits ^ (bits >>> 15), 0x846ca68b);
  return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
}

export const Purpose = { Matters: 0, Place: 1, Fades: 2, Rank: 3, Due: 4 } as const;

function passageOf(
  conversation: Conversation,
  kind: Need["kind"],
  message: number,
  subject: number,
  luck: number,
): Need {
  const size = conversation.chars[message] - conversation.thinkingChars[message];
  const from = Math.floor(luck * Math.max(0, size - PASSAGE_CHARS));
  return { kind, message, from, to: Math.min(size, from + PASSAGE_CHARS), subject };
}

/** What the very next step needs of a result, if anything. The receipt of an edit or a write holds nothing. */
export function needIn(conversation: Conversation, result: number, neededShare: number): Need | null {
  const kind = conversation.kind[result];
  if (!isResult(kind) || kind === Kind.FileEdit || kind === Kind.FileWrite || conversation.chars[result] === 0)
    return null;
  if (draw(conversation, result, Purpose.Matters) >= neededShare) return null;
  return passageOf(conversation, "result", result, result, draw(conversation, result, Purpose.Place));
}

/** By fact. */
export const needsOfFacts = onceEach(({ facts }: Conversation): readonly Need[] =>
  facts.map(({ message, end, text }, subject) => ({
    kind: "fact",
    message,
    from: end - text.length,
    to: end,
    subject,
  })),
);

export const needOfFact = (conversation: Conversation, fact: number): Need => needsOfFacts(conversation)[fact];

/** A need, and the answer that cannot be given without it. */
export interface DueNeed {
  need: Need;
  due: number;
}

/** The needs for older content, in the order in which they fall due. */
export const laterNeeds = onceEach((conversation: Conversation): readonly DueNeed[] =>
  [...fileNeeds(conversation), ...factNeeds(conversation)].sort((a, b) => a.due - b.due),
);

/**
 * An edit needs its lines from the last read of the file, or from the call that wrote it. Where a log has compacted
 * since, its agent did without them.
 */
function* fileNeeds(conversation: Conversation): Generator<DueNeed> {
  const { kind, file, files, length } = conversation;
  const shown = new Map<number, { message: number; result: number }>();
  const compactedAt = new Set(conversation.recording?.compactions.map(({ at }) => at));
  let answer = 0;
  for (let message = 0; files.length > 1 && message < length; message++) {
    if (compactedAt.has(message - 1)) shown.clear();
    if (!isResult(kind[message])) answer = message;
    if (file[message] === 0) continue;
    const last = shown.get(file[message]);
    if (kind[message] === Kind.FileRead) shown.set(file[message], { message, result: message });
    else if (kind[message] === Kind.FileWrite) shown.set(file[message], { message: answer, result: message });
    else if (kind[message] === Kind.FileEdit && last && last.result < answer) {
      const luck = draw(conversation, message, Purpose.Place);
      yield { need: passageOf(conversation, "file", last.message, last.result, luck), due: answer };
    }
  }
}

function* factNeeds(conversation: Conversation): Generator<DueNeed> {
  const { kind, facts, length } = conversation;
  for (let fact = 0; fact < facts.length; fact++) {
    const said = facts[fact].message ?? 0;
    for (const [index, horizon] of FACT_HORIZONS.entries()) {
      let due =
        said + 1 + Math.floor(horizon * draw(conversation, said, Purpose.Due + FACT_HORIZONS.length * fact + index));
      while (due < length && kind[due] !== Kind.Answer) due++;
      if (due < length) yield { need: needOfFact(conversation, fact), due };
    }
  }
}
