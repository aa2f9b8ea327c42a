import { isAssistant, isResult, Kind } from "../../sim/conversation/conversation.ts";
import type { Session } from "../../sim/engine/session.ts";
import { type Content, contentOf } from "../../sim/figures/composition.ts";
import type { Item } from "./layout.ts";

const NOTE_NAMES: Record<string, string> = {
  reinjected: "reinjected files",
  added: "added message",
};

/** The kind of content whose colour a stored message takes. */
export function contentAt(session: Session, position: number): Content {
  const content = contentOf(session.kind[position]);
  return content === "answers" && isResult(session.kind[position + 1]) ? "calls" : content;
}

/** A word or two that fits on a block. */
export function nameOf(session: Session, item: Item): string {
  if (typeof item !== "number") return item === "system" ? item : (NOTE_NAMES[item.kind] ?? item.kind);
  const kind = session.kind[item];
  if (isResult(kind)) return `${session.toolAt(item) || "tool"} result`;
  if (isAssistant(kind)) return contentAt(session, item) === "calls" ? "tool call" : "answer";
  return kind === Kind.Pasted ? "paste" : "user";
}

const CHARACTER_PIXELS = 6.5;

export const widthOf = (text: string): number => text.length * CHARACTER_PIXELS;

/** The first of some wordings that fits a width; "" if none does. */
export const fitting = (width: number, ...wordings: string[]): string =>
  wordings.find((text) => widthOf(text) + 4 <= width) ?? "";
