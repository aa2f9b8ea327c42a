import type { ConversationEvent } from "../conversation/conversation.ts";
import { isAssistant, isUser, Kind, ROLE_NAMES, roleOf } from "../conversation/conversation.ts";
import type { LossAssumptions } from "../engine/assumptions.ts";
import type { Note } from "../engine/context.ts";
import { holds } from "../engine/context.ts";
import type { Live } from "../engine/live.ts";
import { Recall } from "../engine/loss/recall.ts";
import { Origin } from "../engine/messages.ts";
import type { Mark, Session } from "../engine/session.ts";
import { argumentsOf, storedText } from "../engine/stored-text.ts";
import { timelineOf } from "../engine/timeline.ts";
import { simulatedSummary } from "../policy/trimmer/summary-writer.ts";
import { quote } from "../settings/names.ts";
import { CodeError } from "./code-error.ts";
import type { ContentBlock, PiEntry, PiMessage } from "./protocol.ts";

/** When every simulated session begins. */
export const SESSION_START = Date.UTC(2026, 0, 1);
const ENTRIES_PER_BATCH = 500;

export const clockAt = (seconds: number): number => SESSION_START + Math.round(1000 * seconds);

const messageId = (position: number): string => `m${position}`;
const markId = (index: number): string => `e${index}`;
const callId = (resultPosition: number): string => `call${resultPosition}`;

/** The stored session in the shapes of Pi's session file. */
export class PiSession {
  /** The `details` that the hook returned, by the summary's place among the marks. */
  readonly details = new Map<number, unknown>();
  private readonly completeAt: Float64Array;
  private readonly recall: Recall;
  private sentMessages = 0;
  private sentMarks = 0;
  private leaf: string | null = null;

  constructor(
    private readonly session: Session,
    assume: LossAssumptions,
    events: readonly ConversationEvent[],
  ) {
    this.recall = new Recall(session, assume);
    this.completeAt = timelineOf(session.conversation, events).completeAt;
  }

  /** A summary that the policy wrote has a size but no words, so it is shown as the facts that it holds. */
  summaryText(summary: Note): string {
    const { facts } = this.session.conversation;
    return (
      summary.text ??
      simulatedSummary(
        summary.chars,
        this.recall.factsIn(summary).map(({ fact }) => facts[fact].text),
      )
    );
  }

  /** An inserted message takes no time, so it has that of the conversation's message before it. */
  private timeAt(position: number): number {
    const { session } = this;
    return clockAt(this.completeAt[session.messageAt(position) ?? session.messageFrom(position) - 1] ?? 0);
  }

  message(position: number): PiMessage {
    const { session } = this;
    const kind = session.kind[position];
    const message = { role: ROLE_NAMES[roleOf(kind)], position, timestamp: this.timeAt(position) };
    if (isUser(kind)) return message;
    if (isAssistant(kind)) return { ...message, stopReason: this.stopReason(position) };
    const toolName = session.origin[position] === Origin.RereadResult ? "read" : session.toolAt(position) || "tool";
    return { ...message, toolCallId: callId(position), toolName, isError: false };
  }

  content(position: number): ContentBlock[] {
    const { text, thinking, calls } = storedText(this.session, position);
    const isAnswer = isAssistant(this.session.kind[position]);
    const blocks: ContentBlock[] = thinking ? [{ type: "thinking", thinking }] : [];
    if (text || !isAnswer) blocks.push({ type: "text", text });
    calls.forEach((call, index) => {
      const id = callId(position + 1 + index);
      blocks.push({ type: "toolCall", id, name: call.name, arguments: argumentsOf(call.arguments) });
    });
    return blocks;
  }

  /** The entry at which a cut before `position` falls. When nothing is kept, that is the rejected attempt. */
  idAt(position: number, stored = this.session.length, marks = this.session.marks.length): string {
    if (position < stored) return messageId(position);
    const last = this.session.marks[marks - 1];
    return last?.type === "hidden-attempt" && last.stored === stored ? markId(marks - 1) : "end";
  }

  /** The live index of the first message at or after an entry. */
  indexOf(id: string, live: Live): number {
    const { session } = this;
    const [, type, digits] = /^([me])(\d+)(?:-edit)?$/.exec(id) ?? [];
    const number = Number(digits);
    if (type === "e" && number < session.marks.length) return live.indexAt(session.marks[number].stored);
    if (type !== "m" || number >= session.length) {
      throw new CodeError(`firstKeptEntryId is ${quote(id)}, but no entry has that id. Take one from branchEntries.`);
    }
    if (!holds(live.context, number)) {
      throw new CodeError(`firstKeptEntryId is ${quote(id)}, but that message is no longer being sent.`);
    }
    return live.indexAt(number);
  }

  newEntries(): { entries: PiEntry[]; leaf: string | null } {
    const { session } = this;
    const entries: PiEntry[] = [];
    const add = (id: string, type: string, fields: object): void => {
      const timestamp = new Date(this.timeAt(this.sentMessages - 1)).toISOString();
      entries.push({ type, id, parentId: this.leaf, timestamp, ...fields });
      this.leaf = id;
    };
    while (entries.length < ENTRIES_PER_BATCH) {
      if (session.marks[this.sentMarks]?.stored <= this.sentMessages) {
        this.addMark(session.marks[this.sentMarks], this.sentMarks++, add);
      } else if (this.sentMessages < session.length) {
        const position = this.sentMessages++;
        add(messageId(position), "message", { message: this.message(position) });
      } else break;
    }
    return { entries, leaf: this.leaf };
  }

  private addMark(mark: Mark, index: number, add: (id: string, type: string, fields: object) => void): void {
    const id = markId(index);
    if (mark.type === "branch") this.leaf = messageId(mark.parent);
    else if (mark.type === "hidden-attempt") {
      add(id, "message", { message: { role: "assistant", content: [], stopReason: "error" } });
      add(`${id}-edit`, "context_edit", { targetId: id, replacement: null });
    } else {
      add(id, "compaction", {
        summary: mark.summary ? this.summaryText(mark.summary) : "",
        firstKeptEntryId: this.idAt(mark.firstKeptAt, mark.stored, index),
        tokensBefore: mark.tokensBefore,
        fromHook: mark.fromHook,
        details: mark.fromHook ? this.details.get(index) : undefined,
      });
    }
  }

  private stopReason(position: number): string {
    const { session } = this;
    const origin = session.origin[position];
    if (origin === Origin.FailedAttempt) return "error";
    if (session.kind[position] === Kind.Aborted) return "aborted";
    return origin === Origin.RereadCall || session.conversation.toolCalls[session.source[position]] > 0
      ? "toolUse"
      : "stop";
  }
}
