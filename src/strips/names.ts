import { type Content, contentOf } from "../../sim/analysis/composition.ts";
import { Kind } from "../../sim/conversation/conversation.ts";
import type { Note } from "../../sim/engine/context.ts";
import type { Session } from "../../sim/engine/session.ts";
import type { Item } from "../store/store.ts";

const NOTE_NAMES: Record<Note["kind"], string> = {
  summary: "summary",
  acknowledgement: "acknowledgement",
  reinjected: "reinjected files",
  continue: "continue",
};

/** The kind of content whose colour a stored message takes. */
export function contentAt(session: Session, position: number): Content {
  const content = contentOf(session.kind[position]);
  return content === "answers" && session.kind[position + 1] >= Kind.FileRead ? "calls" : content;
}

/** A word or two that fits on a block. */
export function nameOf(session: Session, item: Item): string {
  if (typeof item !== "number") return item === "system" ? item : NOTE_NAMES[item.kind];
  const kind = session.kind[item];
  if (kind >= Kind.FileRead) return `${session.toolAt(item) || "tool"} result`;
  if (kind >= Kind.Answer) return contentAt(session, item) === "calls" ? "tool call" : "answer";
  return kind === Kind.Pasted ? "paste" : "user";
}

const CHARACTER_PIXELS = 6.2;

const textWidth = (text: string): number => text.length * CHARACTER_PIXELS;

/** The first of some wordings that fits a width; "" if none does. */
export const fitting = (width: number, ...wordings: string[]): string =>
  wordings.find((text) => textWidth(text) + 4 <= width) ?? "";
